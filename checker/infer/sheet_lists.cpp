// Lists of values in a sheet's notes: `Y/N`, `One of REG, OVT or BON`, `A = Active; T =
// Terminated`. A list that lacks a value would refuse good rows, so a note is read whole or not at
// all.
#include <algorithm>

#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include "infer/sheet.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

/// What the words before a list say of it.
enum class Lead : std::uint8_t { none, values, always };

Names items_of(std::string text) {
  static const RE2 pair(R"(\s+(["']?\w+["']?\s*=))");
  static const RE2 separator(R"((?:\s*[,;|/\n]\s*|\s+(?:or|OR|and)\s+)(?:(?:or|and)\s+)?)");
  RE2::GlobalReplace(&text, separator, ";");
  RE2::GlobalReplace(&text, pair, R"(;\1)");
  return absl::StrSplit(text, ';', absl::SkipWhitespace());
}

/// Empty unless all of `text` is a list.
Names list_in(const std::string& text, Lead lead) {
  static const std::string meaning = R"((\s*(?:[=:(]|[–—]\s*\pL|-\s+\D|-\pL\p{Ll}| for ).*)?\)?)";
  static const RE2 code(R"((?:["'“‘]([^"'”’]+)["'”’]|([A-Z]{2,}-[A-Z]{2,}|[A-Z0-9_]+)))" + meaning);
  static const RE2 word(R"((\p{Lu}[\pL\d_-]*(?: \p{Lu}\pL*)?)\)?)");
  static const RE2 nothing(R"((?i)(?:blank|spaces?|empty|null)\b.*)");
  Names values;
  bool has_blank = false;
  std::string explained;  // if so, its explanation may go on past a comma
  for (const std::string& item : items_of(text)) {
    std::string quoted;
    std::string bare;
    if (RE2::FullMatch(item, nothing)) {
      has_blank = true;
    } else if (RE2::FullMatch(item, code, &quoted, &bare, &explained) ||
               (explained.empty() && lead != Lead::none && RE2::FullMatch(item, word, &bare))) {
      if (!std::ranges::contains(values, quoted + bare)) values.push_back(quoted + bare);
    } else if (explained.empty() || item.find_first_of("=:") != std::string::npos ||
               is_digit(item[0])) {
      return {};
    }
  }
  if (values.size() != 1) return values;
  // `Always zeros` and `Always Numeric` describe a value.
  const bool is_literal =
      RE2::FullMatch(values[0], code) && !has_word(values[0], "zero zeros zeroes");
  const bool is_flag = has_blank && (lead != Lead::none || values[0].size() == 1);
  return (is_flag || lead == Lead::always) && is_literal ? values : Names();
}

Names list_in_note(const std::string& note, Lead lead) {
  static const RE2 open_end(
      R"((?i)\be\.?g\b|\b(?:etc|otherwise|else|others|other (?:code|value)s?)\b|\.\.\.|…)");
  static const RE2 look_alike(R"((?i)n/a|a/n|last, first.*|[\d,/]*(?:\d,\d|\d\d/\d)[\d,/]*)");
  static const RE2 leading_words(
      R"((?i)(?:\b(always|constant|literal|hard-?coded)\b|\b(values?(?: are)?|codes? are|one of|must be|either)\b|[:(]|\.\s))"
      R"([\s:=]*)");
  static const RE2 later_sentences(R"((?s)\.(?:\s+\p{Lu}\p{Ll}.*)?$)");
  constexpr std::string_view kHedges =
      "also ex example examples such like if when unless not except include includes including "
      "format";
  if (RE2::PartialMatch(note, open_end) || RE2::FullMatch(note, look_alike)) return {};
  re2::StringPiece rest(note);
  std::string always;
  std::string introduced;
  while (true) {
    std::string list(rest);
    RE2::Replace(&list, later_sentences, "");
    if (Names values = list_in(list, lead); !values.empty()) {
      const std::string prose =
          std::string(note).replace(note.size() - rest.size(), list.size(), " ");
      return has_word(prose, kHedges) ? Names() : values;
    }
    if (!RE2::FindAndConsume(&rest, leading_words, &always, &introduced)) return {};
    lead = !always.empty() ? Lead::always : (introduced.empty() ? Lead::none : Lead::values);
  }
}

}  // namespace

Names values_listed_in(const Entry& entry) {
  constexpr std::size_t kLongestList = 4000;
  for (const std::string& note : entry.notes) {
    if (note.size() > kLongestList) continue;
    Names values = list_in_note(note, note == entry.values ? Lead::values : Lead::none);
    if (!values.empty()) return values;
  }
  return {};
}

void settle_list(Column& column, bool is_fixed) {
  const std::uint32_t room = is_fixed ? column.span.width : column.max_size;
  const auto is_too_long = [&](const std::string& value) {
    return room > 0 && count_characters(value) > room;
  };
  if (std::ranges::any_of(column.one_of, is_too_long)) {
    column.doubts.emplace_back("the sheet seems to list its values, but they do not all fit it");
  } else if (column.sensitive && !column.one_of.empty()) {
    column.doubts.emplace_back("the sheet lists its values; if they are no secret, add `one_of`");
  } else {
    if (!column.one_of.empty()) column.max_size = 0;
    return;
  }
  column.one_of.clear();
}

}  // namespace flatproof::infer
