// The only file that knows CLI11, which is slow to compile.
#include "cli/run.hpp"
#include "cli/job.hpp"

#include <algorithm>
#include <functional>

#include <CLI/CLI.hpp>

#include "reports/diagnostic.hpp"
#include "value/phrase.hpp"

namespace flatproof::cli {
namespace {

void add_job_options(CLI::App& command, Job& job) {
  command.add_option("SPEC", job.spec, "A layout, a rule set, or the name of a built-in layout")
      ->required()
      ->type_name("");
  command.add_option("FILE", job.files, "The data; - is standard input")->required()->type_name("");
  command.add_option("-o,--output", job.output, "Write here in place of standard output")
      ->type_name("FILE");
  command
      .add_option("--fail-on", job.fail_on,
                  "The least severity that gives exit status 1 (default: error)")
      ->transform(CLI::IsMember({"error", "warning", "never"}, CLI::ignore_case).description(""))
      ->type_name("error|warning|never");
  command
      .add_option("--max-findings", job.max_findings,
                  "List at most this many; counts stay complete")
      ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""))
      ->type_name("N");
  command.add_option("--threads", job.threads, "Default: one a core, up to 8")
      ->check(CLI::Range(1, 256).description(""))
      ->type_name("N");
}

Exit parse_and_run(std::vector<std::string> arguments, const Console& console) {
  CLI::App app("Proves that a flat file, its layout and its rules agree.", "flatproof");
  app.set_version_flag("--version", "flatproof " FLATPROOF_VERSION);
  app.footer("Exit status: 0 passed, 1 findings, 2 the job could not be done.");
  app.require_subcommand(1);

  Job job;
  std::string format = "text";
  CLI::App& check_command =
      *app.add_subcommand("check", "Check files against a layout and its rules");
  add_job_options(check_command, job);
  check_command.add_option("--format", job.format, "The report's form (default: text)")
      ->transform(CLI::IsMember({"text", "json"}, CLI::ignore_case).description(""))
      ->type_name("text|json");
  Split split;
  check_command.add_option("--ready", split.ready, "Write the ready records here")->allow_extra_args(false);
  check_command.add_option("--waiting", split.waiting, "And the others here")->allow_extra_args(false);
  check_command.footer("Example: flatproof check rules/workers.toml workers.csv --format json");

  CLI::App& convert_command =
      *app.add_subcommand("convert", "Write a file's rows out; findings go to standard error");
  add_job_options(convert_command, job);
  convert_command.add_option("--to", format, "The form of the rows")
      ->required()
      ->transform(CLI::IsMember({"jsonl"}, CLI::ignore_case).description(""))
      ->type_name("jsonl");
  convert_command.footer("Example: flatproof convert layouts/payroll.toml payroll.dat --to jsonl");

  std::string code;
  CLI::App& explain_command =
      *app.add_subcommand("explain", "Say what a finding's code means, or list the codes");
  explain_command.add_option("CODE", code, "As in error[CODE]")->type_name("");
  explain_command.footer("Example: flatproof explain TRAILER_MISMATCH");

  const Names commands{"check", "convert", "explain"};
  if (arguments.empty()) {
    console.err.write(app.help());
    return Exit::not_done;
  }
  if (!arguments[0].starts_with('-') && std::ranges::count(commands, arguments[0]) == 0) {
    throw Error("unknown command `" + arguments[0] + "`", suggestion(arguments[0], commands));
  }
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::CallForVersion&) {
    console.out.write(app.version() + "\n");
    return Exit::passed;
  } catch (const CLI::Success&) {
    console.out.write(app.help());
    return Exit::passed;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw Error(error.what(),
                "see flatproof " + (chosen.empty() ? "" : chosen[0]->get_name() + " ") + "--help");
  }
  if (check_command.parsed()) return check(job, split, console);
  return convert_command.parsed() ? convert(job, console) : explain(code, console);
}

void complain(const Error& error, const Console& console) {
  console.err.write(reports::render(error, wants_colour(console.err)));
}

}  // namespace

Exit run(std::vector<std::string> arguments, const Console& console) {
  Exit status = Exit::not_done;
  try {
    try {
      const Exit outcome = parse_and_run(std::move(arguments), console);
      console.out.commit();
      status = outcome;
    } catch (const Error& error) {
      complain(error, console);
    } catch (const std::bad_alloc&) {
      complain(Error("out of memory"), console);
    } catch (const std::exception& error) {
      complain(Error(error.what(), "this is a fault in flatproof; please report it"), console);
    }
    console.err.commit();
  } catch (const Error&) {
    return Exit::not_done;  // Standard error itself has failed, so there is no one to tell.
  }
  return status;
}

}  // namespace flatproof::cli
