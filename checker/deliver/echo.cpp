#include "deliver/echo.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "value/text.hpp"

namespace flatproof::deliver {
namespace {

constexpr std::size_t kLongestEcho = 2000;  // characters

enum class Mask : std::uint8_t { none, data, secret, credential };

/// The words in lower case, and what each of their bytes has turned out to be.
struct Marked {
  std::string text;
  std::vector<Mask> masks;

  /// A short value counts only as a whole word, or little would be left to read.
  void mark(std::string_view value, Mask mask) {
    constexpr std::size_t kUnmistakable = 6;
    const auto is_in_word = [&](std::size_t at) {
      return at < text.size() && (absl::ascii_isalnum(text[at]) || text[at] == '_');
    };
    for (std::size_t at = 0; !value.empty() && (at = text.find(value, at)) != std::string::npos;
         ++at) {
      if ((value.size() < kUnmistakable || mask == Mask::data) &&
          (is_in_word(at - 1) || is_in_word(at + value.size())))
        continue;
      for (Mask& each : std::span(masks).subspan(at, value.size())) each = std::max(each, mask);
    }
  }

  void mark_data(const Xml& element) {
    if (element.name != "type") mark(absl::AsciiStrToLower(element.text), Mask::data);
    for (const Xml& child : element.children) mark_data(child);
  }
};

}  // namespace

void Echo::note(const Request& request, const Xml& element) {
  const auto source = request.origin(element).source;
  const spec::Conversion* conversion =
      source ? request.mapping().sources[*source].conversion.get() : nullptr;
  if (conversion != nullptr && conversion->value.sensitive && !element.text.empty() &&
      element.name != "type") {
    secrets_.push_back(absl::AsciiStrToLower(std::string(trim(element.text))));
    hides_digits_ |= !conversion->target.takes_text();
  }
  for (const Xml& child : element.children) note(request, child);
}

Message Echo::operator()(std::string_view words, const Request* about) const {
  words = trim(words);
  Marked marked{absl::AsciiStrToLower(std::string(words)), std::vector<Mask>(words.size())};
  if (about != nullptr) marked.mark_data(about->xml());
  for (const std::string& secret : secrets_) marked.mark(secret, Mask::secret);
  for (std::size_t i = 0; hides_digits_ && i < words.size(); ++i) {
    if (is_digit(words[i])) marked.masks[i] = Mask::secret;
  }
  for (const std::string* credential :
       {&credentials_.user, &credentials_.password, &credentials_.token})
    marked.mark(absl::AsciiStrToLower(*credential), Mask::credential);

  words = first_characters(words, kLongestEcho);
  Message message;
  for (std::size_t start = 0, end = 0; start < words.size(); start = end) {
    const Mask mask = marked.masks[start];
    while (end < words.size() && marked.masks[end] == mask) ++end;
    const std::string_view run =
        mask == Mask::credential ? "(hidden)" : words.substr(start, end - start);
    message = mask == Mask::data || mask == Mask::secret
                  ? Message("{}{}", message, Datum(run, mask == Mask::secret))
                  : Message("{}{}", message, run);
  }
  return message;
}

}  // namespace flatproof::deliver
