#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace flatproof::read {

/// Where bytes come from.
class Source {
 public:
  virtual ~Source() = default;

  /// Fills `buffer`; less than all of it means the end. Throws `Error` if reading fails.
  virtual std::size_t read(std::span<char> buffer) = 0;

  /// The number of bytes in all, if that is known.
  [[nodiscard]] virtual std::optional<std::uint64_t> size() const { return std::nullopt; }
};

/// `-` is standard input. Throws `Error` if the file cannot be opened, and at its end if it has
/// changed meanwhile. It is read, not mapped: a mapped file that shrinks kills the process.
[[nodiscard]] std::unique_ptr<Source> open_file(const std::string& path, std::uint64_t offset = 0);

/// `bytes` must outlive the source.
[[nodiscard]] std::unique_ptr<Source> open_memory(std::string_view bytes);

/// Reads a source to its end. All pieces but the last are of one size.
void for_each_piece(Source& source, const std::function<void(std::string_view)>& take);

[[nodiscard]] std::string read_all(Source& source);

/// A source that can be looked into before it is read.
class Input {
 public:
  explicit Input(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  /// The next `size` bytes, or all that are left. Valid until the next call of any method.
  std::string_view peek(std::size_t size);
  void skip(std::size_t size) { start_ += size; }

  /// As `Source::read`.
  std::size_t read(std::span<char> buffer);

  [[nodiscard]] std::uint64_t bytes_fetched() const { return fetched_; }
  [[nodiscard]] std::optional<std::uint64_t> size() const { return source_->size(); }

 private:
  std::size_t fetch(std::span<char> buffer);

  std::unique_ptr<Source> source_;
  std::string ahead_;
  std::size_t start_ = 0;
  std::uint64_t fetched_ = 0;
  bool ended_ = false;
};

}  // namespace flatproof::read
