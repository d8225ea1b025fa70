#pragma once

#include "fuzz/search.hpp"

namespace flatproof::fuzz {

/// What a reader program did with a file.
struct Answer {
  enum class Ending : std::uint8_t { accepted, refused, crashed, hung };

  Ending ending;
  std::string output;
  std::string how{};  // completes "the reader ...", unless it accepted
};

/// Runs the user's program on a file's bytes.
using Command = std::function<Answer(const std::string& bytes)>;

/// Holds what the program printed to the rows of a sound file, and names the cause of a difference.
[[nodiscard]] std::optional<Failure> judge_answer(const plan::Plan& plan, const Loaded& sound,
                                                  const Answer& answer);

}  // namespace flatproof::fuzz
