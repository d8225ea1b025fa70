#include "mock/answers.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "wsdl/resource.hpp"

namespace flatproof::mock {

std::string text_of(const Fault& fault) {
  constexpr std::array kCodes{"Client.validationError", "Server.processingError",
                              "Client.authenticationError"};
  constexpr std::array kOpenings{"Validation error occurred. ", "Processing error occurred. ", ""};
  const auto kind = std::to_underlying(fault.kind);
  const std::string& first = fault.complaints[0].message;
  std::string text =
      fmt::format("<SOAP-ENV:Fault><faultcode>SOAP-ENV:{}</faultcode><faultstring>{}", kCodes[kind],
                  fault.is_bare ? "" : kOpenings[kind]);
  wsdl::append_escaped(text, first);
  text += "</faultstring>";
  if (!fault.is_bare) {
    const bool is_validation = fault.kind == Fault::Kind::validation;
    Xml detail{is_validation ? "Validation_Fault" : "Processing_Fault"};
    if (!is_validation) detail.add("Detail_Message", first);
    for (const Complaint& each :
         std::span(fault.complaints).first(is_validation ? fault.complaints.size() : 0))
      detail.add("Validation_Error").children = {
          {"Message", each.message}, {"Detail_Message", each.message}, {"Xpath", each.xpath}};
    append_xml(text += "<detail>", detail);
    text += "</detail>";
  }
  return text + "</SOAP-ENV:Fault>";
}

std::string invalid_id(std::string_view id, std::string_view type) {
  return fmt::format("Invalid ID value.  '{}' is not a valid ID value for type = '{}'", id, type);
}

std::string missing_element(const std::string& name, const std::string& parent) {
  return fmt::format("Element Content '{}' is required, on internal element '{}'", name,
                     absl::StrReplaceAll(parent, {{"_", " "}}));
}

Xml fitted(const Xml& loose, const wsdl::Element& declaration) {
  const wsdl::Type& type = *declaration.type;
  Xml fit{declaration.name, type.value ? loose.text : "", {}, declaration.is_attribute};
  if (type.value && type.value->kind == spec::Target::Kind::boolean)
    fit.text = fit.text == "true" || fit.text == "1" ? "1" : "0";
  std::vector<std::pair<const wsdl::Element*, const Xml*>> placed;
  const Names& id_types = type.id_types();
  for (const Xml& child : loose.children) {
    const wsdl::Element* element = counterpart(type, child.name);
    const bool is_foreign_id = child.name == "ID" && !id_types.empty() &&
                               !std::ranges::contains(id_types, child.text_at("type"));
    if (element != nullptr && !is_foreign_id) placed.emplace_back(element, &child);
  }
  std::ranges::stable_sort(placed, {}, [](const auto& each) { return each.first; });
  for (const auto& [element, child] : placed) fit.children.push_back(fitted(*child, *element));
  return fit;
}

std::pair<std::size_t, std::size_t> add_paging(Xml& response, const Xml& request,
                                               std::size_t total) {
  const auto figure = [&](const char* path, std::size_t usual) {
    std::size_t stated = 0;
    return absl::SimpleAtoi(request.text_at(path), &stated) && stated > 0 ? stated : usual;
  };
  const std::size_t count = std::min<std::size_t>(figure("Response_Filter/Count", 100), 999);
  const std::size_t page = figure("Response_Filter/Page", 1);
  const std::size_t first = std::min(std::min(page - 1, total) * count, total);
  const std::size_t end = std::min(first + count, total);
  response.add("Response_Results").children = {
      {"Total_Results", std::to_string(total)},
      {"Total_Pages", std::to_string((total + count - 1) / count)},
      {"Page_Results", std::to_string(end - first)},
      {"Page", std::to_string(page)}};
  return {first, end};
}

}  // namespace flatproof::mock
