#pragma once

#include <set>
#include <string_view>

#include <absl/container/flat_hash_set.h>

#include "deliver/connection.hpp"
#include "deliver/request.hpp"

namespace flatproof::deliver {

/// Makes a server's words fit for a report. They may quote whatever was sent to it, in part, in
/// another letter case or with its digits grouped otherwise. So masking goes word by word.
class Echo {
 public:
  explicit Echo(const Credentials& credentials) : credentials_(credentials) {}

  void beware_of(const Request& request) { note(request, request.xml()); }

  [[nodiscard]] Message operator()(std::string_view words) const;

 private:
  void note(const Request& request, const Xml& element);
  [[nodiscard]] bool is_secret(const std::string& word, bool is_quoted) const;
  [[nodiscard]] std::string without_credentials(std::string_view words) const;

  const Credentials& credentials_;

  // The words of what was sent, in lower case.
  absl::flat_hash_set<std::string> plain_;
  std::set<std::string> secret_;
  bool has_secret_digits_ = false;
};

}  // namespace flatproof::deliver
