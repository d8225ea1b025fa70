#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "cli/usage.hpp"

namespace flatproof::cli {
namespace {

/// So that a dash or a quote is copied from the page as it would be typed.
std::string in_roff(const std::string& text) {
  return "\\&" + absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}});
}

std::string section_of(const Usage& command) {
  std::string synopsis = command.name;
  std::string entries;
  for (const Usage::Option& option : command.options) {
    if (option.names.back() == "--help") continue;
    const std::string value = option.value.empty() ? "" : " " + option.value;
    const std::string word = option.names.back() + value + (option.repeats ? "..." : "");
    if (option.is_required) synopsis += " " + word;
    if (!option.is_required && option.is_positional()) synopsis += " [" + word + "]";
    entries += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n",
                           in_roff(fmt::to_string(fmt::join(option.names, ", "))), in_roff(value),
                           in_roff(option.help));
  }
  return fmt::format(".SS {}\n{}.\n{}.PP\n{}\n", in_roff(synopsis), in_roff(command.job), entries,
                     in_roff(command.footer));
}

}  // namespace

std::string man_page(const Usage& program) {
  std::string page = fmt::format(R"(.TH FLATPROOF 1 "" "flatproof {}"
.ad l
.nh
.SH NAME
flatproof \- check delimited and fixed\-width files, their specs and their readers
.SH SYNOPSIS
.B flatproof
COMMAND [OPTION...] [ARGUMENT...]
.SH DESCRIPTION
{}
.PP
{}
.SH COMMANDS
)",
                                 FLATPROOF_VERSION, in_roff(program.job), in_roff(program.footer));
  for (const Usage& command : program.commands) page += section_of(command);
  return page + ".SH SEE ALSO\nThe manual is installed in share/doc/flatproof.\n";
}

}  // namespace flatproof::cli
