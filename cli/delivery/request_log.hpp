#pragma once

#include "reports/output.hpp"
#include "wsdl/xml.hpp"

namespace flatproof::cli {

/// The file of `--requests`: one XML document, with no envelope and so no login.
class RequestLog {
 public:
  RequestLog(reports::Output& file, std::string_view xml_space);

  void add(const wsdl::Xml& request);
  void finish();

 private:
  reports::Output& file_;
};

}  // namespace flatproof::cli
