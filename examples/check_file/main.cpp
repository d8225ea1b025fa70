// Checks a file against a spec or a built-in layout, and prints the findings.
#include <cstdio>
#include <engine/checker.hpp>
#include <engine/load.hpp>
#include <print>

namespace fp = flatproof;

namespace {

class Printer : public fp::FindingSink {
  bool add(const fp::Finding& finding) override {
    std::println("{}:{}: {}: {}", finding.file, finding.line, finding.code,
                 finding.wording.message.text(fp::Reveal::values));
    return true;  // and go on with findings of this kind
  }
};

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw fp::Error("usage: check_file SPEC FILE");
    const fp::plan::Plan plan(fp::engine::load(argv[1]));
    Printer printer;
    fp::engine::Checker checker(plan, printer);
    fp::engine::Input input{argv[2], fp::read::open_file(argv[2])};
    checker.check({&input, 1});

    const fp::Summary summary = checker.summary();
    std::println("{} ready, {} waiting", summary.ready(), summary.waiting);
    return summary.errors == 0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputc('\n', stderr);
    return 2;
  }
}
