#pragma once

#include <string_view>

#include "deliver/connection.hpp"
#include "deliver/request.hpp"

namespace flatproof::deliver {

/// Makes a server's words fit for a report. They may quote whatever was sent to it.
class Echo {
 public:
  explicit Echo(const Credentials& credentials) : credentials_(credentials) {}

  /// Notes the sensitive values of a request, which must outlive this.
  void beware_of(const Request& request) { note(request, request.xml()); }

  /// The values of `about` count as data, for the reports that show only shapes.
  [[nodiscard]] Message operator()(std::string_view words, const Request* about = nullptr) const;

 private:
  void note(const Request& request, const Xml& element);

  const Credentials& credentials_;
  std::vector<std::string> secrets_;  // in lower case
  bool hides_digits_ = false;         // a number or a date can come back in any spelling
};

}  // namespace flatproof::deliver
