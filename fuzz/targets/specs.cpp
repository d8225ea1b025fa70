// Targets whose input is a spec, or goes into one. No path in it reaches the disk.
#include <fmt/core.h>

#include "analyze/lint.hpp"
#include "engine/checker.hpp"
#include "engine/load.hpp"
#include "fuzz/targets/targets.hpp"
#include "infer/infer.hpp"
#include "value/text.hpp"
#include "wsdl/resource.hpp"

namespace flatproof::targets {
namespace {

constexpr const char* kSpec = "spec.toml";

constexpr std::string_view kLayout = R"toml(version = 1
structure = "head item+ tail"
{}
[[table]]
name = "head"
starts_with = "H"
columns = [{{ name = "mark" {} }}, {{ name = "day", type = "date" {} }}]
[[table]]
name = "item"
columns = [{{ name = "a" {} }}, {{ name = "n", type = "decimal" {} }}, {{ name = "d", type = "date" {} }}]
[[table]]
name = "tail"
starts_with = "T"
columns = [{{ name = "mark" {} }}, {{ name = "total", type = "integer", equals = "count(item)" {} }}]
)toml";

/// A spec's start, and a sound file for it.
std::pair<std::string, std::string> example(bool is_fixed) {
  const auto width = [&](int units) { return is_fixed ? fmt::format(", width = {}", units) : ""; };
  return {fmt::format(kLayout, is_fixed ? "format = 'fixed'" : "format = 'delimited'", width(1),
                      width(10), width(4), width(6), width(10), width(1), width(3)),
          is_fixed ? "H2025-01-31\nAb é  1.502024-02-29\n0012-99999          \nT  2\n"
                   : "H,2025-01-31\n\"A,é\",1.50,2024-02-29\n0012,-99999999999999999999,\nT,2\n"};
}

spec::Overlay files(std::string spec, std::string any_other) {
  return [spec = std::move(spec), other = std::move(any_other)](const std::string& path) {
    return path == kSpec ? spec : other;
  };
}

std::string findings_in(const plan::Plan& plan, const std::string& data, std::size_t chunk_size) {
  KeptFindings found;
  std::vector<engine::Input> load;
  while (load.size() < plan.spec.layouts.size()) load.push_back({"data", read::open_memory(data)});
  engine::Checker(plan, found, {.threads = 1, .chunk_size = chunk_size}).check(load);
  std::string all;
  for (const Finding& each : found.all) {
    if (each.severity == Severity::error)
      all += fmt::format("{}: {}: {}\n", each.line, each.code,
                         each.wording.message.text(Reveal::values));
  }
  return all;
}

void lint_and_check(const spec::Overlay& overlay, const std::string& data) {
  try {
    analyze::Remarks remarks;
    analyze::lint(kSpec, remarks, overlay);
    const plan::Plan plan(engine::load(kSpec, {.overlay = overlay}));
    const std::string whole = findings_in(plan, data, read::kChunkSize);
    // Past so many in a batch, rows get no cause.
    if (std::ranges::count(whole, '\n') >= 24) return;
    const std::string in_pieces = findings_in(plan, data, 23);
    require(whole == in_pieces,
            "the findings depend on the chunks:\n" + whole + "but\n" + in_pieces);
  } catch (const Error&) {
    // Harmless: a refusal is an answer.
  }
}

std::optional<infer::Sample> as_sample(const std::string& bytes) {
  if (bytes.empty()) return std::nullopt;
  return {{"sample", bytes.size(), [&bytes](std::uint64_t offset) {
             return read::open_memory(std::string_view(bytes).substr(offset));
           }}};
}

}  // namespace

/// A spec, a file to check, and every other file that the spec names.
void specs(std::string_view input) {
  std::string spec = take_part(input);
  const std::string data = take_part(input);
  lint_and_check(files(std::move(spec), std::string(input)), data);
}

void expressions(std::string_view input) {
  constexpr std::array kPlaces{
      "[[rule]]\ntable = 'item'\ncolumn = 'a'\ncheck = 'ASSERT'\nparameter = ",
      "[[rule]]\ntable = 'tail'\ncolumn = 'total'\ncheck = 'ASSERT'\nparameter = ",
      "[[rule]]\ntable = 'item'\ncolumn = 'd'\ncheck = 'REQUIRED'\nwhen = ",
      "[[derive]]\ntable = 'item'\nname = 'made'\nexpression = "};
  const auto [spec, data] = example(false);
  const char* place = kPlaces[take_choice(input, kPlaces.size())];
  lint_and_check(files(spec + place + toml_string(input), ""), data);
}

/// An expression, and a value that it may refer to.
void orchestrate(std::string_view input) {
  constexpr std::array kKeys{"columns.item.a", "columns.item.n", "rows", "filter", "continue_on"};
  auto [spec, data] = example(take_choice(input, 2) == 0);
  const char* key = kKeys[take_choice(input, kKeys.size())];
  spec += fmt::format("[reader]\n{} = {}\n", key, toml_string(take_part(input)));
  if (!input.empty()) spec += "values.v = " + toml_string(input);
  lint_and_check(files(spec, ""), data);
}

void wsdls(std::string_view input) {
  try {
    const wsdl::Service service(wsdl::parse_xml(input));
    for (const wsdl::Operation& operation : service.operations)
      static_cast<void>(resource_of(service, operation));
  } catch (const Error&) {
    return;
  }
  const auto [spec, data] = example(false);
  lint_and_check(files(spec + R"(
    [workday]
    wsdl = "service.wsdl"
    operation = "Put_Item"
    [[workday.map]]
    table = "item"
    element = "Item_Data"
    fields = [{ to = "Name", column = "a" }, { to = "Part/Amount", column = "n" },
              { to = "Item_Reference", column = "a", id_type = "Item_ID" }, { to = "Day", column = "d" }])",
                       std::string(input)),
                 data);
}

/// A sample, and a sheet. A draft that admits no error must pass its sample.
void samples(std::string_view input) {
  const std::string sample = take_part(input);
  const std::string sheet(input);
  if (sample.empty() && sheet.empty()) return;
  infer::Drafted drafted;
  try {
    drafted = infer::infer(as_sample(sample), as_sample(sheet), 1);
  } catch (const Error& error) {
    return require(error.place().file.empty(),
                   std::string("the draft cannot be loaded: ") + error.what());
  }
  const plan::Plan plan(engine::load(kSpec, {.overlay = files(drafted.layout, "")}));
  if (!sample.empty() &&
      !std::ranges::contains(drafted.findings, Severity::error, &Finding::severity))
    require(findings_in(plan, sample, read::kChunkSize).empty(),
            "the sample fails:\n" + drafted.layout);
}

}  // namespace flatproof::targets
