#pragma once

#include <string>

#include "read/source.hpp"

namespace flatproof::read {

/// A private file with no name, in the folder for temporary files. Nothing of it outlasts the
/// process. Methods throw `Error` if the disk fails them.
class Spill {
 public:
  Spill();
  ~Spill();
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;

  void append(std::string_view bytes);
  /// Reads a source to its end.
  void append(Source& source);

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// It lasts as long as this does.
  [[nodiscard]] std::unique_ptr<Source> open(std::uint64_t offset, std::uint64_t size) const;

 private:
  int descriptor_;
  std::uint64_t size_ = 0;
};

/// Writes all of `bytes`. Throws `Error`, which calls the file `name`, if it cannot.
void write_all(int descriptor, std::string_view bytes, const std::string& name);

/// A descriptor of a new file like that of a `Spill`.
[[nodiscard]] int open_nameless_file();

}  // namespace flatproof::read
