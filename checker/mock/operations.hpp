#pragma once

#include <optional>

#include "mock/scrutiny.hpp"
#include "wsdl/resource.hpp"

// What the mock does with a request that its schema allows. Each throws a `Fault` to refuse one.
namespace flatproof::mock {

struct Context {
  const Tenant& tenant;
  Store& store;
  bool only_validates;
};

/// Any operation that is no `Get_`.
[[nodiscard]] Xml save(const Context& context, const wsdl::Operation& operation,
                       const wsdl::Resource& resource, const Xml& request);

/// `kind` is what the operation lists when it is given no references; empty if that is not known.
[[nodiscard]] Xml get(const Context& context, const wsdl::Operation& operation,
                      const std::string& kind, const Xml& request);

/// `Get_References` and the two about imports, which need no WSDL. Nothing for any other.
[[nodiscard]] std::optional<Xml> ask_integrations(const Context& context, const Xml& request);

/// With its WID, and its ID under each type.
[[nodiscard]] Xml reference_to(const Object& object, const std::string& name);

}  // namespace flatproof::mock
