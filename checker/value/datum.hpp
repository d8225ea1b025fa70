#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <fmt/core.h>

namespace flatproof {

/// How much of the data a report shows. A sensitive value is a shape under both.
enum class Reveal : std::uint8_t { values, shapes };

/// Digits become `9` and letters `X` or `x`, so `123-45-6789` is `999-99-9999`.
[[nodiscard]] std::string shape_of(std::string_view text);

/// Text from a user's data. It is the only form in which a finding holds any, and a sensitive
/// value is never stored, so no report can leak one.
class Datum {
 public:
  Datum() = default;
  Datum(std::string_view text, bool sensitive)
      : text_(sensitive ? shape_of(text) : std::string(text)) {}

  [[nodiscard]] std::string text(Reveal reveal) const {
    return reveal == Reveal::values ? text_ : shape_of(text_);
  }

  /// Printable, and cut to a length that suits a sentence.
  [[nodiscard]] std::string brief(Reveal reveal) const;

  Datum& operator+=(const Datum& more) {
    text_ += more.text_;
    return *this;
  }

 private:
  std::string text_;
};

class Message;

template <typename T>
inline constexpr bool kHoldsData = std::is_same_v<T, Datum> || std::is_same_v<T, Message>;

/// An argument of a message, as it is formatted.
template <typename T>
using Shown = std::conditional_t<kHoldsData<T>, std::string, const T&>;

/// A sentence that may quote data, ready to be shown with values or with shapes.
class Message {
 public:
  Message() = default;

  template <typename... Arguments>
  explicit Message(fmt::format_string<Shown<Arguments>...> format, const Arguments&... arguments)
      : with_values_(fmt::format(format, shown(arguments, Reveal::values)...)),
        with_shapes_((kHoldsData<Arguments> || ...)
                         ? fmt::format(format, shown(arguments, Reveal::shapes)...)
                         : with_values_) {}

  [[nodiscard]] const std::string& text(Reveal reveal) const {
    return reveal == Reveal::values ? with_values_ : with_shapes_;
  }
  [[nodiscard]] bool empty() const { return with_values_.empty(); }

 private:
  template <typename T>
  static Shown<T> shown(const T& argument, Reveal reveal) {
    if constexpr (std::is_same_v<T, Datum>) {
      return argument.brief(reveal);
    } else if constexpr (std::is_same_v<T, Message>) {
      return argument.text(reveal);
    } else {
      return argument;
    }
  }

  std::string with_values_;
  std::string with_shapes_;
};

/// Both, where `first` may be empty.
template <typename Text>
[[nodiscard]] Message with_note(const Message& first, const Text& note) {
  return first.empty() ? Message("{}", note) : Message("{}; {}", first, note);
}

}  // namespace flatproof
