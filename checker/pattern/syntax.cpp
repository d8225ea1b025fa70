#include "pattern/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "value/text.hpp"

namespace flatproof::pattern {
namespace {

using Ranges = std::vector<Range>;

constexpr int kDeepestNesting = 100;

struct Unsupported {};

Ranges complement(Ranges ranges) {
  std::ranges::sort(ranges, {}, &Range::first);
  Ranges rest;
  char32_t next = 0;
  for (const Range& range : ranges) {
    if (range.first > next) rest.push_back({next, range.first - 1});
    next = std::max<char32_t>(next, range.last + 1);
  }
  if (next <= kLastCharacter) rest.push_back({next, kLastCharacter});
  return rest;
}

Regex any_of(Ranges ranges) {
  return {.kind = Regex::Kind::characters, .ranges = std::move(ranges)};
}

class Parser {
 public:
  explicit Parser(std::string_view source) : rest_(source) {}

  Regex choice(int depth) {
    if (depth > kDeepestNesting) throw Unsupported{};
    Regex options{.kind = Regex::Kind::choice};
    do {
      options.parts.push_back(sequence(depth));
    } while (take("|"));
    return options;
  }

 private:
  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  char32_t character() {
    if (rest_.empty()) throw Unsupported{};
    return take_character(rest_);
  }

  int number(int base, std::size_t most_digits) {
    int value = 0;
    const std::string_view digits = rest_.substr(0, most_digits);
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    // RE2 takes `{01}` and `{-1}` for plain text.
    const bool odd =
        base == 10 && end - digits.data() > 1 && (digits[0] == '0' || digits[0] == '-');
    if (error != std::errc() || odd) throw Unsupported{};
    rest_.remove_prefix(static_cast<std::size_t>(end - digits.data()));
    return value;
  }

  Regex sequence(int depth) {
    // The whole value must match, so anchors at the outer ends add nothing.
    if (depth == 0) take("^");
    Regex items;
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') {
      if (depth == 0 && (rest_ == "$" || rest_.starts_with("$|"))) {
        take("$");
      } else {
        items.parts.push_back(repeated(atom(depth)));
      }
    }
    return items;
  }

  Regex repeated(Regex item) {
    Regex repeat{.kind = Regex::Kind::repeat, .most = Regex::kUnbounded};
    if (take("+")) {
      repeat.least = 1;
    } else if (take("?")) {
      repeat.most = 1;
    } else if (take("{")) {
      repeat.least = repeat.most = number(10, 4);
      if (take(",")) repeat.most = rest_.starts_with('}') ? Regex::kUnbounded : number(10, 4);
      if (!take("}")) throw Unsupported{};
    } else if (!take("*")) {
      return item;
    }
    take("?");  // Greed changes which match is found, not whether there is one.
    repeat.parts.push_back(std::move(item));
    return repeat;
  }

  Regex atom(int depth) {
    if (take("(")) {
      if (!take("?:") && rest_.starts_with('?')) throw Unsupported{};
      Regex group = choice(depth + 1);
      take(")");
      return group;
    }
    if (take("[")) return any_of(bracketed());
    if (take(".")) return any_of(complement({{'\n', '\n'}}));
    if (std::string_view("^$*+?{").find(rest_[0]) != std::string_view::npos) throw Unsupported{};
    if (auto ranges = perl_class()) return any_of(*ranges);
    const char32_t only = literal();
    return any_of({{only, only}});
  }

  Ranges bracketed() {
    const bool negated = take("^");
    Ranges ranges;
    do {
      if (rest_.starts_with("[:")) throw Unsupported{};
      if (const auto named = perl_class()) {
        ranges.insert(ranges.end(), named->begin(), named->end());
        continue;
      }
      const char32_t first = literal();
      ranges.push_back({first, !rest_.starts_with("-]") && take("-") ? literal() : first});
    } while (!take("]"));
    return negated ? complement(ranges) : ranges;
  }

  std::optional<Ranges> perl_class() {
    if (rest_.size() < 2 || rest_[0] != '\\') return std::nullopt;
    const char letter = rest_[1];
    Ranges ranges;
    if (letter == 'd' || letter == 'D') ranges = {{'0', '9'}};
    if (letter == 's' || letter == 'S') ranges = {{'\t', '\n'}, {'\f', '\r'}, {' ', ' '}};
    if (letter == 'w' || letter == 'W') ranges = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
    if (ranges.empty()) return std::nullopt;
    rest_.remove_prefix(2);
    return letter < 'a' ? complement(ranges) : ranges;
  }

  char32_t literal() {
    if (!take("\\")) return character();
    if (take("x{")) {
      const auto code = static_cast<char32_t>(number(16, 6));
      if (!take("}")) throw Unsupported{};
      return code;
    }
    if (take("x")) return static_cast<char32_t>(number(16, 2));
    if (take("t")) return '\t';
    if (take("n")) return '\n';
    if (take("r")) return '\r';
    const char32_t escaped = character();
    if (escaped >= 0x80 || std::isalnum(static_cast<int>(escaped)) != 0) throw Unsupported{};
    return escaped;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<Regex> parse(std::string_view source) {
  try {
    return Parser(source).choice(0);
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

}  // namespace flatproof::pattern
