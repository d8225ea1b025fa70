#include "generate/looks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "logic/spellings.hpp"
#include "pattern/ranges.hpp"
#include "read/encoding.hpp"
#include "value/text.hpp"

namespace flatproof::generate {
namespace {

using spec::Expression;

constexpr std::string_view kGiven =
    "Ada|Amir|Ben|Carla|Dev|Elena|Grace|Hugo|Ines|Jon|Kenji|Lena|Maya|Noor|Omar|Priya|Rosa|Sam|"
    "Tariq|Wei";
constexpr std::string_view kFamily =
    "Adams|Baker|Chen|Diaz|Evans|Fischer|Gupta|Haddad|Ito|Jones|Khan|Lopez|Moreau|Novak|Okafor|"
    "Park|Rossi|Silva|Tanaka|Weber";
constexpr std::string_view kPhrase =
    "(Office|Travel|Freight|Payroll|Rent|Service|Training|Utility)( "
    "(fee|costs|refund|invoice|accrual))?";

struct Look {
  std::string_view hints;  // words of a column's name
  std::string pattern;
};

/// The first whose hint is in the name wins.
const std::vector<Look>& looks_by_name() {
  static const std::vector<Look> looks{
      {"email mail",
       fmt::format(R"(({})\.({})([1-9]\d*)?@example\.com)", to_lower(kGiven), to_lower(kFamily))},
      {"first firstname given middle", std::string(kGiven)},
      {"last lastname family surname", std::string(kFamily)},
      {"name contact remitter", fmt::format("({}) ({})", kGiven, kFamily)},
      {"id key number code account ref center centre", R"([A-Z]\d{5,}|[1-9]\d{5,})"},
      {"company employer bank vendor supplier", fmt::format("({}) (Ltd|Inc|Group)", kFamily)},
      {"city", "Austin|Berlin|Dublin|Lyon|Osaka|Perth|Toronto"},
      {"address street", R"([1-9]\d? (High|Main|Mill|Oak|Park) (Street|Road))"},
      {"currency", "USD|EUR|GBP|CAD|JPY|AUD"},
      {"country", "US|CA|GB|DE|FR|JP"},
      {"state", "CA|IL|NY|TX|WA"},
      {"phone fax", R"(20255501\d\d)"},
      {"zip postal", R"(\d{5})"},
      {"year", "202[4-6]"},
  };
  return looks;
}

Names number_looks(const spec::Column& column) {
  const std::string zeros = column.padding == spec::Padding::none ? "0*" : "";
  const NumberFormat& format = column.number;
  const int places = format.implied_places;
  const std::string usual =
      !format.whole ? fmt::format(R"([1-9]\d{{1,3}}[{}]\d\d)", format.decimal_mark)
                    : fmt::format(R"([1-9]\d{{{},{}}})", places > 0 ? places + 1 : 0, places + 2);
  if (has_word(column.name, "year")) return {"202[4-6]", zeros + usual, R"(\d+)"};
  if (format.whole && places == 0 && has_word(column.name, "routing rdfi odfi id number account"))
    return {R"([1-9]\d{5,})", R"(\d+)"};
  return {zeros + usual, zeros + R"([1-9]\d*)",
          fmt::format(R"(\d+([{}]\d\d?)?)", format.decimal_mark)};
}

Names text_looks(const spec::Column& column) {
  if (column.type == spec::ColumnType::boolean) return {"true|false"};
  Names looks;
  for (const Look& look : looks_by_name()) {
    if (!looks.empty() || !has_word(column.name, look.hints)) continue;
    looks = {look.pattern};
    if (!look.pattern.contains('\\')) looks.push_back(to_upper(look.pattern));
  }
  // Rules can make a date or a number of a column that the layout calls text.
  looks.insert(looks.end(), {std::string(kPhrase), to_upper(kPhrase), R"([1-9]\d{1,3}\.\d\d)",
                             R"(202[4-6]-..-..(T..:..:..)?|..\D..\D202[4-6])", R"([A-Z]\d{2,5})",
                             R"([1-9]\d*)"});
  return looks;
}

}  // namespace

std::vector<std::function<logic::Claim()>> plausible_looks(logic::Meaning& row, spec::ColumnId id) {
  const spec::Column& column = row.column_of({row.table(), id});
  std::vector<std::function<logic::Claim()>> looks;
  if (column.date) {
    looks.emplace_back([&row, &column, id] {
      const bool is_birth = has_word(column.name, "birth dob");
      const auto bound = [&](unsigned outcomes, const char* date) {
        return date_compares(row.claims(), row.variable(id), *column.date, outcomes,
                             *DateFormat().parse(date));
      };
      return row.claims().all({bound(Expression::kGreater, is_birth ? "1969-12-31" : "2023-12-31"),
                               bound(Expression::kLess, is_birth ? "2003-01-01" : "2027-01-01")});
    });
    return looks;
  }
  for (std::string& pattern : column.is_number() ? number_looks(column) : text_looks(column))
    looks.emplace_back([&row, id, source = std::move(pattern)] { return row.matches(id, source); });
  return looks;
}

Names edge_looks(const spec::Framing& framing) {
  Names specials{",", "|", "\"", "\\", "\n", "\t", "  ", "'"};
  if (!framing.separator.empty()) specials.insert(specials.end(), 2, framing.separator);
  if (framing.quote) specials.emplace_back(1, *framing.quote);
  if (framing.escape) specials.emplace_back(1, *framing.escape);
  const bool can_measure = framing.units == spec::Units::characters || framing.encoding == "utf-8";
  for (const char* wide : {"é", "ü", "漢", "😀"}) {
    if (can_measure && read::can_encode(wide, framing.encoding)) specials.emplace_back(wide);
  }
  Names looks{R"(\w*\\)", R"("\w*"?)", R"( \w+)", R"(\w+ )", R"(-.*|.*[-}J-R])",
              "[0.,]+",   "0.+",       "9+",      ".*29.*",  "(?s).*"};
  for (const std::string& special : specials)
    looks.push_back(R"(\w+)" + pattern::quoted(special) + R"(\w+)");
  return looks;
}

bool is_filler(const spec::Column& column) {
  return has_word(column.name, "reserved filler unused blank");
}

std::vector<std::u32string> palettes(const spec::Framing& framing) {
  std::u32string wide;
  for (const char32_t character : std::u32string_view(U"éüñßøЖ漢😀")) {
    std::string text;
    append_character(text, character);
    if (read::can_encode(text, framing.encoding)) wide += character;
  }
  return {U"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", U"abcdefghijklmnopqrstuvwxyz", U" -._/",
          U"!\"#$%&'()*+,:;<=>?@[\\]^`{|}~", wide};
}

}  // namespace flatproof::generate
