#include "read/signature.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "value/text.hpp"

namespace flatproof::read {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view what;
  std::string_view advice;
};

constexpr std::string_view kSaveAsText = "save the sheet as CSV, and check that";
constexpr std::string_view kUnpack = "unpack it first; `-` in place of a file reads from a pipe";

constexpr std::array kSignatures{
    Signature{"\x1F\x8B", "compressed with gzip", kUnpack},
    Signature{"\xFD\x37zXZ", "compressed with xz", kUnpack},
    Signature{"\x28\xB5\x2F\xFD", "compressed with zstd", kUnpack},
    Signature{"7z\xBC\xAF", "a compressed 7z archive", kUnpack},
    Signature{"PK\x03\x04", "a compressed zip archive", kUnpack},
    Signature{"\xD0\xCF\x11\xE0", "an Excel workbook (.xls) or another Office file", kSaveAsText},
    Signature{"%PDF-", "a PDF document", "ask the sender for the data file"},
    Signature{"-----BEGIN PGP MESSAGE", "encrypted with PGP", "decrypt it first"},
};

std::optional<Signature> signature_of(std::string_view head) {
  const auto holds = [&](std::string_view part) { return head.contains(part); };
  if (head.starts_with("PK\x03\x04") && (holds("[Content_Types].xml") || holds("xl/"))) {
    return Signature{"", "an Excel workbook (.xlsx)", kSaveAsText};
  }
  if (head.starts_with("BZh") &&
      head.substr(std::min<std::size_t>(4, head.size())).starts_with("1AY&SY")) {
    return Signature{"", "compressed with bzip2", kUnpack};
  }
  for (const Signature& signature : kSignatures) {
    if (head.starts_with(signature.start)) return signature;
  }
  return std::nullopt;
}

/// Whether more than `percent` of the bytes are of a kind.
template <typename Kind>
bool mostly(std::string_view bytes, std::size_t percent, Kind kind) {
  return static_cast<std::size_t>(std::ranges::count_if(bytes, kind)) * 100 >
         bytes.size() * percent;
}

/// The encoding that a byte order mark, or the place of the zeros in ASCII text, gives away.
std::string_view unicode_form(std::string_view head) {
  if (head.starts_with("\xFF\xFE\0\0"sv) || head.starts_with("\0\0\xFE\xFF"sv)) return "utf-32";
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return "utf-16";
  if (head.starts_with("\xEF\xBB\xBF")) return "utf-8";
  if (!head.contains('\0')) return {};
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < head.size(); ++i) zeros[i % 2] += head[i] == '\0' ? 1 : 0;
  if (zeros[0] == 0 && zeros[1] * 3 > head.size()) return "utf-16le";
  if (zeros[1] == 0 && zeros[0] * 3 > head.size()) return "utf-16be";
  return {};
}

bool is_ebcdic(std::string_view head) {
  // The head may stop inside a character.
  const auto ends_well = [&](std::size_t cut) {
    return cut < head.size() && is_utf8(head.substr(0, head.size() - cut));
  };
  // The space is 0x40 there, and letters and digits all have the top bit.
  return head.size() > 4 &&
         std::ranges::none_of(std::array<std::size_t, 4>{0, 1, 2, 3}, ends_well) &&
         !mostly(head, 1, [](char c) { return c == ' ' || c == '\n' || is_digit(c); }) &&
         mostly(head, 70, [](char c) { return c == '\x40' || to_byte(c) > 0x80; });
}

}  // namespace

std::string_view evident_encoding(std::string_view head) {
  const std::string_view form = unicode_form(head);
  return form.empty() && is_ebcdic(head) ? "ibm037" : form;
}

void refuse_binary(std::string_view head, const std::string& name, const spec::Framing& framing) {
  if (const auto signature = signature_of(head)) {
    throw Error(fmt::format("{} is {}, not a text file", name, signature->what),
                std::string(signature->advice));
  }
  if (framing.encoding != "utf-8" || !evident_encoding(head).empty()) return;
  if (!head.contains('\0') && is_utf8(head)) return;
  // Mainframes fill unused fields with zeros, so those alone do not make a file binary.
  const std::string usual =
      std::string("\0\t\n\f\r\x1A"sv) + framing.separator + framing.custom_line_end;
  const auto is_control = [&](char c) { return to_byte(c) < 0x20 && !usual.contains(c); };
  const bool many_controls =
      mostly(head, 4, is_control) && std::ranges::count_if(head, is_control) > 2;
  if (many_controls || mostly(head, 50, [](char c) { return c == '\0'; })) {
    throw Error(fmt::format("{} is a binary file, not a text file", name),
                "it may be compressed or encrypted");
  }
}

std::optional<Wording> other_encoding(std::string_view head, const spec::Framing& framing) {
  std::string_view found = unicode_form(head);
  if (framing.encoding == "utf-8" && found.empty() && is_ebcdic(head)) {
    return Wording{Message("the file looks like EBCDIC, but the layout says utf-8"),
                   Message("set encoding = \"ibm037\", or the sender's own code page")};
  }
  // Any wide encoding goes by several names, so only a narrow one is surely wrong.
  const bool wide = framing.encoding.starts_with("u") && framing.encoding != "utf-8" &&
                    framing.encoding != "us-ascii";
  if (found.empty() || found == framing.encoding || (wide && found != "utf-8")) return std::nullopt;
  return Wording{
      Message("the file is {}, but the layout says {}", to_upper(found), framing.encoding),
      Message("set encoding = \"{}\", or save the file as {}", found, framing.encoding)};
}

}  // namespace flatproof::read
