#pragma once

#include <span>
#include <string>
#include <string_view>

#include "deliver/soap.hpp"
#include "wsdl/service.hpp"

// Workday's wordings, and the shapes of its answers.
namespace flatproof::mock {

using deliver::Complaint;
using wsdl::Xml;

/// Thrown to end a request with a SOAP fault.
struct Fault {
  enum class Kind : std::uint8_t { validation, processing, authentication };

  Kind kind;
  std::vector<Complaint> complaints;
  bool is_bare = false;  // its message stands alone, with no detail
};

/// The `Fault` element.
[[nodiscard]] std::string text_of(const Fault& fault);

[[nodiscard]] std::string invalid_id(std::string_view id, std::string_view type);
[[nodiscard]] std::string missing_element(const std::string& name, const std::string& parent);

/// Of what `loose` holds, all that the declaration has a place for, in its order and under its
/// names.
[[nodiscard]] Xml fitted(const Xml& loose, const wsdl::Element& declaration);

/// Adds the `Response_Results` for the page that a request asks for, and returns where that page
/// starts and ends among `total` results.
std::pair<std::size_t, std::size_t> add_paging(Xml& response, const Xml& request,
                                               std::size_t total);

}  // namespace flatproof::mock
