#pragma once

#include "analyze/diff.hpp"
#include "fuzz/fixture.hpp"
#include "generate/damage.hpp"

namespace flatproof::fuzz {

/// Makes up the fixture cases that a spec lacks. Each is small, and has as few findings as can be.
class CaseMaker {
 public:
  CaseMaker(const plan::Plan& plan, std::string spec_path);

  [[nodiscard]] std::optional<Case> tripping(const plan::Rule& rule);

  /// `changes` is what `diff` says of the mutant.
  [[nodiscard]] std::optional<Case> telling_apart(const plan::Plan& mutant,
                                                  const analyze::Changes& changes);

 private:
  using Way = std::function<bool(generate::Target&)>;

  /// `is_wanted` may pin more of the case.
  std::optional<Case> find(const std::vector<Way>& ways,
                           const std::function<bool(Case&, const Observed&)>& is_wanted);

  const plan::Plan& plan_;
  const plan::Plan harmless_ = disguised(plan_);  // has the same rules, in the same order
  std::string spec_path_;
  generate::Workshop plausible_;
  generate::Workshop edge_;
  std::uint64_t searches_ = 0;
};

}  // namespace flatproof::fuzz
