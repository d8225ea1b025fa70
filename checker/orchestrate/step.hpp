#pragma once

#include <functional>
#include <string>
#include <vector>

#include "spec/node.hpp"

namespace flatproof::orchestrate {

/// An Orchestrate expression as a tree. `a.f(b)` and `a + b` are both calls, whose first operand is
/// `a`.
struct Step {
  enum class Kind : std::uint8_t {
    text,
    number,
    truth,
    call,
    item,        // the Loop's line or CSV row
    file,        // the whole document
    field,       // a value that is being written out
    unmodelled,  // `name` says why
  };

  Kind kind;
  std::string name{};  // of a call; the spelling of a literal
  std::vector<Step> operands{};
  Place place{};
  std::string source{};  // as written

  [[nodiscard]] bool is_call(std::string_view wanted) const {
    return kind == Kind::call && name == wanted;
  }
};

/// Parses a pasted expression. `values` is the table of named values that `data.STEP.NAME` can
/// refer to, or null. Throws `Error` if those refer to each other in a circle, or it is past a
/// limit of size.
[[nodiscard]] Step parse(const spec::Node& source, const spec::Node* values);

/// Whether it takes anything from the loop's item.
[[nodiscard]] bool reads_item(const Step& step);

/// The first step, from the outside in, for which `wanted` is true; or null.
[[nodiscard]] const Step* find_step(const Step& step,
                                    const std::function<bool(const Step&)>& wanted);
[[nodiscard]] const Step* find_call(const Step& step, std::string_view name);

}  // namespace flatproof::orchestrate
