// Checks a file against a spec or a built-in layout, and prints the findings.
#include <engine/checker.hpp>
#include <engine/load.hpp>
#include <iostream>

namespace fp = flatproof;

class Printer : public fp::FindingSink {
  bool add(const fp::Finding& finding) override {
    std::cout << finding.file << ':' << finding.line << ": " << finding.code << ": "
              << finding.wording.message.text(fp::Reveal::values) << '\n';
    return true;  // and go on with findings of this kind
  }
};

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw fp::Error("usage: check_file SPEC FILE");
    const fp::plan::Plan plan(fp::engine::load(argv[1]));
    Printer printer;
    fp::engine::Checker checker(plan, printer);
    fp::engine::Input input{argv[2], fp::read::open_file(argv[2])};
    checker.check({&input, 1});

    const fp::Summary summary = checker.summary();
    std::cout << summary.ready() << " ready, " << summary.waiting << " waiting\n";
    return summary.errors == 0 ? 0 : 1;
  } catch (const fp::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
