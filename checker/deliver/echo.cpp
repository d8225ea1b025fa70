#include "deliver/echo.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "value/text.hpp"

namespace flatproof::deliver {
namespace {

constexpr std::size_t kLongestEcho = 2000;  // characters

enum class Run : std::uint8_t { digits, letters, other };

Run run_of(char c) {
  if (is_digit(c)) return Run::digits;
  return absl::ascii_isalpha(to_byte(c)) || to_byte(c) >= 0x80 ? Run::letters : Run::other;
}

template <typename Visit>
void for_each_run(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const Run run = run_of(text[0]);
    const std::size_t size =
        std::ranges::find_if(text, [&](char c) { return run_of(c) != run; }) - text.begin();
    visit(text.substr(0, size), run);
    text.remove_prefix(size);
  }
}

}  // namespace

void Echo::note(const Request& request, const Xml& element) {
  if (const auto source = request.source_of(element)) {
    const bool is_sensitive = request.mapping().sources[*source].conversion->value.sensitive;
    for_each_run(element.text, [&](std::string_view word, Run run) {
      if (run != Run::other && is_sensitive) secret_.insert(to_lower(word));
      if (run != Run::other && !is_sensitive) plain_.insert(to_lower(word));
      has_secret_digits_ |= is_sensitive && run == Run::digits;
    });
  }
  for (const Xml& child : element.children) note(request, child);
}

std::string Echo::without_credentials(std::string_view words) const {
  constexpr std::size_t kUnmistakable = 6;
  constexpr std::string_view kHidden = "(hidden)";
  std::string text(words);
  const auto is_in_word = [&](std::size_t at) {
    return at < text.size() && run_of(text[at]) != Run::other;
  };
  for (const std::string& credential : {credentials_.token, wsdl::escaped(credentials_.password),
                                        credentials_.password, credentials_.user}) {
    for (std::size_t at = 0;
         !credential.empty() && (at = text.find(credential, at)) != std::string::npos; ++at) {
      // A short one counts only as a whole word, or little would be left to read.
      if (credential.size() < kUnmistakable &&
          (is_in_word(at - 1) || is_in_word(at + credential.size())))
        continue;
      text.replace(at, credential.size(), kHidden);
      at += kHidden.size() - 1;
    }
  }
  return text;
}

bool Echo::is_secret(const std::string& word, bool is_quoted) const {
  // Masking one of these in the server's own sentence would tell what the value is.
  constexpr std::array<std::string_view, 14> kOfAnySentence{
      "a", "an", "and", "be", "for", "in", "is", "not", "of", "on", "or", "the", "to", "value"};
  if (!is_quoted && std::ranges::contains(kOfAnySentence, word)) return false;
  const auto nearest = secret_.lower_bound(word);
  const bool may_be_cut = is_quoted || word.size() > 3;
  return nearest != secret_.end() && (may_be_cut ? nearest->starts_with(word) : *nearest == word);
}

Message Echo::operator()(std::string_view words) const {
  // Credentials go first, since a cut could leave half of one.
  const std::string text = without_credentials(first_characters(trim(words), 10 * kLongestEcho));
  Message message;
  std::string prose;
  bool is_quoted = false;
  for_each_run(first_characters(text, kLongestEcho), [&](std::string_view word, Run run) {
    const std::string lower = to_lower(word);
    const bool is_plain = plain_.contains(lower);
    if (std::ranges::count_if(word, [](char c) { return c == '\'' || c == '"'; }) % 2 == 1)
      is_quoted = !is_quoted;
    const bool is_hidden =
        is_plain ? secret_.contains(lower)
                 : is_secret(lower, is_quoted) || (run == Run::digits && has_secret_digits_);
    if (is_hidden || is_plain) {
      message = Message("{}{}{}", message, std::exchange(prose, {}), Datum(word, is_hidden));
    } else {
      prose += word;
    }
  });
  return Message("{}{}", message, prose);
}

}  // namespace flatproof::deliver
