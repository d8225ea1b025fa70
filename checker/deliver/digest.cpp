#include "deliver/digest.hpp"

#include <array>

#include <absl/strings/escaping.h>
#include <openssl/sha.h>

namespace flatproof::deliver {

std::string digest(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), hash.data());
  return absl::BytesToHexString({reinterpret_cast<const char*>(hash.data()), hash.size() / 2});
}

std::string digest(read::Source& source) {
  std::string piece(256U << 10U, '\0');
  std::string so_far;
  for (std::size_t size = 0; (size = source.read(piece)) > 0;)
    so_far = digest(so_far + digest({piece.data(), size}));
  return so_far;
}

}  // namespace flatproof::deliver
