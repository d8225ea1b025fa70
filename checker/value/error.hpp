#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace flatproof {

/// A place in a file. Line and column count from 1; 0 means unknown.
struct Place {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  bool operator==(const Place&) const = default;
};

/// The job cannot be done: a bad spec, an unreadable file, a limit, a failed write.
/// Anything wrong with the data itself is a `Finding`, and work goes on.
class Error : public std::runtime_error {
 public:
  /// The mistakes in specs that `lint` has a code of their own for.
  enum class Kind : std::uint8_t { other, unknown_name, zero_based, width, past_end, clash };

  explicit Error(const std::string& message, std::string help = {})
      : std::runtime_error(message), help_(std::move(help)) {}

  /// `place` is in a spec. Its line is printed, so it must never point into data.
  Error(Place place, const std::string& message, std::string help = {}, Kind kind = Kind::other)
      : std::runtime_error(message),
        place_(std::move(place)),
        help_(std::move(help)),
        kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] const std::string& help() const { return help_; }

 private:
  Place place_;
  std::string help_;
  Kind kind_ = Kind::other;
};

}  // namespace flatproof
