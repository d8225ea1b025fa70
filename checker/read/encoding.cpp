#include "read/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "value/bytes.hpp"
#include "value/error.hpp"
#include "value/text.hpp"

namespace flatproof::read {
namespace {

constexpr std::size_t kPiece = 64U << 10U;

class Converter {
 public:
  Converter(const std::string& to, const std::string& from)
      : handle_(iconv_open(to.c_str(), from.c_str())) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
      throw Error(fmt::format("iconv cannot convert {} to {}", from, to));
    }
  }
  ~Converter() { iconv_close(handle_); }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  /// Moves what it can from `in` to the end of `out`. Returns iconv's reason for stopping, or 0.
  /// Empty input flushes what iconv has held back.
  int convert(std::string_view& in, std::string& out) {
    const std::size_t held = out.size();
    out.resize(held + 4 * in.size() + 16);
    char* from = const_cast<char*>(in.data());
    std::size_t from_left = in.size();
    char* to = &out[held];
    std::size_t to_left = out.size() - held;
    const bool stopped =
        iconv(handle_, in.empty() ? nullptr : &from, &from_left, &to, &to_left) == SIZE_MAX;
    const int reason = stopped ? errno : 0;
    in.remove_prefix(in.size() - from_left);
    out.resize(out.size() - to_left);
    return reason;
  }

 private:
  iconv_t handle_;
};

std::size_t size_when_encoded(std::string_view text, const std::string& encoding) {
  std::string encoded;
  Converter(encoding, "UTF-8").convert(text, encoded);
  return encoded.size();
}

class Decoder : public Source {
 public:
  Decoder(Input& raw, const std::string& encoding)
      : raw_(raw), converter_("UTF-8", encoding), unit_(encoded_size("0", encoding)) {}

  std::size_t read(std::span<char> buffer) override {
    while (decoded_.size() < buffer.size() && !ended_) decode_piece();
    const std::size_t size = decoded_.copy(buffer.data(), buffer.size());
    decoded_.erase(0, size);
    return size;
  }

 private:
  void decode_piece() {
    const std::string_view piece = raw_.peek(kPiece);
    ended_ = piece.empty();
    std::string_view rest = piece;
    do {
      // Short steps, so that a run of bad bytes does not prepare a whole piece's room for each.
      const std::string_view step = rest.substr(0, damaged_ ? 64 : kPiece);
      std::string_view left = step;
      const int reason = converter_.convert(left, decoded_);
      rest.remove_prefix(step.size() - left.size());
      const bool cut_short = reason == EINVAL && left.size() == rest.size();
      if (cut_short && piece.size() == kPiece) break;
      damaged_ = reason == EILSEQ || cut_short || (damaged_ && !rest.empty());
      if (reason == EILSEQ || cut_short) {
        decoded_ += '\xFF';
        rest.remove_prefix(std::min(unit_, rest.size()));
      }
    } while (!rest.empty());
    raw_.skip(piece.size() - rest.size());
  }

  Input& raw_;
  Converter converter_;
  std::size_t unit_;  // the bytes of a code unit: what to step over, so as to stay in step
  std::string decoded_;
  bool damaged_ = false;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Source> decode(Input& raw, const std::string& encoding) {
  return std::make_unique<Decoder>(raw, encoding);
}

Encoder encoder(const std::string& encoding) {
  if (encoding == "utf-8") return [](std::string_view text) { return std::string(text); };
  return [converter = std::make_shared<Converter>(encoding, "UTF-8"),
          encoding](std::string_view text) {
    std::string encoded;
    if (converter->convert(text, encoded) != 0)
      throw Error(fmt::format("a character cannot be written in {}", encoding));
    return encoded;
  };
}

bool can_encode(std::string_view text, const std::string& encoding) {
  std::string encoded;
  std::string_view rest = text;
  if (Converter(encoding, "UTF-8").convert(rest, encoded) != 0) return false;
  Converter decoder("UTF-8", encoding);
  std::string back;
  rest = encoded;
  return decoder.convert(rest, back) == 0 && decoder.convert(rest, back) == 0 && back == text;
}

std::string characters_beyond_ascii(const std::string& encoding) {
  Converter converter(encoding, "UTF-8");
  std::string all;
  std::string encoded;
  for (char32_t character = 0xA0; character < 0xD800; ++character) {
    std::string text;
    append_character(text, character);
    std::string_view rest = text;
    if (converter.convert(rest, encoded) == 0) all += text;
  }
  return all;
}

std::uint32_t encoded_size(std::string_view character, const std::string& encoding) {
  thread_local absl::flat_hash_map<std::string, std::uint32_t> sizes;
  const std::string text(character);
  const auto [entry, added] = sizes.try_emplace(text + encoding, 1);
  if (!added) return entry->second;

  const std::size_t none = size_when_encoded("00", encoding);
  const std::size_t once = size_when_encoded("0" + text + "0", encoding);
  const std::size_t twice = size_when_encoded("0" + text + text + "0", encoding);
  if (once > none && twice - once != once - none) {
    sizes.erase(entry);
    throw Error(
        fmt::format("{} uses shift codes, so its rows cannot be measured in bytes", encoding),
        "use units = \"characters\", or convert the file first");
  }
  if (once > none) entry->second = to_u32(once - none);
  return entry->second;
}

}  // namespace flatproof::read
