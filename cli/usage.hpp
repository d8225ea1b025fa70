#pragma once

#include <string>
#include <vector>

#include "value/phrase.hpp"

namespace flatproof::cli {

/// What `--help` says of a command, or of the program, for its other readers.
struct Usage {
  struct Option {
    Names names;        // with their dashes; a positional has one, with none
    std::string value;  // such as FILE, N or text|json; empty for a flag
    std::string help;
    bool is_required = false;
    bool repeats = false;

    [[nodiscard]] bool is_positional() const { return !names[0].starts_with('-'); }
  };

  std::string name;
  std::string job;
  std::string footer;
  std::vector<Option> options{};
  std::vector<Usage> commands{};
};

[[nodiscard]] std::string man_page(const Usage& program);
[[nodiscard]] std::string bash_completion(const Usage& program);

}  // namespace flatproof::cli
