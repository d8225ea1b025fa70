#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flatproof {

/// The objects in a cell of JSON, with every value as text.
class JsonCell {
 public:
  struct Member {
    std::size_t object;  // from 0
    std::string_view key;
    std::string_view text;  // a number as written, null as nothing, a list or object as its JSON
  };

  /// Reads a list of objects, or one object. Returns what is wrong, or nothing.
  /// What it read stays valid until this thread reads another cell.
  [[nodiscard]] std::optional<std::string> read(std::string_view json);

  [[nodiscard]] std::size_t objects() const { return objects_; }
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }

 private:
  std::size_t objects_ = 0;
  std::vector<Member> members_;
};

}  // namespace flatproof
