// Where fields touch, three things still show a boundary. The class of the characters changes.
// Digits get more predictable, which inside a number they never do. Or what follows a code has
// nothing to do with that code.
#include <algorithm>
#include <cmath>

#include "infer/cuts.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

class Changes {
 public:
  Changes(const Grid& grid, Cuts& cuts) : grid_(grid), cuts_(cuts) {}

  void run() {
    for (std::uint32_t at = 1; at < grid_.width(); ++at) {
      const Position& left = grid_[at - 1];
      const Position& right = grid_[at];
      const bool is_point = right.has_only(".,") && right.is_constant() && left.digits > 0 &&
                            grid_[at + 1].is_digits();
      // The far end of ragged text has too few rows to go by.
      if (!cuts_.is_open(is_point ? at + 1 : at) || right.is_blank() ||
          std::max(left.filled, right.filled) * 5 < grid_.height())
        continue;
      if (is_point) {
        cut_after_fraction(at + 1);
      } else if (left.is_letters() && right.is_digits()) {
        cut_before_digits(at);
      } else if (left.is_digits() && right.is_digits()) {
        cut_among_digits(at);
      } else if (changes_class(at) || (right.is_letters() && parts_letters(at))) {
        cut_at_class(at);
      }
    }
  }

 private:
  [[nodiscard]] bool is_mixed(std::uint32_t at) const {
    return grid_.is_full(at) && std::min(grid_[at].digits, grid_[at].letters) * 10 > grid_.height();
  }

  [[nodiscard]] bool changes_class(std::uint32_t at) const {
    const Position& left = grid_[at - 1];
    const Position& right = grid_[at];
    const auto is_pure = [](const Position& each) { return each.is_digits() || each.is_letters(); };
    if (left.is_digits() && right.letters * 10 > right.filled * 9) return true;
    if (grid_.height() >= 12 && ((is_mixed(at) && is_mixed(at + 1) && is_pure(left)) ||
                                 (is_mixed(at - 1) && is_mixed(at - 2) && is_pure(right))))
      return true;
    const Position& next = grid_[at + 1];
    const bool starts_word = next.letters > 0 && next.capitals * 10 < next.letters;
    return right.is_capitals() && left.is_letters() && grid_.height() > 2 &&
           (left.capitals == 0 || starts_word);
  }

  /// How far the nearest characters that vary on the two sides go together.
  [[nodiscard]] double bond(std::uint32_t at) const {
    constexpr std::uint32_t kReach = 4;
    const Span field = cuts_.before(at);
    const std::uint32_t width = std::min(field.width, kReach);
    const std::uint32_t varied = grid_.end_of(at, &Position::is_constant);
    if (varied >= std::min(cuts_.after(at).end(), at + kReach)) return 0;
    const std::optional<double> wide = grid_.dependence({at - width, width}, {varied, 1});
    return wide ? *wide : grid_.dependence({at - 1, 1}, {varied, 1}).value_or(0);
  }

  /// `401K` is one code, but `22C` may be a code and its flag.
  void cut_at_class(std::uint32_t at) {
    const bool may_be_one_code = cuts_.before(at).width <= 4 && !grid_[at].is_constant() &&
                                 grid_.dependence(cuts_.before(at), {at, 1}) > 0.9;
    cuts_.cut(at, may_be_one_code ? Cuts::Mark::guessed : Cuts::Mark::cut);
  }

  /// Whether the field so far is one of a few values, and says nothing of what follows.
  [[nodiscard]] bool ends_code(std::uint32_t at, std::size_t most_if_loose) const {
    const Span code = cuts_.before(at);
    const std::size_t values = grid_.distinct_values(code);
    double spellings = 1;
    for (std::uint32_t i = code.offset; i < at; ++i)
      spellings *= static_cast<double>(grid_[i].characters.size() + (grid_.is_full(i) ? 0 : 1));
    const bool is_tight = static_cast<double>(values) <= spellings * 0.4;
    return values > 1 && values * 3 <= grid_.height() && values <= 64 &&
           (is_tight || values <= most_if_loose) && !grid_[at].is_constant() &&
           grid_.dependence(code, {at, 1}).value_or(1) <
               0.15 + 1.5 / static_cast<double>(grid_.height());
  }

  [[nodiscard]] std::uint32_t constant_letters_before(std::uint32_t at) const {
    std::uint32_t start = at;
    while (start > cuts_.before(at).offset && grid_[start - 1].is_constant() &&
           grid_[start - 1].is_letters() && grid_[start - 1].filled == grid_[at - 1].filled)
      --start;
    return at - start;
  }

  [[nodiscard]] bool parts_letters(std::uint32_t at) const {
    const Position& left = grid_[at - 1];
    const Position& right = grid_[at];
    if (grid_.height() < 5 || left.digits > 0) return false;
    if (left.is_blank())
      return ends_code(at, 6) || (right.is_constant() != grid_[at - 2].is_constant());
    if (!grid_.is_full(at - 1)) return false;
    if (right.is_constant() && !left.is_constant())
      return grid_[at + 1].is_constant() && grid_[at + 1].is_letters() && grid_.is_full(at + 1) &&
             bond(at) < 0.5;
    if (!right.is_constant() && constant_letters_before(at) >= 2) return bond(at) < 0.5;
    const bool is_flag_after_id = left.entropy - right.entropy > 2 &&
                                  right.characters.size() <= 4 && left.is_capitals() &&
                                  right.is_capitals() && bond(at) < 0.15;
    return is_flag_after_id || ends_code(at, 4);
  }

  /// Letters may be the start of an identifier, such as `W00123` or `QX4821`.
  void cut_before_digits(std::uint32_t at) {
    constexpr std::uint32_t kLongestPrefix = 4;
    const Span letters = cuts_.before(at);
    const std::uint32_t prefix = constant_letters_before(at);
    const std::string text = grid_.rows()[0].substr(at - prefix, prefix);
    const bool is_currency = prefix == 3 && has_word(text, "usd eur gbp cad aud");
    if (grid_.height() < 3 || is_currency || prefix > kLongestPrefix ||
        grid_[at - 1].filled != grid_[at].filled)
      return cuts_.cut(at);
    if (prefix > 0 && (prefix == letters.width || letters.width - prefix > 1 || prefix > 1))
      return cuts_.cut(at - prefix);
    const bool is_random =
        letters.width <= kLongestPrefix && grid_[at - 1].is_capitals() &&
        grid_.distinct_values(letters) >
            std::min<std::size_t>(grid_.height() * 2 / 3, 20UZ * letters.width * letters.width);
    if (!is_random) cut_at_class(at);
  }

  [[nodiscard]] bool gets_predictable(std::uint32_t at) const {
    const auto rows = static_cast<double>(grid_[at].filled);
    return rows * (grid_[at - 1].entropy - grid_[at].entropy) > 8 + 1.5 * std::sqrt(rows);
  }

  /// Whether two positions hold only 00, 25, 50 and 75.
  [[nodiscard]] bool has_quarters(std::uint32_t at) const {
    return grid_[at].has_only("0257") && grid_[at + 1].has_only("05") &&
           !grid_[at + 1].is_constant();
  }

  void cut_after_fraction(std::uint32_t first) {
    constexpr std::uint32_t kMostPlaces = 4;
    const std::uint32_t digits =
        std::min(grid_.end_of(first, &Position::is_digits), cuts_.after(first).end()) - first;
    std::uint32_t places = digits <= kMostPlaces ? digits : 2;
    for (std::uint32_t more = std::min(digits - 1, kMostPlaces); more >= 2; --more) {
      if (gets_predictable(first + more)) places = more;
    }
    if (places < digits && has_quarters(first)) places = 2;
    cuts_.join({first - 2, places + 2});
    if (places < digits)
      cuts_.cut(first + places, places == 2 ? Cuts::Mark::cut : Cuts::Mark::guessed);
  }

  void cut_among_digits(std::uint32_t at) {
    const Position& left = grid_[at - 1];
    const Position& right = grid_[at];
    const std::uint32_t end =
        std::min(grid_.end_of(at, &Position::is_digits), cuts_.after(at).end());
    const std::uint32_t zeros = std::min(grid_.end_of(at, &Position::is_zeros), end) - at;
    const Span field = cuts_.before(at);

    const bool is_optional = right.filled < left.filled && grid_.is_full(field.offset) &&
                             grid_.is_full(at - 1) && end - at > 2 &&
                             grid_[end - 1].filled == right.filled;
    if (is_optional) return cuts_.cut(at);
    // Round amounts end in zeros, and in quarters.
    if (at + zeros == end) return;
    if (has_quarters(at)) {
      cuts_.join({at - 1, 3});
      if (at + 2 < end) cuts_.cut(at + 2);
      return;
    }
    if (end - at == 1 && right.has_only("05")) return;

    const bool is_one_value = grid_.distinct_values(field) == 1;
    const bool starts_zeros = !left.is_zeros() && zeros >= 3 && (!is_one_value || field.width > 2);
    if (starts_zeros || (gets_predictable(at) && bond(at) < 0.4) ||
        (grid_[field.offset].zeros * 2 < grid_.height() && ends_code(at, 0)))
      cuts_.cut(at, zeros > 0 || gets_predictable(at) ? Cuts::Mark::cut : Cuts::Mark::guessed);
  }

  const Grid& grid_;
  Cuts& cuts_;
};

}  // namespace

void cut_at_changes(const Grid& grid, Cuts& cuts) { Changes(grid, cuts).run(); }

}  // namespace flatproof::infer
