#include "orchestrate/step.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "orchestrate/functions.hpp"
#include "value/text.hpp"

namespace flatproof::orchestrate {
namespace {

constexpr int kDeepestNesting = 100;
constexpr std::size_t kMostSteps = 5000;

struct Unparsed {};

/// A CSV Format, and the `CsvRow` before `fromLine`, go by any name and stand for no value.
void forget_format(std::string_view call, std::vector<Step>& operands) {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if ((call == "asCSV" && i == 1) || (call == "fromLine" && i != 1))
      operands[i] = {Step::Kind::text};
  }
}

class Parser {
 public:
  Parser(const spec::Node& source, const spec::Node* values, int depth, std::size_t& steps)
      : source_(source), values_(values), depth_(depth), steps_(steps), rest_(source.text()) {}

  Step whole() {
    try {
      Step step = level(0);
      if (is_blank(rest_)) return step;
    } catch (const Unparsed&) {
      rest_ = {};
    }
    return {Step::Kind::unmodelled,
            "flatproof cannot parse this expression",
            {},
            source_.place,
            source_.scalar};
  }

 private:
  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) throw Unparsed{};
  }

  const char* here() {
    take("");
    return rest_.data();
  }

  Step made(Step::Kind kind, std::string name, const char* start, std::vector<Step> operands = {}) {
    if (++steps_ > kMostSteps || depth_ > kDeepestNesting)
      source_.fail(
          "the expression has over 5,000 steps or 100 levels, or its values refer to each other in "
          "a circle");
    return {kind, std::move(name), std::move(operands), source_.place,
            std::string(trim({start, rest_.data()}))};
  }

  Step level(std::size_t index) {
    static const std::vector<Names> levels{
        {"||", "or "}, {"&&", "and "}, {"==", "!=", "<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/"}};
    if (index == levels.size()) return chain();
    const int depth = depth_;
    const char* start = here();
    Step left = level(index + 1);
    while (true) {
      const auto symbol =
          std::ranges::find_if(levels[index], [&](const std::string& each) { return take(each); });
      if (symbol == levels[index].end()) break;
      ++depth_;
      Step right = level(index + 1);
      left = made(Step::Kind::call, index < 2 ? levels[index][0] : *symbol, start,
                  {std::move(left), std::move(right)});
    }
    depth_ = depth;
    return left;
  }

  std::string word() {
    const char* start = here();
    while (!rest_.empty() && (std::isalnum(to_byte(rest_[0])) != 0 || rest_[0] == '_'))
      rest_.remove_prefix(1);
    if (start == rest_.data()) throw Unparsed{};
    return {start, rest_.data()};
  }

  std::vector<Step> arguments(Step receiver, std::string_view close) {
    std::vector<Step> operands;
    operands.push_back(std::move(receiver));
    ++depth_;
    made(Step::Kind::call, {}, here());
    while (!take(close)) {
      if (operands.size() > 1) expect(",");
      operands.push_back(level(0));
    }
    return operands;
  }

  Step chain() {
    const int depth = depth_;
    const char* start = here();
    Step step = primary();
    while (true) {
      const bool is_index = take("[");
      if (!is_index && !take(".")) break;
      const std::string name = is_index ? "get" : word();
      if (!is_index) expect("(");
      std::vector<Step> operands = arguments(std::move(step), is_index ? "]" : ")");
      if (operands[0].kind == Step::Kind::field && reads_whole_file(name))
        operands[0].kind = Step::Kind::file;
      forget_format(name, operands);
      // However the document is fetched, it is the file.
      const bool fetches =
          operands[0].kind == Step::Kind::file && (name == "get" || name == "name");
      step = fetches ? made(Step::Kind::file, "documents", start)
                     : made(Step::Kind::call, name, start, std::move(operands));
    }
    depth_ = depth;
    return step;
  }

  Step quoted(const char* start, char quote) {
    std::string text;
    for (; !rest_.empty() && rest_[0] != quote; rest_.remove_prefix(1)) {
      const bool is_escaped = rest_[0] == '\\' && rest_.size() > 1;
      if (is_escaped) rest_.remove_prefix(1);
      const std::size_t control =
          is_escaped ? std::string_view("tnr").find(rest_[0]) : std::string_view::npos;
      text += control == std::string_view::npos ? rest_[0] : "\t\n\r"[control];
    }
    expect({&quote, 1});
    return made(Step::Kind::text, text, start);
  }

  Step primary() {
    const char* start = here();
    if (take("\"") || take("'")) return quoted(start, *start);
    if (take("(")) {
      Step inner = std::move(arguments(made(Step::Kind::text, {}, start), ")").back());
      inner.source = std::string(start, rest_.data());
      return inner;
    }
    std::string first = take("-") ? "-" : "";
    first += word();
    if (parse_number(first).exact()) {
      if (rest_.size() > 1 && rest_[0] == '.' && is_digit(rest_[1]) && take("."))
        first += "." + word();
      return made(Step::Kind::number, first, start);
    }
    if (first == "true" || first == "false") return made(Step::Kind::truth, first, start);
    if (!take("(")) return reference(start, std::move(first));
    std::vector<Step> operands = arguments(
        made(Step::Kind::unmodelled, "flatproof does not model " + first + "()", start), ")");
    return first == "emptyString" ? made(Step::Kind::text, "", start)
                                  : made(Step::Kind::call, first, start, std::move(operands));
  }

  /// Any other name may be the file, or a value that is being written.
  [[nodiscard]] Step unless_misspelled(Step step) const {
    Names names;
    for (const spec::Node& value :
         values_ != nullptr ? values_->entries() : std::span<const spec::Node>())
      names.push_back(value.key);
    const std::string advice = names.empty() ? "" : suggestion(step.name, names);
    if (advice.starts_with("did you mean"))
      return {Step::Kind::unmodelled,
              fmt::format("`{}` is not among [reader.values]; {}", step.name, advice),
              {},
              step.place,
              step.source};
    return step;
  }

  /// `data.Loop.item`, `data.Parsed.text`: names up to the first that is called.
  Step reference(const char* start, std::string first) {
    Names path{std::move(first)};
    for (std::string_view before = rest_; take("."); before = rest_) {
      std::string name = word();
      if (take("(")) {
        rest_ = before;
        break;
      }
      path.push_back(std::move(name));
    }
    if (path.back() == "item") return made(Step::Kind::item, {}, start);
    if (path[0] == "documents") return made(Step::Kind::file, "documents", start);
    const spec::Node* value = values_ != nullptr ? values_->find(path.back()) : nullptr;
    Step step = made(Step::Kind::field, path.back(), start);
    if (value == nullptr) return unless_misspelled(std::move(step));
    Step named = Parser(*value, values_, depth_ + 1, steps_).whole();
    if (named.kind != Step::Kind::call) named.source = step.source;
    return named;
  }

  const spec::Node& source_;
  const spec::Node* values_;
  int depth_;
  std::size_t& steps_;
  std::string_view rest_;
};

}  // namespace

Step parse(const spec::Node& source, const spec::Node* values) {
  std::size_t steps = 0;
  return Parser(source, values, 0, steps).whole();
}

bool reads_item(const Step& step) {
  return find_step(step, [](const Step& each) { return each.kind == Step::Kind::item; }) != nullptr;
}

const Step* find_step(const Step& step, const std::function<bool(const Step&)>& wanted) {
  if (wanted(step)) return &step;
  for (const Step& operand : step.operands) {
    if (const Step* found = find_step(operand, wanted)) return found;
  }
  return nullptr;
}

const Step* find_call(const Step& step, std::string_view name) {
  return find_step(step, [&](const Step& each) { return each.is_call(name); });
}

}  // namespace flatproof::orchestrate
