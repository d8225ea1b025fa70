#include "spec/tokens.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "value/text.hpp"

namespace flatproof::spec {
namespace {

bool is_name_part(char c) {
  return std::isalnum(to_byte(c)) != 0 || c == '_' || to_byte(c) >= 0x80;
}

std::size_t skip(std::string_view text, std::size_t at, bool (*belongs)(char)) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

/// Reads up to the closing quote, where a doubled one stands for itself. Returns the offset after.
std::size_t read_quoted(std::string_view text, Token& token) {
  const char quote = text[token.offset];
  for (std::size_t at = token.offset + 1; at < text.size(); ++at) {
    if (text[at] == quote) {
      ++at;
      if (at == text.size() || text[at] != quote) return at;
    }
    token.text += text[at];
  }
  return std::string_view::npos;
}

std::size_t read_plain(std::string_view text, Token& token) {
  const std::size_t start = token.offset;
  std::size_t end = skip(text, start, is_name_part);
  if (end == start) {
    const std::string_view pair = text.substr(start, 2);
    const bool two = pair == "<=" || pair == ">=" || pair == "==" || pair == "!=" || pair == "<>";
    end += two ? 2 : 1;
  } else if (end == skip(text, start, is_digit)) {
    token.kind = Token::Kind::number;
    if (end + 1 < text.size() && text[end] == '.' && is_digit(text[end + 1])) {
      end = skip(text, end + 1, is_digit);
    }
  } else {
    token.kind = Token::Kind::name;
  }
  token.text = text.substr(start, end - start);
  return end;
}

}  // namespace

Tokens::Tokens(const Node& source) : source_(source) {
  const std::string_view text = source.text();
  std::size_t at = 0;
  while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
    Token& token = tokens_.emplace_back(Token{Token::Kind::symbol, {}, at});
    if (text[at] == '\'' || text[at] == '"' || text[at] == '`') {
      token.kind = text[at] == '`' ? Token::Kind::quoted_name : Token::Kind::text;
      at = read_quoted(text, token);
      if (at == std::string_view::npos) node_of(token).fail("this quote is never closed");
    } else {
      at = read_plain(text, token);
    }
  }
  tokens_.push_back({Token::Kind::end, {}, text.size()});
}

const Token& Tokens::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::next() {
  const Token& token = peek();
  ++next_;
  return token;
}

bool Tokens::at(std::string_view spelling, std::size_t ahead) const {
  const Token& token = peek(ahead);
  return (token.kind == Token::Kind::symbol || token.kind == Token::Kind::name) &&
         equal_ignoring_case(token.text, spelling);
}

bool Tokens::take(std::string_view spelling) {
  if (!at(spelling)) return false;
  next();
  return true;
}

void Tokens::expect(std::string_view spelling) {
  if (!take(spelling)) fail_expecting(fmt::format("`{}`", spelling));
}

void Tokens::expect_end() const {
  if (peek().kind != Token::Kind::end) fail_expecting("an operator or the end");
}

Node Tokens::node_of(const Token& token) const {
  Node node = Node::of_text(token.text, source_.place);
  // In a string of several lines, the start of the string is the best that we know.
  if (!source_.scalar.contains('\n')) {
    node.place.column += 1 + to_u32(count_characters(source_.scalar.substr(0, token.offset)));
  }
  return node;
}

void Tokens::fail_expecting(std::string_view wanted) const {
  const Token& token = peek();
  const std::string found = token.kind == Token::Kind::end ? "the end" : "`" + token.text + "`";
  node_of(token).fail(fmt::format("expected {}, but found {}", wanted, found));
}

}  // namespace flatproof::spec
