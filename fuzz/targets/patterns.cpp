#include <re2/re2.h>

#include "fuzz/targets/targets.hpp"
#include "pattern/algebra.hpp"
#include "pattern/compile.hpp"
#include "pattern/pattern.hpp"
#include "pattern/witness.hpp"
#include "value/text.hpp"

namespace flatproof::targets {

/// A pattern, and texts.
void patterns(std::string_view input) {
  const std::string source = take_part(input);
  const RE2 authority(source, RE2::Quiet);
  if (!authority.ok()) return;
  const pattern::Pattern quick(source);
  const auto thorough = pattern::compile(source, pattern::Effort::thorough);
  while (!input.empty()) {
    const std::string text = take_part(input);
    if (!is_utf8(text)) continue;
    const bool matches = RE2::FullMatch(text, authority);
    require(quick.matches(text) == matches, "the pattern disagrees with RE2");
    require(!thorough || thorough->matches(text) == matches, "the automaton disagrees with RE2");
  }
  try {
    if (const auto text = thorough ? witness(*thorough, {}) : std::nullopt)
      require(RE2::FullMatch(*text, authority), "RE2 rejects the witness");
  } catch (const pattern::TooHard&) {
    // Harmless: giving up is allowed.
  }
}

}  // namespace flatproof::targets
