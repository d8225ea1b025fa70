#include <algorithm>

#include <re2/re2.h>

#include "infer/sheet.hpp"
#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::ColumnType;

/// `S9(3)V99` becomes `S999V99`. Empty unless it is a COBOL picture.
std::string expanded_picture(const std::string& text) {
  static const RE2 picture(
      R"(\s*(?:PIC(?:TURE)?\s+(?:IS\s+)?)?((?:[9XASVZ+\-.,$*](?:\(\d{1,5}\))?)+?)\.?(?:\s.*)?)");
  static const RE2 symbol(R"((.)(?:\((\d+)\))?)");
  std::string written;
  // One letter is a class of characters, and `9.2` or `AN` is no picture at all.
  if (!RE2::FullMatch(text, picture, &written) || written.size() < 2) return {};
  std::string expanded;
  std::string character;
  std::string times;
  for (re2::StringPiece rest(written); RE2::Consume(&rest, symbol, &character, &times);)
    expanded.append(times.empty() ? 1 : std::stoul(times), character[0]);
  return expanded;
}

void take_picture(const std::string& picture, const std::string& text, Meaning& meaning) {
  const bool is_separate = has_word(text, "separate");
  const auto unseen = std::ranges::count_if(
      picture, [&](char c) { return c == 'V' || (c == 'S' && !is_separate); });
  meaning.width = to_u32(picture.size() - unseen);
  meaning.has_type = true;
  if (picture.find_first_of("XA*") != std::string::npos) return;
  if (picture.starts_with('S') && !is_separate && has_word(text, "leading")) {
    meaning.column.doubts.emplace_back(
        "its sign is punched over its first digit, so it is left as text");
    return;
  }

  NumberFormat& number = meaning.column.number;
  const std::size_t implied = picture.find('V');
  number.whole = !picture.contains('.');
  meaning.has_point = !number.whole || implied != std::string::npos;
  if (implied != std::string::npos)
    number.implied_places = static_cast<int>(
        std::min<std::size_t>(std::ranges::count(picture.substr(implied), '9'), 18));
  if (picture.contains(',')) number.thousands_mark = ',';
  if (picture.ends_with('-') || picture.ends_with('+') ||
      (is_separate && !has_word(text, "leading")))
    number.sign = Sign::trailing;
  if (picture.starts_with('S') && !is_separate) number.sign = Sign::overpunch;
  if (picture.contains('$') && !number.has_punches()) number.currency = "$";
  meaning.column.type = meaning.has_point ? ColumnType::decimal : ColumnType::integer;
  meaning.column.padding = picture.find_first_of("Z$") != std::string::npos ? spec::Padding::before
                                                                            : spec::Padding::none;
}

void take_places(int places, Meaning& meaning) {
  if (places <= 0 || places > 18 || meaning.has_point ||
      (meaning.has_type && !meaning.column.is_number()))
    return;
  meaning.has_type = true;
  meaning.column.type = ColumnType::decimal;
  meaning.column.number.whole = true;
  meaning.column.number.implied_places = places;
}

/// Such as `Numeric`, `CHAR(10)`, `N2` or `Decimal(9,2)`.
void take_word(const std::string& text, Meaning& meaning) {
  static const RE2 sized(R"(\(\s*(\d{1,5})\s*\))");
  static const RE2 with_digits(R"(\(\s*(\d{1,2})\s*[,.]\s*\d)");
  static const RE2 with_places(R"((?:^N|\d\s*[,.]\s*)(\d{1,2})\b)");
  Column& column = meaning.column;
  if (has_word(text, "y yes") && has_word(text, "n no")) {
    // The `N` is not for numeric.
    if (has_word(text, "y")) column.one_of = {"Y", "N"};
  } else if (has_word(
                 text,
                 "a an x alpha alphanumeric alphanum alphabetic char character varchar nvarchar "
                 "string text id")) {
    column.type = ColumnType::text;
  } else if (has_word(text, "date dt d datetime timestamp")) {
    meaning.lacks_format = true;
  } else if (has_word(text, "boolean bool")) {
    column.type = ColumnType::boolean;
  } else if (has_word(
                 text,
                 "decimal dec amount amt money currency percent percentage float real double")) {
    column.type = ColumnType::decimal;
  } else if (has_word(text, "n num numeric number int integer digit digits") || text == "9") {
    column.type = ColumnType::integer;
    column.number.whole = true;
  } else {
    return;
  }
  meaning.has_type = true;
  if (column.is_number()) column.padding = spec::Padding::both;
  if (std::uint32_t width = 0; RE2::PartialMatch(text, sized, &width)) meaning.width = width;
  RE2::PartialMatch(text, with_digits, &meaning.digits);
  if (int places = 0; RE2::PartialMatch(text, with_places, &places)) take_places(places, meaning);
}

std::optional<DateFormat> date_format_in(const std::string& text) {
  static const RE2 time(R"(^(HH:?M[MI](?::?SS)?)\b)");
  static const RE2 format(
      R"(\b((?:CCYY|YYYY|YY|MMM|MON|MM|DDD|DD)(?:[-/. ]?(?:CCYY|YYYY|YY|MMM|MON|MM|DDD|DD)){1,2})"
      R"((?:[ T]?HH:?M[MI](?::?SS)?)?)\b)");
  std::string found;
  try {
    if (RE2::PartialMatch(text, format, &found) || RE2::PartialMatch(text, time, &found))
      return DateFormat(found);
  } catch (const Error&) {
    // Harmless: such as `MM MM`, it only looked like one.
  }
  return std::nullopt;
}

/// What its notes say of how its values are written.
void take_spelling(Column& column) {
  const auto says = [&](std::string_view words) { return has_word(column.notes, words); };
  if (column.date)
    column.has_zero_dates =
        says("zero zeros zeroes") && says("if when no none") && !says("never cannot must") &&
        is_zero_date(std::string(column.date->pattern().size(), '0'), *column.date);
  if (!column.is_number()) return;
  if (says("negative negatives credits") && says("parentheses parenthesis parens brackets"))
    column.number.sign = Sign::brackets;
  static const RE2 decimal_comma(R"((?i)decimal comma|comma as (?:the )?decimal)");
  if (RE2::PartialMatch(column.notes, decimal_comma) && column.number.thousands_mark != ',')
    column.number.decimal_mark = ',';
}

/// What is listed is a code, whatever its type is called.
void take_list(Names values, Meaning& meaning) {
  Column& column = meaning.column;
  if (values.empty() || column.date || meaning.lacks_format || column.type == ColumnType::decimal)
    return;
  const auto is_number = [](const std::string& value) { return parse_number(value).exact(); };
  if (column.type != ColumnType::integer || !std::ranges::all_of(values, is_number))
    drop_type(column);
  column.one_of = std::move(values);
  meaning.has_type = true;
}

}  // namespace

Meaning meaning_of(const Entry& entry) {
  static const RE2 implied(R"((?i)\b(\d|two)\s+(?:implied\s+|assumed\s+)?decimal)");
  Meaning meaning;
  for (const std::string& type : entry.types) {
    const std::string text = to_upper(type);
    meaning.is_packed |= has_word(text, "comp computational packed binary");
    // As banks write an amount with two implied places.
    if (text.starts_with('$') && text.ends_with("CC")) {
      take_places(2, meaning);
      meaning.column.padding = spec::Padding::none;
      meaning.has_point = true;
    } else if (const std::string picture = expanded_picture(text); !picture.empty()) {
      meaning.column = {};
      take_picture(picture, text, meaning);
    } else if (!meaning.has_type) {
      take_word(text, meaning);
    }
  }
  take_places(static_cast<int>(entry.places.value_or(0)), meaning);

  Names texts = entry.types;
  texts.insert(texts.end(), entry.notes.begin(), entry.notes.end());
  texts.push_back(entry.name);
  Column& column = meaning.column;
  for (const std::string& text : texts) {
    if (std::string places; column.is_number() && RE2::PartialMatch(text, implied, &places))
      take_places(is_digit(places[0]) ? places[0] - '0' : 2, meaning);
    const std::optional<DateFormat> format = date_format_in(to_upper(text));
    if (!format || column.date) continue;
    column = {};
    column.date = format;
    column.type = format->has_time() ? ColumnType::datetime : ColumnType::date;
    meaning.has_type = true;
    meaning.lacks_format = false;
    if (!meaning.width) meaning.width = to_u32(format->pattern().size());
  }
  for (const std::string& note : entry.notes) column.notes += note + " ";
  take_spelling(column);
  if (column.type == ColumnType::integer && column.number.sign == Sign::leading &&
      (names_identifier(entry.name) || to_lower(column.notes).contains("keep leading zero"))) {
    drop_type(column);
    column.is_digits = true;
  }
  meaning.length = entry.length.value_or(meaning.width.value_or(0));
  take_list(values_listed_in(entry), meaning);
  column.required = has_word(entry.required, "y yes r req required m mandatory true x") &&
                    !has_word(entry.required, "not if when");
  meaning.is_optional = !column.required && !entry.required.empty();
  return meaning;
}

std::string constant_in(const Names& notes) {
  static const RE2 quoted(R"((?:^|[\s=:])["'“‘](\w{1,12})["'”’])");
  static const RE2 worded(
      R"(^(?:(?i:always|constant|literal|fixed|value|must be|set to|hard-?coded)[\s=:]*)*)"
      R"(([A-Z0-9]{1,12})(?:\s*[=:(-].*|\.)?$)");
  std::string value;
  for (const std::string& note : notes) {
    if (RE2::PartialMatch(note, quoted, &value) || RE2::PartialMatch(note, worded, &value)) break;
  }
  return value;
}

}  // namespace flatproof::infer
