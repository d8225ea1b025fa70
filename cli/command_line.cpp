// The only file that knows CLI11, which is slow to compile.
#include "cli/command_line.hpp"

#include <algorithm>
#include <functional>

#include <CLI/CLI.hpp>

#include "cli/job.hpp"
#include "cli/usage.hpp"
#include "value/phrase.hpp"

namespace flatproof::cli {
namespace {

Usage usage_of(const CLI::App& app) {
  Usage usage{app.get_name(), app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    const std::string type = option->get_expected_max() > 0 ? option->get_type_name() : "";
    usage.options.push_back({CLI::detail::split(option->get_name(false, true), ','), type,
                             option->get_description(), option->get_required(),
                             option->get_allow_extra_args()});
    if (option->get_positional()) usage.options.back().names = {option->get_name(true)};
  }
  for (const CLI::App* command : app.get_subcommands({}))
    usage.commands.push_back(usage_of(*command));
  return usage;
}

/// Declares the commands, and keeps what their options are read into.
class Commands {
 public:
  Commands(CLI::App& app, const Console& console, std::function<const Delivery&()> delivery)
      : app_(app), console_(console), delivery_(std::move(delivery)) {
    add_infer();
    add_check();
    add_lint();
    add_diff();
    add_test();
    add_generate();
    add_fuzz();
    add_convert();
    add_send();
    add_watch();
    add_history();
    add_mock();
    add_fetch();
    add_show();
    add_explain();
    add_usage("completion", "Print the script that completes commands in Bash",
              "> ~/.local/share/bash-completion/completions/flatproof", bash_completion);
    add_usage("man", "Print the man page", "| man -l -", man_page);
  }

  [[nodiscard]] Names names() const {
    Names all;
    for (const auto& [name, action] : actions_) all.push_back(name);
    return all;
  }

  Exit run_chosen() {
    job_.command = app_.get_subcommands()[0]->get_name();
    return actions_.at(job_.command)();
  }

 private:
  void start(const char* name, const char* job, const char* example, std::function<Exit()> action) {
    command_ = app_.add_subcommand(name, job)->footer(std::string("Example: flatproof ") + name +
                                                      " " + example);
    actions_[name] = std::move(action);
  }

  template <typename T>
  CLI::Option* option(const char* name, T& value, const std::string& help,
                      const std::string& type = "") {
    return command_->add_option(name, value, help)
        ->type_name(type)
        ->allow_extra_args(name[0] != '-' && std::is_same_v<T, Names>);
  }

  template <typename T>
  CLI::Option* choice(const char* name, T& value, const std::string& help, const Names& words) {
    return option(name, value, help, CLI::detail::join(words, "|"))
        ->transform(CLI::IsMember(words, CLI::ignore_case).description(""));
  }

  template <typename T, typename Bound>
  void number(const char* name, T& value, const std::string& help, Bound least, Bound most) {
    option(name, value, help, "N")->check(CLI::Range(least, most).description(""));
  }

  void add_spec() {
    option("SPEC", job_.spec, "A layout, a rule set, or the name of a built-in layout")->required();
  }
  void add_threads() { number("--threads", job_.threads, "Default: one a core, up to 8", 1, 256); }
  void add_output() {
    option("-o,--output", job_.output, "Write here in place of standard output", "FILE");
  }

  void add_fail_on() {
    choice("--fail-on", job_.fail_on,
           "The least severity that gives exit status 1 (default: error)",
           {"error", "warning", "note", "never"});
  }

  void add_findings_options() {
    add_output();
    add_fail_on();
    number("--max-findings", job_.max_findings, "List at most this many; counts stay complete",
           std::int64_t{0}, INT64_MAX);
    add_threads();
  }

  void add_format() {
    choice("--format", job_.format, "The report's form (default: text)",
           {"text", "json", "csv", "junit", "sarif", "github", "html"});
    command_->add_flag("--show-values", job_.shows_values,
                       "In junit, sarif and github, show values and not only their shapes");
  }

  void add_report_options() {
    add_format();
    add_findings_options();
  }

  void add_infer() {
    start("infer", "Draft a layout from a sample, a vendor's sheet of fields, or both",
          "sample.dat --sheet fields.csv -o layout.toml",
          [this] { return cli::infer(job_, sheet_, console_); });
    option("SAMPLE", job_.files, "A file as the vendor sends it; - is standard input")
        ->expected(1)
        ->allow_extra_args(false);
    option("--sheet", sheet_, "The vendor's table of fields, saved as CSV or TSV", "FILE");
    add_report_options();
  }

  void add_check() {
    start("check", "Check files against a layout and its rules",
          "rules/workers.toml workers.csv --format json",
          [this] { return check(job_, split_, console_); });
    add_spec();
    option("FILE", job_.files, "The data; - is standard input")->required();
    option("--ready", split_.ready, "Write the ready records here, in the same layout", "FILE");
    option("--waiting", split_.waiting, "And the others here", "FILE");
    option("--log", split_.log, "Write a CSV line for each row here, with what became of it",
           "FILE");
    add_report_options();
  }

  void add_lint() {
    start("lint", "Find mistakes in specs and their readers, with no data", "rules/*.toml",
          [this] { return lint(job_, console_); });
    option("SPEC", job_.files, "Layouts and rule sets")->required();
    add_report_options();
  }

  void add_diff() {
    start("diff", "Prove what a change to a spec accepts, rejects or reads differently",
          "--against origin/main rules/workers.toml --allow tighter",
          [this] { return diff(job_, diff_, console_); });
    option("SPEC", job_.spec, "The old spec; with --against, the only one")->required();
    option("MORE", job_.files, "The new spec, unless --against is given; then any samples");
    option("--against", diff_.against, "Take the old spec, and all that it names, from this commit",
           "GIT_REF")
        ->check([](const std::string& ref) { return ref.empty() ? "it is empty" : ""; });
    choice("--allow", diff_.allowed, "Verdicts that pass, beside same",
           {"same", "tighter", "looser", "mixed", "unknown"})
        ->delimiter(',');
    add_report_options();
  }

  void add_test() {
    start("test", "Run fixture cases, and measure how well they pin the rules",
          "fixtures --mutate --min-score 90", [this] { return test(job_, test_, console_); });
    option("DIR", test_.folder,
           "A folder of cases, or one case (default: fixtures if it exists, else .)");
    command_->add_flag("--update", test_.updates,
                       "Rewrite the expectations of failing cases, for review");
    command_->add_flag("--mutate", test_.mutates,
                       "Weaken each spec in every small way, and list what no case notices");
    number("--min-score", test_.least_score,
           "Fail if the cases notice less than this percentage of mutants", 0.0, 100.0);
    command_->add_flag("--write-missing", test_.writes_missing,
                       "Write cases for the rules and mutants that lack one");
    add_report_options();
  }

  void add_generate() {
    start("generate", "Write a valid file, or one with a single known fault",
          "nacha --rows 100 --seed 7 --fault OFF_BY_ONE",
          [this] { return cli::generate(job_, generate_, console_); });
    add_spec();
    number("--rows", generate_.rows, "Rows of data, beside headers and trailers (default: 10)",
           std::int64_t{1}, std::int64_t{1'000'000'000'000});
    number("--seed", generate_.seed, "The same seed gives the same file (default: 1)",
           std::uint64_t{0}, UINT64_MAX);
    command_->add_flag("--edge", generate_.at_edges,
                       "Lean on empty and full fields, separators, quotes and other scripts");
    option("--fault", generate_.fault, "Plant one fault that gives this finding", "CODE");
    option("-o,--output", generate_.outputs,
           "Write here; once for each file, if the spec has several", "FILE");
    add_threads();
  }

  void add_fuzz() {
    start("fuzz", "Hunt for misreads, and for damage that passes",
          "rules/workers.toml --reader-command 'python3 read.py {}' --save found",
          [this] { return cli::fuzz(job_, fuzz_, console_); });
    add_spec();
    option("SAMPLE", job_.files, "Sound files to damage");
    number("--seed", fuzz_.seed, "Replays a run (default: a new one)", std::uint64_t{0},
           UINT64_MAX);
    number("--runs", fuzz_.runs, "Files to try, and as many for each sample (default: 500)",
           std::int64_t{1}, INT64_MAX);
    option("--reader-command", fuzz_.command,
           "A parser to test: it gets a path for {}, and prints what convert --to jsonl does",
           "CMD");
    number("--timeout", fuzz_.seconds, "Seconds that it may take for a file (default: 10)", 0.01,
           3600.0);
    option("--save", fuzz_.save, "Write each failure here as a fixture case", "DIR");
    add_report_options();
  }

  void add_columns(Names& columns) {
    option("--columns", columns, "Only these, in this order", "A,B")->delimiter(',');
  }

  void add_convert() {
    start("convert", "Write a file's rows as JSON Lines, as CSV or in another layout",
          "layouts/payroll.toml payroll.dat --to csv",
          [this] { return convert(job_, convert_, console_); });
    add_spec();
    option("FILE", job_.files, "The data; - is standard input")->required();
    option("--to", convert_.to, "The form of the rows", "jsonl|csv|LAYOUT")->required();
    option("--table", convert_.tables, "Only the rows of these tables", "A,B")->delimiter(',');
    add_columns(convert_.columns);
    option("--set", convert_.settings, "A value for a column of LAYOUT, such as a header's date",
           "TABLE.COLUMN=VALUE");
    choice("--line-end", convert_.line_end,
           "Of LAYOUT's rows (default: lf, or a file's own in its own layout)",
           {"lf", "crlf", "none"});
    add_report_options();
  }

  void add_destination() {
    command_->add_flag("--mock", send_.to.is_mock, "Use a mock Workday in this process");
    option("--tenant", send_.to.tenant, "The mock's valid IDs, rules and trouble", "FILE");
    option("--endpoint", send_.to.endpoint,
           "https://HOST/ccx/service/TENANT; the login is FLATPROOF_USER and FLATPROOF_PASSWORD, "
           "or FLATPROOF_TOKEN",
           "URL");
    number("--timeout", send_.to.seconds,
           "Seconds that a call or a command may take (default: 300)", 0.01, 86400.0);
  }

  void add_send() {
    start("send", "Check files, send the ready records to Workday, and reconcile",
          "rules/journal_load.toml journals.psv --mock --verify",
          [this] { return delivery_().send(job_, send_, console_); });
    add_spec();
    option("FILE", job_.files, "The data; - is standard input")->required();
    add_destination();
    option("--ledger", send_.ledger,
           "What has been sent, so that running a file again is safe; optional with --mock",
           "FILE");
    number("--calls", send_.calls, "Calls at a time (default: 4)", 1, 64);
    command_->add_flag("--verify", send_.verifies,
                       "Read the records back, and compare their values");
    option("--results", send_.results, "Write a CSV row for each record here", "FILE");
    option("--requests", send_.requests, "Write the XML that is sent here, sensitive values too",
           "FILE");
    option("--waiting", send_.waiting,
           "Write the records that are not done here, in the same layout", "FILE");
    option("--was-saved", send_.saved, "A record with no answer that you have found in Workday",
           "KEY");
    option("--was-not-saved", send_.not_saved, "One that you have made sure is not there", "KEY");
    add_report_options();
  }

  void add_watch() {
    start("watch",
          "Check files as they arrive in a folder, and hand on their ready rows in batches",
          "rules/workers.toml inbox --ledger inbox.ledger --name '*.csv'",
          [this] { return delivery_().watch(job_, watch_, send_, console_); });
    option("SPEC", job_.spec, "As for check; leave it out with --sample")->required();
    option("DIR", watch_.folder, "The folder");
    option("--ledger", send_.ledger, "What has been handed on, so that a restart loses nothing",
           "FILE")
        ->required();
    option("--sample", watch_.sample, "In place of a spec: take the columns from this CSV's header",
           "FILE");
    command_->add_flag("--recursive", watch_.has_subfolders, "Watch its subfolders too");
    option("--since", watch_.since,
           "Leave older files: 2025-01-31, 2025-01-31T09:30, 90m, 12h, 7d or all (default: 1h)",
           "TIME");
    option("--name", watch_.patterns, "Only files with such a name", "GLOB");
    option("--exclude", watch_.excluded, "No files with such a name", "GLOB");
    add_columns(watch_.columns);
    number("--batch-size", watch_.batch_size, "Rows a batch (default: 1,000)", 1, 50'000);
    command_->add_flag("--once", watch_.runs_once, "Deal with what is there, and exit");
    choice("--on-mismatch", watch_.on_mismatch,
           "For a file with an error as a whole (default: skip, with a notice)", {"skip", "stop"});
    option("--reports", watch_.reports,
           "Write each file's findings here, in place of standard error", "DIR");
    option("--command", watch_.command,
           "Run this for each batch, which is its standard input; exit status 0 confirms it",
           "CMD");
    add_destination();
    add_format();
    add_fail_on();
    add_threads();
  }

  void add_history() {
    start("history", "Show what became of each record that was sent",
          "--ledger journals.ledger JE-1002",
          [this] { return delivery_().history(job_, send_.ledger, console_); });
    option("KEY", job_.files, "Only these records");
    option("--ledger", send_.ledger, "As given to send or watch", "FILE")->required();
    choice("--format", job_.format, "The list's form (default: text)", {"text", "json"});
    add_output();
  }

  void add_mock() {
    start("mock", "Serve a mock Workday on loopback; prints its base URL first",
          "--wsdl rules/example.wsdl --port 8080",
          [this] { return delivery_().mock(mock_, console_); });
    option("--wsdl", mock_.wsdl_files, "The services, plain or gzipped", "FILE")
        ->allow_extra_args()
        ->required();
    number("--port", mock_.port, "Default: any that is free", 0, 65535);
    option("--tenant", mock_.tenant, "Valid IDs, a login, rules and trouble", "FILE");
  }

  void add_fetch() {
    start("fetch", "Refresh the extracts that have an id_type, through Get_References",
          "rules/journal_load.toml --endpoint https://HOST/ccx/service/TENANT",
          [this] { return delivery_().fetch(job_, send_.to, console_); });
    add_spec();
    add_destination();
  }

  void add_show() {
    start("show", "Print the rules in force and a ruler of each table",
          "rules/payroll.toml --orchestrate", [this] { return show(job_, show_, console_); });
    add_spec();
    CLI::Option* orchestrate =
        command_->add_flag("--orchestrate", show_.for_orchestrate,
                           "Print the CSV Format and the expressions that read it rightly");
    CLI::Option* draft =
        option("--draft", show_.operation,
               "Print a draft of the mapping for this Workday operation", "OPERATION")
            ->excludes(orchestrate);
    option("--wsdl", show_.wsdl, "The operation's WSDL, unless the spec names it", "FILE")
        ->needs(draft);
    add_output();
  }

  void add_explain() {
    start("explain", "Say what a finding's code means, or list the codes", "TRAILER_MISMATCH",
          [this] { return explain(code_, console_); });
    option("CODE", code_, "As in error[CODE]");
  }

  void add_usage(const char* name, const char* job, const char* example,
                 std::string (*render)(const Usage&)) {
    start(name, job, example, [this, render] {
      console_.out.write(render(usage_of(app_)));
      return Exit::passed;
    });
  }

  CLI::App& app_;
  const Console& console_;
  std::function<const Delivery&()> delivery_;
  CLI::App* command_ = nullptr;  // the one being declared
  std::map<std::string, std::function<Exit()>> actions_;
  Job job_;
  Split split_;
  ConvertOptions convert_;
  DiffOptions diff_;
  GenerateOptions generate_;
  FuzzOptions fuzz_;
  TestOptions test_;
  ShowOptions show_;
  SendOptions send_;
  WatchOptions watch_;
  MockOptions mock_;
  std::string sheet_;
  std::string code_;
};

}  // namespace

Exit parse_and_run(const Names& arguments, const Console& console, const Delivery* delivery) {
  CLI::App app("Proves that a flat file, its layout, its rules and its reader agree.", "flatproof");
  app.set_version_flag("--version", "flatproof " FLATPROOF_VERSION);
  app.footer("Exit status: 0 passed, 1 findings, 2 the job could not be done.");
  app.require_subcommand(1);
  Commands declared(app, console, [&]() -> const Delivery& {
    if (delivery == nullptr) hand_over(arguments);
    return *delivery;
  });

  const Names commands = declared.names();
  if (arguments.empty()) {
    console.err.write(app.help());
    return Exit::not_done;
  }
  if (!arguments[0].starts_with('-') && !std::ranges::contains(commands, arguments[0])) {
    throw Error("unknown command `" + arguments[0] + "`", suggestion(arguments[0], commands));
  }
  try {
    app.parse(Names(arguments.rbegin(), arguments.rend()));  // CLI11 takes them from the back.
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
  return declared.run_chosen();
}

}  // namespace flatproof::cli
