#include <filesystem>

#include "analyze/draft.hpp"
#include "analyze/orchestrate_settings.hpp"
#include "analyze/outline.hpp"
#include "cli/files.hpp"
#include "engine/load.hpp"

namespace flatproof::cli {
namespace {

std::string draft(const Job& job, const spec::Spec& spec, const ShowOptions& options) {
  if (options.wsdl.empty() && !spec.workday)
    throw Error("--draft needs --wsdl, since the spec names none");
  const spec::Node file =
      options.wsdl.empty() ? spec.workday->get("wsdl") : spec::Node::of_text(options.wsdl);
  const auto service = wsdl::load_service(file, {});
  const std::filesystem::path path = file.path();
  const std::filesystem::path folder = std::filesystem::absolute(job.spec).parent_path();
  return analyze::draft_mapping(
      spec, *service, service->operation_named(spec::Node::of_text(options.operation)),
      path.is_absolute() ? path : std::filesystem::relative(path, folder));
}

std::string shown(const Job& job, const spec::Spec& spec, const ShowOptions& options) {
  if (!options.operation.empty()) return draft(job, spec, options);
  const plan::Plan plan(spec);
  return options.for_orchestrate ? analyze::reader_settings(plan) : analyze::outline(plan);
}

}  // namespace

Exit show(const Job& job, const ShowOptions& options, const Console& console) {
  const spec::Spec spec = engine::load(job.spec);
  Names inputs = spec.files;
  inputs.push_back(options.wsdl);
  const auto file = open_output(job, inputs);
  reports::Output& output = file ? *file : console.out;
  output.write(shown(job, spec, options));
  output.commit();
  return Exit::passed;
}

}  // namespace flatproof::cli
