#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "spec/expression.hpp"
#include "value/text.hpp"

namespace flatproof::spec {

/// The result of an expression, whose static type says how to read it. Text is never `blank`, only
/// empty. Expressions run a column at a time, so this is kept small.
class Value {
 public:
  /// In rising order of precedence, as they spread through an expression.
  // NOLINTNEXTLINE(performance-enum-size): it is read as one word with the scale.
  enum class State : std::uint32_t {
    known,
    failed,   // it cannot be worked out, and `text` says why; this must be reported
    blank,    // it rests on a blank field, so there is nothing to judge
    unknown,  // it rests on a field whose own fault has been reported
  };

  Value() = default;

  [[nodiscard]] static Value of(const Decimal& number) {
    if (number.exact()) [[likely]] {
      return {number.units, number.scale, State::known};
    }
    if (number.state == Decimal::State::unknown) return none(State::unknown);
    return failure("a number needs more than 38 digits");
  }
  [[nodiscard]] static Value of_integer(Int128 number) { return {number, 0, State::known}; }
  [[nodiscard]] static Value of_truth(bool truth) { return of_integer(truth ? 1 : 0); }
  [[nodiscard]] static Value of_text(std::string_view text) { return {text, State::known}; }
  [[nodiscard]] static Value failure(std::string_view why) { return {why, State::failed}; }
  [[nodiscard]] static Value none(State state) { return {0, 0, state}; }

  /// What a blank field gives.
  [[nodiscard]] static Value blank(Type type) {
    return type == Type::text ? of_text("") : none(State::blank);
  }

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool known() const { return state_ == State::known; }
  [[nodiscard]] bool failed() const { return state_ == State::failed; }
  [[nodiscard]] bool is_true() const {
    return (static_cast<unsigned>(known()) & static_cast<unsigned>(low_ != 0)) != 0;
  }

  /// Whether both are known, and are text or numbers of one scale: one comparison, for inner loops.
  [[nodiscard]] bool is_like(const Value& other) const {
    return (static_cast<std::uint32_t>(scale_ ^ other.scale_) | static_cast<std::uint32_t>(state_) |
            static_cast<std::uint32_t>(other.state_)) == 0;
  }

  /// As a condition: whether it is false, or cannot be worked out.
  [[nodiscard]] bool objects() const { return known() ? low_ == 0 : failed(); }

  /// As a rule's `when`. One that cannot be worked out must not let the rule lapse unseen.
  [[nodiscard]] bool applies() const { return known() ? low_ != 0 : failed(); }

  /// Also a date, as its `Moment`.
  [[nodiscard]] Decimal number() const {
    return Decimal::of(static_cast<Int128>((static_cast<__uint128_t>(high_) << 64U) | low_),
                       scale_);
  }
  [[nodiscard]] std::string_view text() const { return {std::bit_cast<const char*>(low_), high_}; }

 private:
  Value(Int128 units, std::int32_t scale, State state)
      : low_(static_cast<std::uint64_t>(units)),
        high_(static_cast<std::uint64_t>(units >> 64U)),
        scale_(scale),
        state_(state) {}
  Value(std::string_view text, State state)
      : low_(std::bit_cast<std::uint64_t>(text.data())),
        high_(text.size()),
        scale_(0),
        state_(state) {}

  std::uint64_t low_;
  std::uint64_t high_;
  std::int32_t scale_;
  State state_;
};

/// A value for each row of an evaluation; with a step of 0, the same one for all.
struct Values {
  const Value* data = nullptr;
  std::size_t step = 0;

  const Value& operator[](std::size_t row) const { return data[row * step]; }
};

[[nodiscard]] Value value_of(const Field& field, Type type);
[[nodiscard]] std::string to_string(const Value& value, Type type);

}  // namespace flatproof::spec
