#include "cli/delivery/request_log.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace flatproof::cli {

RequestLog::RequestLog(reports::Output& file, std::string_view xml_space) : file_(file) {
  file_.write(fmt::format("<requests xmlns:wd=\"{}\">\n", wsdl::escaped(xml_space)));
}

void RequestLog::add(const wsdl::Xml& request) {
  std::string text;
  append_xml(text, request);
  // Text has no bare `<`, so this only parts elements.
  file_.write(absl::StrReplaceAll(text, {{"><wd:", ">\n<wd:"}}) + "\n");
}

void RequestLog::finish() { file_.write("</requests>\n"); }

}  // namespace flatproof::cli
