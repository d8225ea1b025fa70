#include "generate/generate.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "checks/registry.hpp"
#include "cli/files.hpp"
#include "cli/job.hpp"
#include "engine/load.hpp"
#include "generate/faults.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

/// A file with a fault, or one of several, is held in memory as rows.
constexpr std::uint64_t kMostRowsHeld = 1'000'000;

/// Passes on what is read through it.
class Tee : public read::Source {
 public:
  Tee(std::unique_ptr<read::Source> source, reports::Output& output)
      : source_(std::move(source)), output_(output) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = source_->read(buffer);
    output_.write({buffer.data(), size});
    return size;
  }

 private:
  std::unique_ptr<read::Source> source_;
  reports::Output& output_;
};

/// All that is generated is checked too, and must give nothing.
Error unsound_output(const Finding& finding) {
  return {finding.spec,
          fmt::format("found no way to make a file that passes: line {} gives {}", finding.line,
                      finding.code),
          finding.wording.message.text(Reveal::values)};
}

Names with_fault(generate::Workshop& workshop, const GenerateOptions& options, Random& random,
                 const Console& console) {
  const Code& code = checks::code_named(options.fault);
  std::optional<generate::Planted> planted = plant(workshop, options.rows, code, random);
  if (!planted) {
    throw Error(fmt::format("found no way to plant just one {} in {}", code.name,
                            counted(options.rows, "row")),
                "the spec may have nothing that gives it, or nothing that gives it alone; "
                "`flatproof show` lists its rules");
  }
  const Finding& finding = planted->finding;
  const std::string file =
      planted->files.size() > 1 ? options.outputs[std::stoul(finding.file) - 1] + ", " : "";
  console.err.write(
      printable(fmt::format("planted {} on {}line {}{}: {}", code.name, file, finding.line,
                            finding.column.empty() ? "" : ", in " + finding.column,
                            finding.wording.message.text(Reveal::values))) +
      "\n");
  return std::move(planted->files);
}

}  // namespace

Exit generate(Job job, const GenerateOptions& options, const Console& console) {
  const plan::Plan plan(engine::load(job.spec));
  const std::size_t count = plan.layouts.size();
  if (options.outputs.size() > count || (count > 1 && options.outputs.size() < count))
    throw Error(
        fmt::format("this spec has {}, and needs --output once for each", counted(count, "file")));
  const bool streams = count == 1 && options.fault.empty();
  if (!streams && options.rows > kMostRowsHeld)
    throw Error(fmt::format("with --fault, or with files of child rows, --rows can be at most {}",
                            with_commas(kMostRowsHeld)));
  std::vector<std::unique_ptr<reports::Output>> files(count);
  for (std::size_t i = 0; i < options.outputs.size(); ++i) {
    job.output = options.outputs[i];
    files[i] = open_output(job, plan.spec.files);
    job.files.push_back(job.output);
  }
  const auto output = [&](std::size_t index) -> reports::Output& {
    return files[index] ? *files[index] : console.out;
  };

  generate::Workshop workshop(
      plan, options.at_edges ? generate::Mode::edge : generate::Mode::plausible, options.rows);
  Random random(options.seed);
  Names held;
  if (!streams)
    held = options.fault.empty()
               ? compose::bytes_of(plan, generate_load(workshop, options.rows, random))
               : with_fault(workshop, options, random, console);
  std::vector<engine::Input> load;
  for (std::size_t i = 0; i < count; ++i) {
    if (!options.fault.empty()) output(i).write(held[i]);
    load.push_back({"the generated file",
                    std::make_unique<Tee>(streams ? generate_stream(workshop, options.rows, random)
                                                  : read::open_memory(held[i]),
                                          output(i))});
  }
  Objection objection(Severity::warning, unsound_output);
  if (options.fault.empty()) engine::Checker(plan, objection, {.threads = job.threads}).check(load);
  for (std::size_t i = 0; i < count; ++i) output(i).commit();
  return Exit::passed;
}

}  // namespace flatproof::cli
