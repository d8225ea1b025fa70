#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>

#include "read/source.hpp"
#include "wsdl/service.hpp"

namespace flatproof::wsdl {
namespace {

constexpr std::size_t kLargestWsdl = 64U << 20U;
constexpr std::size_t kPiece = 256U << 10U;

/// `fill` is given room until it leaves some.
template <typename Fill>
std::string bounded(Fill fill) {
  std::string bytes;
  for (std::size_t size = kPiece; size == kPiece;) {
    if (bytes.size() > kLargestWsdl) throw Error("it is over 64 MiB, too large for a WSDL");
    bytes.resize(bytes.size() + kPiece);
    size = fill(std::span(bytes).last(kPiece));
    bytes.resize(bytes.size() - kPiece + size);
  }
  return bytes;
}

std::string gunzipped(std::string_view packed) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = to_u32(packed.size());
  constexpr int kGzip = 16;
  if (inflateInit2(&stream, MAX_WBITS + kGzip) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> cleanup(&stream, inflateEnd);
  return bounded([&](std::span<char> room) {
    stream.next_out = reinterpret_cast<Bytef*>(room.data());
    stream.avail_out = to_u32(room.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_STREAM_END && (status != Z_OK || stream.avail_out > 0))
      throw Error("its gzip data is damaged or cut off");
    return room.size() - stream.avail_out;
  });
}

}  // namespace

std::string read_wsdl(const std::string& path, const spec::Overlay& overlay) {
  const std::optional<std::string> laid_over = overlay ? overlay(path) : std::nullopt;
  const auto source = laid_over ? read::open_memory(*laid_over) : read::open_file(path);
  std::string bytes = bounded([&](std::span<char> room) { return source->read(room); });
  return bytes.starts_with("\x1F\x8B") ? gunzipped(bytes) : bytes;
}

std::shared_ptr<const Service> load_service(const spec::Node& file, const spec::Overlay& overlay) {
  const std::string path = file.path();
  try {
    return std::make_shared<const Service>(parse_xml(read_wsdl(path, overlay)));
  } catch (const Error& error) {
    file.fail(fmt::format("the WSDL {}: {}", path, error.what()), error.help());
  }
}

}  // namespace flatproof::wsdl
