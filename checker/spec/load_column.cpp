#include <algorithm>
#include <charconv>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "pattern/pattern.hpp"
#include "spec/draft.hpp"
#include "spec/read_value.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

constexpr std::uint32_t kLastPosition = kLongestRow / 4;
constexpr std::size_t kMostColumns = 20'000;

const Names& column_keys() {
  static const Names keys{"name",     "heading",      "at",           "width",          "type",
                          "format",   "scale",        "sign",         "align",          "pad",
                          "required", "sensitive",    "constant",     "equals",         "one_of",
                          "pattern",  "may_be_blank", "decimal_mark", "thousands_mark", "rest",
                          "each",     "when",         "repeat",       "truncate",       "currency"};
  return keys;
}

/// A position of `at`, or 0 if `text` is not one.
std::uint32_t parse_position(std::string_view text) {
  text = trim(text);
  std::uint32_t position = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), position);
  return error == std::errc() && end == text.end() && position <= kLastPosition ? position : 0;
}

bool is_currency(std::string_view text) {
  // The pattern takes milliseconds to compile, which the usual ones are spared.
  if (currency_in(text) == text) return true;
  static const pattern::Pattern symbol(R"([\pL\p{Sc}]{0,5})");
  return symbol.matches(text);
}

NumberFormat read_number_format(const Node& node, const Node& document, ColumnType type) {
  NumberFormat format{.whole = type == ColumnType::integer};
  if (const Node* scale = node.find("scale")) {
    format.implied_places = static_cast<int>(scale->integer(0, 18));
    format.whole = true;
  }
  if (const Node* sign = node.find("sign")) {
    format.sign =
        static_cast<Sign>(sign->index_in({kSignNames.begin(), kSignNames.end()}, sign->key));
  }
  const auto nearest_key = [&](std::string_view key) {
    return node.find(key) != nullptr ? node.find(key) : document.find(key);
  };
  if (const Node* mark = nearest_key("decimal_mark"))
    format.decimal_mark = mark->choice<char>({{".", '.'}, {",", ','}});
  if (const Node* mark = nearest_key("thousands_mark")) {
    if (mark->text().size() > 1 || mark->scalar.find_first_not_of(",.' ") == 0 ||
        mark->scalar[0] == format.decimal_mark) {
      mark->fail(
          "`thousands_mark` is a comma, point, apostrophe or space that is not the decimal mark");
    }
    format.thousands_mark = mark->scalar[0];
  }
  if (const Node* currency = node.find("currency")) {
    if (!is_currency(currency->text()))
      currency->fail(R"(`currency` is a symbol or a code, such as "$" or "EUR")");
    format.currency = currency->scalar;
    if (format.has_punches() && !format.currency.empty())
      currency->fail("a number that may be overpunched cannot have a `currency`",
                     R"(set `sign` to "leading", "trailing" or "brackets")");
  }
  return format;
}

Padding read_padding(const Node& node, const Column& column) {
  Padding padding = column.is_number() ? Padding::both : Padding::after;
  if (const Node* align = node.find("align")) {
    padding = align->choice<Padding>({{"left", Padding::after}, {"right", Padding::before}});
  }
  const Node* pad = node.find("pad");
  if (pad == nullptr || pad->text() == " ") return padding;
  if (pad->scalar != "0") pad->fail(R"(`pad` is " " or "0")");
  return Padding::none;
}

/// Fills in the keys of a type from the layout's `[types]`.
Node with_named_type(const Node& column, const Node& document) {
  const Node* types = document.find("types");
  const Node* type = column.find("type");
  const Node* named = types != nullptr && type != nullptr ? types->find(type->text()) : nullptr;
  if (named == nullptr) return column;
  named->allow_only(column_keys());
  Node filled = *named;
  filled.place = column.place;
  for (const Node& entry : column.entries()) {
    if (entry.key != "type") filled.set(entry);
  }
  return filled;
}

void fill_in(Node& node, const std::string& item) {
  node.scalar = absl::StrReplaceAll(node.scalar, {{"{}", item}});
  for (Node& inner : node.items) fill_in(inner, item);
}

/// One copy for each item of `each`, side by side, with the item wherever a string has `{}`.
void append_copies(const Node& column, const Node& each, std::vector<Node>& columns) {
  for (const Node& item : each.list()) {
    Node& copy = columns.emplace_back(column);
    fill_in(copy, item.text_or_number());
    if (&item == each.items.data() || column.find("at") == nullptr) continue;
    const std::string width = std::to_string(read_span(column, 0).width);
    std::erase_if(copy.items, [](const Node& entry) { return entry.key == "at"; });
    copy.set({.kind = Node::Kind::integer, .place = each.place, .scalar = width, .key = "width"});
  }
}

}  // namespace

void refuse_unless(bool is_owner, const Node& node, const Names& keys, std::string_view owner) {
  for (const std::string& key : keys) {
    if (const Node* entry = node.find(key); entry != nullptr && !is_owner) {
      throw Error(entry->key_place, fmt::format("`{}` is for {} only", key, owner));
    }
  }
}

Span read_span(const Node& node, std::uint32_t next_offset, const Mistakes& mistakes) {
  const Node* at = node.find("at");
  const Node* width = node.find("width");
  if (at == nullptr && width == nullptr) node.fail("a fixed-width column needs `at` or `width`");
  const std::uint32_t stated_width = width != nullptr ? width->integer(1, kLastPosition) : 0;
  if (at == nullptr) {
    if (next_offset + stated_width > kLastPosition) width->fail("the row is too long");
    return {next_offset, stated_width};
  }

  const std::string text = absl::StrReplaceAll(at->text_or_number(), {{"–", "-"}, {"..", "-"}});
  const std::size_t dash = text.find('-');
  const std::uint32_t first = parse_position(text.substr(0, dash));
  const std::uint32_t last = dash == std::string::npos ? first + std::max(stated_width, 1U) - 1
                                                       : parse_position(text.substr(dash + 1));
  if (first == 0 || last < first) {
    if (text.starts_with("0-") || text == "0") {
      at->fail(
          "there is no position 0, so this layout is off by one",
          "positions count from 1; if the vendor's sheet counts from 0, add 1 to every position",
          Error::Kind::zero_based);
    }
    at->fail(fmt::format("`{}` is not a range of positions", at->scalar),
             "positions count from 1 and include both ends, so \"1-10\" is the first ten");
  }
  const Span span{first - 1, last - first + 1};
  if (width != nullptr && span.width != stated_width) {
    mistakes.add(
        Error(width->place,
              fmt::format("`width` is {}, but positions {} to {} are {} wide", stated_width, first,
                          last, span.width),
              fmt::format("write at = \"{}-{}\" or width = {}; a range includes both its ends",
                          first, first + stated_width - 1, span.width),
              Error::Kind::width));
  }
  return span;
}

std::vector<Node> expand_columns(const Node& table, const Node& document,
                                 const Mistakes& mistakes) {
  std::vector<Node> columns;
  for (const Node& written : table.list_at("columns")) {
    Node column = as_named_table(written);
    mistakes.attempt([&] { column.allow_only(column_keys()); });
    column = with_named_type(column, document);
    if (const Node* each = column.find("each")) {
      append_copies(column, *each, columns);
    } else {
      columns.push_back(std::move(column));
    }
    if (columns.size() > kMostColumns) {
      written.fail(fmt::format("a table can have at most {}", counted(kMostColumns, "column")));
    }
  }
  return columns;
}

Column read_column(const Draft& draft, const Node& node, const Node& document,
                   std::optional<std::uint32_t> next_offset) {
  Column column;
  column.name = node.get("name").name();
  const Node* heading = node.find("heading");
  column.heading = trim(heading != nullptr ? heading->name() : column.name);
  column.place = node.place;
  column.keys = KeyPlaces(node);
  column.sensitive =
      node.flag("sensitive") || std::ranges::contains(draft.secrets, to_lower(column.name));
  column.truncates = node.flag("truncate");
  column.takes_rest = node.flag("rest");
  if (const Node* type = node.find("type")) column.type = read_column_type(*type);
  refuse_unless(column.type == ColumnType::decimal, node, {"scale"}, "decimal columns");
  refuse_unless(column.is_number(), node, {"sign", "decimal_mark", "thousands_mark", "currency"},
                "numbers");
  refuse_unless(type_of(column) == Type::date, node, {"format"}, "date and datetime columns");
  refuse_unless(next_offset.has_value(), node, {"at", "width", "align", "pad"},
                "fixed-width layouts");
  refuse_unless(!next_offset, node, {"rest", "when", "repeat"}, "delimited layouts");

  column.number = read_number_format(node, document, column.type);
  if (column.type == ColumnType::date) column.date.emplace();
  if (const Node* format = node.find("format")) column.date = read_date_format(*format);
  if (next_offset) {
    column.span = read_span(node, *next_offset, draft.mistakes);
    column.padding = read_padding(node, column);
  }
  return column;
}

}  // namespace flatproof::spec
