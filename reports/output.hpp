#pragma once

#include <string>
#include <string_view>

namespace flatproof::reports {

/// Where text goes. Every method throws `Error` if a write fails.
class Output {
 public:
  virtual ~Output() = default;

  virtual void write(std::string_view text) = 0;

  /// Ends the output. One that is dropped without this leaves as little behind as it can.
  virtual void commit() {}

  /// A path at which all that has been written can be read before `commit`; empty if there is none.
  virtual std::string draft() { return {}; }

  [[nodiscard]] virtual bool is_terminal() const { return false; }
};

}  // namespace flatproof::reports
