#include <compare>

#include <fmt/format.h>

#include "logic/spellings.hpp"
#include "pattern/algebra.hpp"
#include "pattern/ranges.hpp"
#include "spec/expression.hpp"
#include "value/text.hpp"

namespace flatproof::logic {
namespace {

using spec::Expression;

int order_of(auto left, auto right) {
  return static_cast<int>(left > right) - static_cast<int>(left < right);
}

char unpunched(char c) {
  const std::size_t punch = kPunches.find(c);
  return punch == std::string_view::npos ? c : static_cast<char>('0' + punch % 10);
}

/// The language of a machine that reads numbers, with `after` for its moves.
template <typename Progress, typename After, typename Accepts>
std::optional<pattern::Automaton> language_of(const NumberFormat& format, After after,
                                              Accepts accepts) {
  const std::string_view alphabet =
      format.has_punches() ? " '+,-.0123456789ABCDEFGHIJKLMNOPQR{}" : " '(+,-.0123456789";
  const auto expand = [&](const Progress& at, auto go) {
    // A currency and its spaces say nothing of the value.
    const std::optional<Progress> other = format.is_for_show() ? std::optional(at) : std::nullopt;
    go(0, other);
    for (const char c : alphabet) {
      go(to_byte(c), after(at, c));
      go(to_byte(c) + 1U, other);
    }
    return accepts(at);
  };
  return pattern::Automaton::explore(Progress(), pattern::kMostEdges, expand);
}

/// Reads a number from the left, and keeps only what decides how it compares with a bound.
class Comparer {
 public:
  struct Progress {
    bool negative = false;
    bool nonzero = false;
    bool in_fraction = false;
    std::uint32_t digits = 0;  // of the part in hand, as far as the bound's go
    int order = 0;             // of the size so far

    bool operator==(const Progress&) const = default;
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Progress& at) {
      return Hash::combine(std::move(hash), at.negative, at.nonzero, at.in_fraction, at.digits,
                           at.order);
    }
  };

  Comparer(const NumberFormat& format, const Decimal& bound)
      : mark_(format.decimal_mark), sign_(order_of(bound.units, 0)) {
    // The point moves right, past the places that the text only implies.
    const std::string size = to_string(abs(bound));
    const std::size_t point = std::min(size.find('.'), size.size());
    fraction_ =
        size.substr(std::min(point + 1, size.size())) + std::string(format.implied_places, '0');
    whole_ = size.substr(0, point) + fraction_.substr(0, format.implied_places);
    whole_.erase(0, whole_.find_first_not_of('0'));
    fraction_.erase(0, format.implied_places).erase(fraction_.find_last_not_of('0') + 1);
  }

  [[nodiscard]] Progress after(Progress at, char c) const {
    const std::size_t punch = kPunches.find(c);
    at.negative |= c == '-' || c == '(' || (punch != std::string_view::npos && punch >= 10);
    c = unpunched(c);
    if (c == mark_) return in_fraction(at);
    if (!is_digit(c) || (c == '0' && !at.nonzero && !at.in_fraction)) return at;
    at.nonzero |= c != '0';
    const std::string& bound = at.in_fraction ? fraction_ : whole_;
    if (at.digits < bound.size()) {
      if (at.order == 0) at.order = order_of(c, bound[at.digits]);
      ++at.digits;
    } else if (!at.in_fraction || (at.order == 0 && c != '0')) {
      at.order = 1;
    }
    return at;
  }

  [[nodiscard]] unsigned outcome(Progress at) const {
    at = in_fraction(at);
    const int size = at.order == 0 && at.digits < fraction_.size() ? -1 : at.order;
    const int sign = static_cast<int>(at.nonzero) * (at.negative ? -1 : 1);
    return 1U << static_cast<unsigned>(1 + (sign == sign_ ? sign * size : order_of(sign, sign_)));
  }

 private:
  [[nodiscard]] Progress in_fraction(Progress at) const {
    if (std::exchange(at.in_fraction, true)) return at;
    if (std::exchange(at.digits, 0) < whole_.size()) at.order = -1;
    return at;
  }

  char mark_;
  int sign_;
  std::string whole_;     // with no zeros before it
  std::string fraction_;  // nor after
};

}  // namespace

std::string number_pattern(const NumberFormat& format) {
  const std::string whole =
      format.thousands_mark == '\0'
          ? R"(\d+)"
          : fmt::format(R"((?:\d+|\d{{1,3}}(?:[{}]\d{{3}})+))", format.thousands_mark);
  const std::string plain =
      format.whole ? whole : fmt::format(R"((?:{0}|(?:{0})?[{1}]\d+))", whole, format.decimal_mark);
  const std::string punched = fmt::format(
      "(?:{})?{}[{}]", whole,
      format.whole ? "" : fmt::format(R"((?:[{}]\d*)?)", format.decimal_mark), kPunches);
  const std::string spaces = fmt::format("[{}]*", kSpaces);
  const auto with_sign = [&](const std::string& digits) {
    const auto allows = [&](Sign sign) { return format.sign == sign || format.sign == Sign::any; };
    const bool has_brackets = format.sign == Sign::brackets;
    std::string pattern = (allows(Sign::leading) || has_brackets ? "[+-]?" : "") + digits;
    if (allows(Sign::trailing)) pattern += "|" + digits + "[+-]";
    if (allows(Sign::overpunch)) pattern += "|" + punched;
    if (has_brackets) pattern += fmt::format(R"(|\({0}{1}{0}\))", spaces, digits);
    return pattern;
  };
  const auto with_currency = [&](const std::string& number) {
    return fmt::format("(?:{0}{1}(?:{2})|(?:{2}){1}{0})", pattern::quoted(format.currency), spaces,
                       number);
  };
  std::string pattern = with_sign(plain);
  if (!format.currency.empty())
    pattern += "|" + with_currency(pattern + "|-") + "|" + with_sign(with_currency(plain));
  return format.is_for_show() ? fmt::format("{0}(?:{1}){0}", spaces, pattern) : pattern;
}

Claim number_compares(Claims& claims, Variable text, const NumberFormat& format, unsigned outcomes,
                      const Decimal& bound) {
  const std::string name =
      fmt::format("number {} {} {} {} {} {}", format.implied_places, format.decimal_mark,
                  format.is_for_show(), format.has_punches(), outcomes, to_string(bound));
  const auto make = [&] {
    const Comparer comparer(format, bound);
    return language_of<Comparer::Progress>(
        format, [&](const auto& at, char c) { return comparer.after(at, c); },
        [&](const auto& at) { return (comparer.outcome(at) & outcomes) != 0; });
  };
  return claims.in(text, claims.languages.named(name, make), name);
}

Claim number_fits(Claims& claims, Variable text, const NumberFormat& format, std::uint32_t digits,
                  std::uint32_t places) {
  const auto implied = to_u32(format.implied_places);
  // Before the mark: the digits from the first that is not 0, and the zeros at their end that may
  // turn out to be implied places. After it: how many more digits may be other than 0.
  using Progress = std::tuple<bool, std::uint32_t, std::uint32_t>;
  const auto after = [&](const Progress& at, char c) -> std::optional<Progress> {
    const auto [in_fraction, count, zeros] = at;
    c = unpunched(c);
    if (c == format.decimal_mark && !format.whole && !in_fraction)
      return Progress(true, std::min(places, digits - count), 0);
    if (!is_digit(c) || (c == '0' && count == 0)) return at;
    if (count == (in_fraction ? 0 : digits + implied)) return std::nullopt;
    if (in_fraction) return Progress(true, count - 1, 0);
    return Progress(false, count + 1, c == '0' ? std::min(zeros + 1, implied) : 0);
  };
  const auto accepts = [&](const Progress& at) {
    const auto [in_fraction, count, zeros] = at;
    return in_fraction || count == 0 ||
           (implied - zeros <= places && std::max(count, implied) - zeros <= digits);
  };
  const std::string name =
      fmt::format("digits {} {} {} {} {} {} {}", implied, format.whole, format.is_for_show(),
                  format.decimal_mark, format.has_punches(), digits, places);
  const auto make = [&] { return language_of<Progress>(format, after, accepts); };
  return claims.in(text, claims.languages.named(name, make), name);
}

std::string text_order_pattern(unsigned outcomes, std::string_view bound) {
  std::vector<std::string> options;
  std::string same;
  while (!bound.empty()) {
    const auto c = static_cast<std::uint32_t>(take_character(bound));
    if ((outcomes & Expression::kLess) != 0)
      options.push_back(fmt::format(R"({}(?:[^\x{{{:X}}}-\x{{10FFFF}}].*)?)", same, c));
    if ((outcomes & Expression::kGreater) != 0)
      options.push_back(fmt::format(R"({}[^\x00-\x{{{:X}}}].*)", same, c));
    same += fmt::format(R"(\x{{{:X}}})", c);
  }
  if ((outcomes & Expression::kEqual) != 0) options.push_back(same);
  if ((outcomes & Expression::kGreater) != 0) options.push_back(same + ".+");
  return options.empty() ? R"([^\s\S])" : fmt::format("(?s){}", fmt::join(options, "|"));
}

}  // namespace flatproof::logic
