#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "spec/node.hpp"

namespace flatproof::spec {

struct Token {
  enum class Kind : std::uint8_t { name, quoted_name, number, text, symbol, end };

  Kind kind;
  std::string text;
  std::size_t offset;

  [[nodiscard]] bool is_name() const { return kind == Kind::name || kind == Kind::quoted_name; }
};

/// The tokens of an expression or a structure, and a cursor over them.
class Tokens {
 public:
  /// `source` must outlive this.
  explicit Tokens(const Node& source);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  const Token& next();

  /// Whether a symbol, or a keyword in any letter case, comes next.
  [[nodiscard]] bool at(std::string_view spelling, std::size_t ahead = 0) const;
  bool take(std::string_view spelling);
  void expect(std::string_view spelling);
  void expect_end() const;

  /// The source from a token up to the next one to be read.
  [[nodiscard]] std::string text_from(const Token& first) const {
    return source_.scalar.substr(first.offset, peek().offset - first.offset);
  }

  /// A token as a node of its own, placed where it stands in the spec.
  [[nodiscard]] Node node_of(const Token& token) const;

  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  const Node& source_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace flatproof::spec
