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
  std::string so_far;
  for_each_piece(source, [&](std::string_view piece) { so_far = digest(so_far + digest(piece)); });
  return so_far;
}

}  // namespace flatproof::deliver
