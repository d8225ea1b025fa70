#include <algorithm>

#include <fmt/core.h>

#include "checks/registry.hpp"
#include "cli/commands.hpp"

namespace flatproof::cli {
namespace {

std::string wrapped(std::string_view text) {
  constexpr std::size_t kWidth = 80;
  std::string lines;
  while (text.size() > kWidth) {
    const std::size_t end = text.rfind(' ', kWidth);
    lines.append(text.substr(0, end)).append("\n");
    text.remove_prefix(end + 1);
  }
  return lines.append(text).append("\n");
}

std::string example_rule(const checks::Check& check) {
  std::string rule =
      fmt::format("\n    [[rule]]\n    table = \"...\"\n    column = \"...\"\n    check = \"{}\"\n",
                  check.code.name);
  if (!check.parameter.empty()) rule += fmt::format("    parameter = {}\n", check.parameter);
  return rule;
}

}  // namespace

Exit explain(const std::string& code, const Console& console) {
  const auto codes = checks::all_codes();
  if (code.empty()) {
    for (const Code* each : codes)
      console.out.write(fmt::format("{:<26}{}\n", each->name, each->summary));
    return Exit::passed;
  }

  const auto found = std::ranges::find(codes, to_upper(code), &Code::name);
  if (found == codes.end()) {
    const Names names = checks::code_names();
    throw Error(fmt::format("unknown code `{}`", code), nearest(code, names).empty()
                                                            ? "`flatproof explain` lists them all"
                                                            : suggestion(code, names));
  }
  console.out.write(fmt::format("{}: {}\n\n{}", (*found)->name, (*found)->summary,
                                wrapped((*found)->explanation)));
  for (const checks::Check* check : checks::all_checks()) {
    if (&check->code == *found && !check->is_implied) console.out.write(example_rule(*check));
  }
  return Exit::passed;
}

}  // namespace flatproof::cli
