#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "checks/registry.hpp"
#include "cli/usage.hpp"

namespace flatproof::cli {
namespace {

std::string all_codes() { return fmt::to_string(fmt::join(checks::code_names(), " ")); }

/// The words that a value can be. Where none fits, Bash offers the names of files.
std::string words_for(const std::string& value) {
  if (value == "CODE") return all_codes();
  if (!value.contains('|')) return "";
  return absl::StrReplaceAll(value, {{"|LAYOUT", ""}, {"|", " "}});
}

std::string options_of(const Usage& command) {
  Names names;
  for (const Usage::Option& option : command.options) {
    if (!option.is_positional()) names.push_back(option.names.back());
  }
  return fmt::to_string(fmt::join(names, " "));
}

std::string arm(const std::string& pattern, const std::string& words) {
  return fmt::format("    {}) words='{}' ;;\n", pattern, words);
}

std::string arms_of(const Usage& command) {
  std::string of_values;
  std::string of_positionals;
  for (const Usage::Option& option : command.options) {
    const std::string& name = option.names.back();
    const std::string words = words_for(option.value.empty() ? name : option.value);
    if (words.empty()) continue;
    if (option.is_positional()) {
      of_positionals = arm(command.name + ":*", words);
    } else {
      of_values += arm(fmt::format("{}:{}:*", command.name, name), words);
    }
  }
  return of_values + arm(command.name + ":*:-*", options_of(command)) + of_positionals;
}

}  // namespace

std::string bash_completion(const Usage& program) {
  Names names;
  std::string arms;
  for (const Usage& command : program.commands) {
    names.push_back(command.name);
    arms += arms_of(command);
  }
  return fmt::format(R"(_flatproof() {{
  local command='' words=''
  ((COMP_CWORD == 1)) || command=${{COMP_WORDS[1]}}
  case $command:$3:$2 in
{}{}{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _flatproof flatproof
)",
                     arm(":*:-*", options_of(program)),
                     arm(":*", fmt::to_string(fmt::join(names, " "))), arms);
}

}  // namespace flatproof::cli
