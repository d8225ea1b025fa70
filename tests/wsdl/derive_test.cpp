// The derived rules, held to libxml2's reading of the same schema.
#include <fmt/format.h>

#include "analyze/draft.hpp"
#include "deliver/request.hpp"
#include "generate/generate.hpp"
#include "logic/solver.hpp"
#include "logic/spellings.hpp"
#include "tests/support/property.hpp"
#include "tests/support/workday.hpp"

namespace flatproof::tests {
namespace {

using wsdl::Element;

/// Gives every required value, and some of the others, a text column of its own.
class RandomMapping {
 public:
  RandomMapping(const wsdl::Operation& operation, std::uint64_t seed) : random_(seed) {
    add_children(operation.request, "", 0);
  }

  [[nodiscard]] std::string spec(const std::string& wsdl, const std::string& operation) const {
    return fmt::format(
        "format = 'delimited'\nrecord = {{ key = 'key' }}\ntable = [{{ name = 'row', columns = "
        "[{}] }}]\n"
        "[workday]\nwsdl = '{}'\noperation = '{}'\nmap = [{{ fields = [\n{}] }}]\n",
        columns_, wsdl, operation, fields_);
  }

 private:
  void add_value(const Element& element, const std::string& path) {
    const std::string column = fmt::format("c{}", ++count_);
    const Names& types = element.type->id_types();
    columns_ += fmt::format(", '{}'", column);
    std::string source = fmt::format("column = '{}'", column);
    if (!types.empty() && element.most == Element::kUnbounded && random_.one_in(3)) {
      source = fmt::format("references = '{}'", column);
    } else if (element.type->is_reference()) {
      source += fmt::format(", id_type = '{}'",
                            types.empty() ? "Any" : types[random_.below(types.size())]);
    }
    fields_ += fmt::format("{{ to = '{}', {} }},\n", path, source);
  }

  void add_children(const Element& group, const std::string& prefix, int depth) {
    const int before = count_;
    std::set<std::uint32_t> chosen;
    for (const Element& element : group.type->children) {
      const bool is_needed =
          element.is_required && (element.choice == 0 || chosen.insert(element.choice).second);
      const bool is_last_chance = count_ == before && &element == &group.type->children.back();
      if (element.name == "version" ||
          !(is_needed || is_last_chance || (count_ < 25 && depth < 5 && random_.one_in(depth + 1))))
        continue;
      if (element.type->is_group()) {
        add_children(element, prefix + element.name + "/", depth + 1);
      } else {
        add_value(element, prefix + (element.is_attribute ? "@" : "") + element.name);
      }
    }
    if (count_ == before && depth > 0)
      fields_ += fmt::format("] }}, {{ element = '{}', fields = [] }}, {{ fields = [\n", prefix);
  }

  Random random_;
  int count_ = 0;
  std::string columns_ = "'key'";
  std::string fields_;
};

const Names& awkward_values() {
  static const Names values{"",
                            "",
                            "",
                            "",
                            " ",
                            "x",
                            "0",
                            "-1",
                            "+1.50",
                            ".5",
                            "1.1234567",
                            "1.1000000000",
                            "0.0000001",
                            "12345678901234567890.123456",
                            "123456789012345678901234567",
                            "999",
                            "1000",
                            "1e3",
                            "TRUE",
                            "yes",
                            "2024-02-29",
                            "2025-02-29",
                            "0000-01-01",
                            "9999-12-31",
                            "2025-01-31T09:30",
                            "2025-01-31T23:30:00.5+0530",
                            "0001-01-01T00:00+01:00",
                            "09:30:00",
                            "24:00:01",
                            "QQ==",
                            "QR==",
                            "a\x01z",
                            "\uFFFF",
                            "<a b='c'>&amp;]]>",
                            "line\r\nbreak",
                            "WID=1",
                            "wid=1; WID=2",
                            "WID=",
                            "Nope=1",
                            "[]",
                            "Dry",
                            "USD",
                            std::string(80, 'x'),
                            std::string(81, 'x'),
                            std::string(300, 'x')};
  return values;
}

/// The schema's complaints about the ready records of a file; `ready` counts those.
std::string complaints_about(const plan::Plan& plan, const mock::Validator& validator,
                             const std::string& file, int& ready) {
  deliver::Staging staging(plan);
  engine::Verdicts verdicts;
  const deliver::Staging::Load load = staging.stage([&] {
    NoFindings ignored;
    std::array<engine::Input, 1> inputs{{{"data", read::open_memory(file)}}};
    verdicts = engine::Checker(plan, ignored, {.threads = 1, .observer = &staging}).check(inputs);
  });
  std::string all;
  for (auto cursor = staging.read(load); const auto record = cursor.next();) {
    if (verdicts.waits(record->number)) continue;
    ++ready;
    std::string body;
    append_xml(body, deliver::Request(*plan.mapping, *record)
                         .to_send({}, plan.mapping->can_read_back() ? "ID" : ""));
    const wsdl::XmlDocument request(deliver::envelope(body, plan.mapping->service->xml_space));
    for (const auto& complaint : validator.validate(request, plan.mapping->operation->request))
      all += fmt::format("{} at {} in {}\n", complaint.message, complaint.xpath, body);
  }
  return all;
}

struct Tally {
  int operations = 0;
  int ready = 0;
  int tried = 0;
};

void check_operations(const std::string& path, int mappings, int runs, Tally& tally) {
  const std::string text = wsdl::read_wsdl(path);
  const wsdl::XmlDocument document(text);
  const wsdl::Service service(document.tree);
  const mock::Validator validator(document);
  for (const wsdl::Operation& operation : service.operations) {
    if (!operation.name.starts_with("Submit_") && !operation.name.starts_with("Put_") &&
        !operation.is_import())
      continue;
    if (fewer_if_sanitized(20) < 20 && mappings == 1 && ++tally.operations % 10 != 0) continue;
    for (int seed = 0; seed < mappings; ++seed) {
      const std::string toml = RandomMapping(operation, seed).spec(path, operation.name);
      INFO(operation.name << ", seed " << seed);
      const plan::Plan plan = plan_of(toml);
      REQUIRE(plan.mapping->gaps.empty());
      const std::string draft = analyze::draft_mapping(plan.spec, service, operation, path);
      CHECK_NOTHROW(spec::parse_toml(draft, "draft"));

      generate::Workshop workshop(plan, generate::Mode::edge, 8);
      Random random(seed);
      const compose::Load sound = generate_load(workshop, 8, random);
      int ready = 0;
      CHECK(complaints_about(plan, validator, compose::bytes_of(plan, sound)[0], ready).empty());
      INFO(check(plan, compose::bytes_of(plan, sound)).everything());
      CHECK(ready == 8);
      const int columns = static_cast<int>(sound[0][0].fields.size());
      holds(runs, [&] {
        compose::Load load = sound;
        for (write::Row& row : load[0]) {
          for (int changes = *between(1, 2); changes > 0; --changes)
            row.fields[*between(0, columns - 1)] = *rc::gen::elementOf(awkward_values());
        }
        tally.tried += 8;
        RC_ASSERT(
            complaints_about(plan, validator, compose::bytes_of(plan, load)[0], tally.ready) == "");
      });
    }
  }
}

TEST_CASE("no record that passes the derived rules is refused by the example's schema") {
  Tally tally;
  check_operations(example_wsdl(), fewer_if_sanitized(40), 20, tally);
  CHECK(tally.ready > tally.tried / 20);
  CHECK(tally.ready < tally.tried * 9 / 10);
}

void check_real(const char* file) {
  const auto folder = shared("workday/wsdl");
  if (!folder) return;
  Tally tally;
  check_operations(*folder / file, 1, 20, tally);
  CHECK(tally.ready >= tally.tried / 20);
}

TEST_CASE("the derived rules suffice for every write of Financial_Management") {
  check_real("Financial_Management_v30.0.wsdl.gz");
}
TEST_CASE("the derived rules suffice for every write of Human_Resources") {
  check_real("Human_Resources_v33.1.wsdl.gz");
}
TEST_CASE("the derived rules suffice for every write of Payroll") {
  check_real("Payroll_v44.1.wsdl.gz");
}
TEST_CASE("the derived rules suffice for every write of Integrations") {
  check_real("Integrations_v33.1.wsdl");
}

TEST_CASE("the language of numbers that fit is that of the test") {
  logic::Claims claims;
  const logic::Variable variable = claims.variable("x", claims.languages.matching(".*"));
  holds(fewer_if_sanitized(20000), [&] {
    const int implied = *between(0, 3);
    const NumberFormat format{.whole = implied > 0,
                              .implied_places = implied,
                              .sign = *rc::gen::element(Sign::leading, Sign::any)};
    const spec::Target target{.digits = to_u32(*between(1, 4)), .places = to_u32(*between(0, 3))};
    const std::string text = *text_of({"0", "0", "0", "1", "7", ".", "-", "{", "J"}, 0.07);
    const Decimal number = parse_number(text, format);
    if (!number.exact()) return;
    const logic::Claim fits = number_fits(claims, variable, format, target.digits, target.places);
    const auto known = [&](logic::Variable) { return std::optional<std::string_view>(text); };
    RC_ASSERT(solve(claims, {fits}, {known}).is_impossible() != target.holds(number));
  });
}

TEST_CASE("text is the same after it has been written as XML and read") {
  holds(fewer_if_sanitized(2000), [] {
    const std::string text = *text_of(
        {"a", " ", "&", "&#38;", "&amp;", "<", "]]>", "\"", "'", "\t", "\r", "\n", "é", "😀"}, 0.1);
    wsdl::Xml element{"e", text};
    element.add_attribute("a", text);
    std::string written;
    append_xml(written, element);
    const wsdl::Xml read = wsdl::parse_xml(deliver::envelope(written, "urn:x"));
    RC_ASSERT(read.text_at("Body/e") == text);
    RC_ASSERT(read.text_at("Body/e/a") == text);
  });
}

TEST_CASE("a file that is no sound WSDL is refused at the key that names it") {
  const Sandbox sandbox;
  const std::string wsdl = read_file(example_wsdl());
  write_file("plain", wsdl);
  REQUIRE(shell("gzip -c plain >packed; head -c 900 packed >cut; head -c 70000000 /dev/zero | gzip "
                "-1 >bomb")
              .status == 0);
  write_file("entity", "<!DOCTYPE a [<!ENTITY x SYSTEM 'plain'>]><a>&x;</a>");
  write_file("page", "<html/>");
  write_file("half", wsdl.substr(0, wsdl.size() / 2));
  write_file("empty", "");
  const auto load = [](const char* file) {
    return wsdl::load_service(spec::Node::of_text(file), {})->operations.size();
  };
  CHECK(load("packed") == load("plain"));
  for (const auto& [file, words] : {std::pair("cut", "cut off"),
                                    {"bomb", "over 64 MiB"},
                                    {"entity", "DOCTYPE"},
                                    {"page", "no WSDL"},
                                    {"half", "not XML"},
                                    {"empty", "not XML"},
                                    {"missing", "No such file"}})
    CHECK_THROWS_WITH(load(file), Catch::Contains(words));
}

}  // namespace
}  // namespace flatproof::tests
