#include "fuzz/suite.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "checks/spec_codes.hpp"
#include "engine/load.hpp"
#include "fuzz/case_maker.hpp"
#include "fuzz/mutants.hpp"

namespace flatproof::fuzz {
namespace {

namespace fs = std::filesystem;

/// The cases of one spec.
class SpecSuite {
 public:
  SpecSuite(std::vector<Case> cases, const SuiteOptions& options, analyze::Remarks& remarks,
            Tally& tally, bool shares_folder)
      : cases_(std::move(cases)),
        plan_(engine::load(cases_[0].spec)),
        options_(options),
        remarks_(remarks),
        tally_(tally),
        folder_(fs::path(cases_[0].place.file).parent_path()),
        shares_folder_(shares_folder),
        trips_(plan_.rules.size()) {}

  void run() {
    remarks_.heed(plan_.spec);
    // A case that fails says nothing of the rules.
    std::erase_if(cases_, [&](Case& fixture) { return !passes(fixture); });
    for (const plan::Rule& rule : plan_.rules) see_tripped(rule);
    for (const Mutation& mutation :
         options_.mutates ? mutations_of(plan_.spec) : std::vector<Mutation>())
      see_noticed(mutation);
  }

 private:
  bool passes(Case& fixture) {
    ++tally_.cases;
    const Observed observed = observe(plan_, fixture);
    const Names wrong = differences(fixture, observed);
    if (!wrong.empty() && !options_.updates) {
      ++tally_.failed;
      remarks_.add({codes::kCaseFailed, Severity::error, fixture.place,
                    "the case " + listed(wrong, "and"),
                    "if that is meant, --update rewrites it for review"});
      return false;
    }
    if (!wrong.empty()) {
      ++tally_.updated;
      options_.write(updated(fixture, observed));
      fixture = *read_case(fixture.place.file);
    }
    note_trips(observed);
    return true;
  }

  void note_trips(const Observed& observed) {
    for (std::size_t id = 0; id < trips_.size(); ++id) trips_[id] += observed.by_rule[id];
  }

  CaseMaker& maker() { return maker_ ? *maker_ : maker_.emplace(plan_, spec_path_); }

  bool keep(std::optional<Case> made, Names words, const std::string& about) {
    if (!made) return false;
    if (shares_folder_) words.insert(words.begin(), fs::path(spec_path_).stem());
    for (const FileToWrite& file : case_files(fresh_path(folder_, words), about, *made, false))
      options_.write(file);
    note_trips(observe(plan_, *made));
    cases_.push_back(std::move(*made));
    ++tally_.written;
    return true;
  }

  void see_tripped(const plan::Rule& rule) {
    const spec::Rule& source = *rule.source;
    // A rule that variants share needs one case, and one that arithmetic or a WSDL implies is
    // nobody's to test.
    for (std::size_t id = 0; id < trips_.size(); ++id) {
      const plan::Rule& other = plan_.rules[id];
      if (trips_[id] > 0 && other.label == rule.label && other.code == rule.code &&
          other.source->place.line == source.place.line &&
          other.source->place.file == source.place.file)
        return;
    }
    if (spec::is_builtin(source.place.file) || source.check.place.line == 0 ||
        source.is_from_mapping())
      return;
    const std::string what =
        fmt::format("{}{}", rule.code->name, rule.label.empty() ? "" : " on `" + rule.label + "`");
    const std::string& table = plan_.spec.table(source.table).name;
    if (options_.writes_missing &&
        keep(maker().tripping(rule),
             {rule.label.empty() ? table : rule.label, std::string(rule.code->name)},
             "Trips " + what + "."))
      return;
    remarks_.add({codes::kUntrippedRule, Severity::warning, source.place, "no case trips " + what,
                  help(), table, rule.label, source.id});
  }

  void see_noticed(const Mutation& mutation) {
    spec::Spec weaker = plan_.spec;
    mutation.apply(weaker);
    std::vector<Error> mistakes;
    const plan::Plan mutant(std::move(weaker), spec::Mistakes(mistakes));
    if (!mistakes.empty()) return;
    bool is_noticed = std::ranges::any_of(cases_, [&](const Case& fixture) {
      return !differences(fixture, observe(mutant, fixture)).empty();
    });
    const analyze::Changes changes = analyze::diff(plan_, mutant);
    if (changes.empty()) return;
    if (!is_noticed && options_.writes_missing)
      is_noticed = keep(maker().telling_apart(mutant, changes),
                        {mutation.column.empty() ? mutation.table : mutation.column, "edge"},
                        "Fails if " + mutation.change + ".");
    const std::size_t remarked = remarks_.all().size();
    if (!is_noticed) {
      const auto& witness = changes[0].now_accepted;
      const std::string hint = witness && witness->others.empty() && !witness->value.empty()
                                   ? fmt::format("a case with `{}` would; ",
                                                 Datum(witness->value, false).brief(Reveal::values))
                                   : "";
      remarks_.add({codes::kSurvivingMutant, Severity::warning, mutation.place,
                    "no case notices if " + mutation.change, hint + help(), mutation.table,
                    mutation.column, mutation.rule});
    }
    tally_.noticed += is_noticed ? 1 : 0;
    tally_.mutants += is_noticed || remarks_.all().size() > remarked ? 1 : 0;
  }

  [[nodiscard]] std::string help() const {
    return options_.writes_missing ? "no such case could be made up; write one by hand, or give a "
                                     "reason in an [[allow]]"
                                   : "--write-missing tries to write one";
  }

  std::vector<Case> cases_;
  std::string spec_path_ = cases_[0].spec;
  plan::Plan plan_;
  const SuiteOptions& options_;
  analyze::Remarks& remarks_;
  Tally& tally_;
  std::string folder_;
  bool shares_folder_;                // with the cases of another spec
  std::vector<std::uint64_t> trips_;  // by rule
  std::optional<CaseMaker> maker_;
};

}  // namespace

std::vector<Case> find_cases(const std::string& path) {
  std::error_code error;
  Names files;
  if (!fs::is_directory(path, error)) files.push_back(path);
  for (const auto& entry : fs::recursive_directory_iterator(
           path, fs::directory_options::skip_permission_denied, error)) {
    if (entry.path().extension() == ".toml" && entry.is_regular_file())
      files.push_back(entry.path().lexically_normal());
  }
  if (!fs::exists(path, error)) throw Error(fmt::format("there is no folder {}", path));
  std::ranges::sort(files);
  std::vector<Case> cases;
  for (const std::string& file : files) {
    if (auto fixture = read_case(file)) cases.push_back(std::move(*fixture));
  }
  if (cases.empty())
    throw Error(fmt::format("there are no fixture cases in {}", path),
                "a case is a TOML file with `version`, `spec`, `input` or `file`, and `expect`");
  return cases;
}

Tally run_suite(const std::vector<Case>& cases, const SuiteOptions& options,
                analyze::Remarks& remarks) {
  std::map<fs::path, std::vector<Case>> by_spec;
  for (const Case& fixture : cases)
    by_spec[spec::is_builtin(fixture.spec) ? fs::path(fixture.spec)
                                           : fs::weakly_canonical(fixture.spec)]
        .push_back(fixture);
  Tally tally;
  for (auto& [spec, own] : by_spec) {
    const auto folder_of = [](const Case& each) { return fs::path(each.place.file).parent_path(); };
    const fs::path folder = folder_of(own[0]);
    const bool shares_folder =
        std::ranges::count(cases, folder, folder_of) > std::ranges::count(own, folder, folder_of);
    SpecSuite(std::move(own), options, remarks, tally, shares_folder).run();
  }
  return tally;
}

}  // namespace flatproof::fuzz
