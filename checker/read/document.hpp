#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "read/source.hpp"
#include "spec/framing.hpp"
#include "value/finding.hpp"

namespace flatproof::read {

/// Something wrong with the start of a file, and so with all of it.
struct Problem {
  const Code* code;
  Severity severity;
  std::uint64_t line;
  Wording wording;
};

/// An open file as UTF-8, past its byte order mark and the lines that its layout skips.
class Document {
 public:
  /// Throws `Error` if it is not text at all.
  Document(std::unique_ptr<Source> source, std::string name, spec::Framing framing);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document() = default;

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The layout's, with `line_end = "none"` settled for this file.
  [[nodiscard]] const spec::Framing& framing() const { return framing_; }

  [[nodiscard]] Input& text() { return decoded_ ? *decoded_ : raw_; }
  [[nodiscard]] const Input& raw() const { return raw_; }

  /// Set if the file is in another encoding, in which case there is no reading it.
  [[nodiscard]] const std::optional<Problem>& wrong_encoding() const { return wrong_encoding_; }

  /// The number of the line that `text` has reached.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  void skip(std::size_t bytes, std::uint64_t lines);

  /// The text that has been skipped: byte order mark, titles and header row.
  [[nodiscard]] const std::string& preamble() const { return preamble_; }

 private:
  void skip_titles();
  void settle_line_end();

  std::string name_;
  spec::Framing framing_;
  Input raw_;
  std::optional<Input> decoded_;
  std::optional<Problem> wrong_encoding_;
  std::uint64_t line_ = 1;
  std::string preamble_;
};

}  // namespace flatproof::read
