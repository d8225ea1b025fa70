// `generate` writes a file for a random layout, and `infer` must find that layout again.
#include <set>

#include <fmt/core.h>

#include "engine/load.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"
#include "value/random.hpp"

namespace flatproof::tests {
namespace {

std::string random_column(Random& random, std::size_t number) {
  const auto width = [&](int least, int most) {
    return fmt::format("width = {}", random.between(least, most));
  };
  const std::size_t digits = random.between(4, 8);
  const std::vector<std::pair<const char*, std::string>> kinds{
      {"last_name", width(15, 30)},
      {"description", width(20, 40)},
      {"worker",
       fmt::format("width = {}, pattern = 'W[0-9]{{{}}}'", digits + random.between(1, 3), digits)},
      {"date", "width = 8, type = 'date', format = 'YYYYMMDD'"},
      {"date", "width = 10, type = 'date', format = 'MM/DD/YYYY'"},
      {"code", width(3, 5) + ", one_of = ['REG', 'OVT', 'BON', 'PTO']"},
      {"plan", "width = 4, one_of = ['401K', '403B', 'DENT', 'VISN', 'MED1']"},
      {"flag", "width = 1, one_of = ['Y', 'N']"},
      {"ssn", "width = 11, pattern = '[0-9]{3}-[0-9]{2}-[0-9]{4}'"},
      {"amount", width(9, 12) + ", type = 'decimal', scale = 2, pad = '0'"},
      {"rate", width(9, 12) + ", type = 'decimal', align = 'right'"},
      {"hours", width(5, 7) + ", type = 'integer', align = 'right'"}};
  const auto& [name, keys] = random.pick(kinds);
  return fmt::format("{{ name = '{}_{}', {}, required = true }}", name, number, keys);
}

/// Its second table is the detail.
std::string random_layout(Random& random) {
  const std::vector<Names> all_markers{
      {"H", "D", "T"}, {"1", "6", "9"}, {"01", "02", "99"}, {"HDR", "DTL", "TRL"}};
  const Names& markers = random.pick(all_markers);
  const auto table = [&](const char* name, const std::string& marker, const Names& columns) {
    std::string text = fmt::format(
        "[[table]]\nname = '{}'\nstarts_with = '{}'\ncolumns = [{{ name = 'mark', width = {} }}",
        name, marker, marker.size());
    for (const std::string& column : columns) text += ", " + column;
    return text + "]\n";
  };
  const std::string money = "type = 'decimal', scale = 2, pad = '0'";
  Names details{fmt::format("{{ name = 'amount', width = {}, {} }}", random.between(8, 11), money)};
  for (std::size_t count = random.between(4, 10); details.size() < count;)
    details.push_back(random_column(random, details.size()));
  random.shuffle(details);
  Names totals{
      fmt::format(
          "{{ name = 'count', width = {}, type = 'integer', pad = '0', equals = 'count(detail)' }}",
          random.between(5, 9)),
      fmt::format("{{ name = 'total', width = {}, {}, equals = 'sum(detail.amount)' }}",
                  random.between(13, 16), money)};
  random.shuffle(totals);
  return "version = 1\nformat = 'fixed'\nstructure = 'header detail+ trailer'\n" +
         table("header", markers[0],
               {"{ name = 'date', width = 8, type = 'date', format = 'YYYYMMDD' }"}) +
         table("detail", markers[1], details) + table("trailer", markers[2], totals);
}

using Places = std::set<std::uint32_t>;

/// Where the detail's columns start; and where the totals end, since their zeros may be anyone's.
std::pair<Places, Places> places_in(const std::string& path) {
  const spec::Spec spec = engine::load(path);
  std::pair<Places, Places> places;
  for (const spec::Column& column :
       spec.tables[std::min<std::size_t>(1, spec.tables.size() - 1)].columns) {
    if (column.span.offset > 0) places.first.insert(column.span.offset);
  }
  for (const std::string& line : split(read_file(path), '\n')) {
    for (const spec::Column& column : spec.tables.back().columns) {
      const bool is_total =
          line.contains("equals") && line.contains("name = " + toml_string(column.name));
      if (is_total) places.second.insert(column.span.end());
    }
  }
  return places;
}

struct Score {
  double wanted = 0;
  double given = 0;
  double right = 0;

  void add(const Places& truth, const Places& found) {
    wanted += static_cast<double>(truth.size());
    given += static_cast<double>(found.size());
    for (const std::uint32_t place : found) right += truth.contains(place) ? 1 : 0;
  }
};

TEST_CASE("infer finds the boundaries and the totals of random layouts") {
  const Sandbox sandbox;
  Random random(1);
  Score boundaries;
  Score totals;
  for (int seed = 1; seed <= std::max(fewer_if_sanitized(200), 30); ++seed) {
    write_file("truth.toml", random_layout(random));
    INFO(read_file("truth.toml"));
    REQUIRE(run({"generate", "truth.toml", "--seed", std::to_string(seed), "--rows",
                 std::to_string(random.between(20, 300)), "-o", "sample"})
                .err.empty());
    REQUIRE(run({"infer", "sample", "-o", "draft.toml"}).status == 0);
    CHECK(run({"check", "draft.toml", "sample"}).status == 0);
    CHECK(run({"lint", "draft.toml", "--fail-on", "warning"}).status == 0);

    const auto [found_starts, found_totals] = places_in("draft.toml");
    boundaries.add(places_in("truth.toml").first, found_starts);
    const spec::Spec truth = engine::load("truth.toml");
    const auto& figures = truth.tables.back().columns;
    totals.add({figures[1].span.end(), figures[2].span.end()}, found_totals);
  }
  for (const auto& [score, least] : {std::pair(boundaries, 0.9), std::pair(totals, 0.95)}) {
    INFO(score.right << " right of " << score.given << " given and " << score.wanted << " wanted");
    CHECK(score.right / score.wanted >= least);
    CHECK(score.right / score.given >= least);
  }
}

}  // namespace
}  // namespace flatproof::tests
