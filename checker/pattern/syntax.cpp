#include "pattern/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "value/text.hpp"

namespace flatproof::pattern {
namespace {

constexpr int kDeepestNesting = 100;

struct Unsupported {};

class Parser {
 public:
  Parser(std::string_view source, Effort effort) : rest_(source), effort_(effort) {}

  Regex choice(int depth) {
    if (depth > kDeepestNesting) throw Unsupported{};
    Regex options{.kind = Regex::Kind::choice};
    do {
      options.parts.push_back(sequence(depth));
    } while (take("|"));
    return options;
  }

 private:
  struct Flags {
    bool ignores_case = false;
    bool dot_takes_newline = false;
    bool anchors_lines = false;
  };

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void skip_past(std::string_view token) {
    const std::size_t at = rest_.find(token);
    if (at == std::string_view::npos) throw Unsupported{};
    rest_.remove_prefix(at + token.size());
  }

  char32_t character() {
    if (rest_.empty()) throw Unsupported{};
    return take_character(rest_);
  }

  std::optional<int> number(int base, std::size_t most_digits) {
    unsigned value = 0;
    const std::string_view digits = rest_.substr(0, most_digits);
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    const bool has_leading_zero = base == 10 && end - digits.data() > 1 && digits[0] == '0';
    if (error != std::errc() || has_leading_zero) return std::nullopt;
    rest_.remove_prefix(static_cast<std::size_t>(end - digits.data()));
    return static_cast<int>(value);
  }

  Regex sequence(int depth) {
    Regex items;
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') {
      if (std::optional<Regex> repeat = repetition()) {
        if (items.parts.empty()) throw Unsupported{};
        take("?");  // Greed changes which match is found, not whether there is one.
        repeat->parts.push_back(std::move(items.parts.back()));
        items.parts.back() = std::move(*repeat);
        depth += items.parts.back().parts[0].kind == Regex::Kind::repeat ? 1 : 0;
        if (depth > kDeepestNesting) throw Unsupported{};
      } else if (take("\\Q")) {
        while (!rest_.empty() && !take("\\E")) items.parts.push_back(plain_character());
      } else if (std::optional<Regex> item = take("(") ? group(depth) : atom()) {
        items.parts.push_back(std::move(*item));
      }
    }
    return items;
  }

  std::optional<Regex> repetition() {
    const auto times = [](int least, int most) {
      return Regex{.kind = Regex::Kind::repeat, .least = least, .most = most};
    };
    if (take("*")) return times(0, Regex::kUnbounded);
    if (take("+")) return times(1, Regex::kUnbounded);
    if (take("?")) return times(0, 1);
    const std::string_view before = rest_;
    const std::optional<int> least = take("{") ? number(10, 4) : std::nullopt;
    std::optional<int> most = least;
    if (least && take(",")) most = rest_.starts_with('}') ? Regex::kUnbounded : number(10, 4);
    if (least && most && take("}")) return times(*least, *most);
    rest_ = before;  // Any other brace is plain text.
    return std::nullopt;
  }

  /// Nothing for `(?i)`, which only sets flags for the rest of the group around it.
  std::optional<Regex> group(int depth) {
    const Flags outer = flags_;
    if (take("?P<") || take("?<")) {
      skip_past(">");
    } else if (take("?")) {
      for (bool on = true; !take(":");) {
        const char32_t flag = character();
        if (flag == ')') return std::nullopt;
        on &= flag != '-';
        if (flag == 'i') flags_.ignores_case = on;
        if (flag == 's') flags_.dot_takes_newline = on;
        if (flag == 'm') flags_.anchors_lines = on;
      }
    }
    Regex inner = choice(depth + 1);
    take(")");
    flags_ = outer;
    return inner;
  }

  std::optional<Regex> atom() {
    const bool is_rough = effort_ == Effort::rough;
    if (is_rough && (take("\\b") || take("\\B"))) return Regex{};
    if (!is_rough && flags_.anchors_lines && (rest_[0] == '^' || rest_[0] == '$'))
      throw Unsupported{};
    if (take("^") || take("\\A")) return Regex{.kind = Regex::Kind::text_start};
    if (take("$") || take("\\z")) return Regex{.kind = Regex::Kind::text_end};
    if (take(".")) {
      return Regex{
          .kind = Regex::Kind::characters,
          .ranges = complement(flags_.dot_takes_newline ? Ranges() : Ranges{{'\n', '\n'}})};
    }
    const std::string_view start = rest_;
    is_named_ = false;
    Ranges ranges;
    if (take("[")) {
      ranges = bracketed();
    } else if (!take_class(ranges)) {
      const char32_t only = literal();
      ranges = {{only, only}};
    }
    return any_of(std::move(ranges), std::string(start.substr(0, start.size() - rest_.size())));
  }

  Regex plain_character() {
    const std::string_view text = first_characters(rest_, 1);
    const char32_t only = character();
    is_named_ = false;
    return any_of({{only, only}}, quoted(text));
  }

  [[nodiscard]] Regex any_of(Ranges ranges, const std::string& source) const {
    if ((is_named_ || flags_.ignores_case) && effort_ == Effort::quick) throw Unsupported{};
    if (is_named_) ranges = ask_re2(source);
    if (flags_.ignores_case) ranges = ask_re2_ignoring_case(source, std::move(ranges));
    return {.kind = Regex::Kind::characters, .ranges = sorted(std::move(ranges))};
  }

  Ranges bracketed() {
    const bool negated = take("^");
    Ranges ranges;
    do {
      if (rest_.starts_with("[:") && rest_.find(":]", 2) != std::string_view::npos) {
        skip_past(":]");
        is_named_ = true;
      } else if (!take_class(ranges)) {
        const char32_t first = literal();
        ranges.push_back({first, !rest_.starts_with("-]") && take("-") ? literal() : first});
      }
    } while (!take("]"));
    return negated ? complement(ranges) : ranges;
  }

  /// Adds a class such as `\d`, or notes that there is one that only RE2 knows.
  bool take_class(Ranges& into) {
    if (take("\\p") || take("\\P")) {
      if (character() == '{') skip_past("}");
      return is_named_ = true;
    }
    if (rest_.size() < 2 || rest_[0] != '\\') return false;
    const char letter = rest_[1];
    Ranges ranges;
    if (letter == 'd' || letter == 'D') ranges = {{'0', '9'}};
    if (letter == 's' || letter == 'S') ranges = {{'\t', '\n'}, {'\f', '\r'}, {' ', ' '}};
    if (letter == 'w' || letter == 'W') ranges = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
    if (ranges.empty()) return false;
    rest_.remove_prefix(2);
    if (letter < 'a') ranges = complement(ranges);
    into.insert(into.end(), ranges.begin(), ranges.end());
    return true;
  }

  char32_t literal() {
    if (!take("\\")) return character();
    std::optional<int> code;
    if (take("x{")) {
      code = number(16, 8);
      if (!take("}")) throw Unsupported{};
    } else {
      code = take("x") ? number(16, 2) : number(8, 3);
    }
    if (code) return static_cast<char32_t>(*code);
    const char32_t escaped = character();
    if (escaped >= 0x80) throw Unsupported{};
    const std::size_t control = std::string_view("afnrtv").find(static_cast<char>(escaped));
    if (control != std::string_view::npos) return to_byte("\a\f\n\r\t\v"[control]);
    if (std::isalnum(static_cast<int>(escaped)) != 0) throw Unsupported{};
    return escaped;
  }

  std::string_view rest_;
  Effort effort_;
  Flags flags_;
  bool is_named_ = false;  // the class in hand has a Unicode or POSIX name in it
};

}  // namespace

std::optional<Regex> parse(std::string_view source, Effort effort) {
  try {
    return Parser(source, effort).choice(0);
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

}  // namespace flatproof::pattern
