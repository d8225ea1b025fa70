#pragma once

#include <string>

#include "wsdl/service.hpp"

namespace flatproof::wsdl {

/// How a `Get_` operation is asked for objects by their IDs.
struct Finder {
  const Operation* operation;
  const Element* reference;  // in `Request_References`
  const Element* item;       // in `Response_Data`
  const Element* data;       // in the item
};

/// Nothing unless the operation has Workday's usual shape.
[[nodiscard]] std::optional<Finder> finder_of(const Operation& get);

/// What an operation saves, as far as Workday's habits of naming tell. Any part may be missing.
struct Resource {
  const Element* data = nullptr;       // in the request: one object's values
  const Element* reference = nullptr;  // in the request: the object to update
  const Element* add_only = nullptr;
  const Element* answer = nullptr;  // in the response: the object that was saved
  std::string id_path{};            // from `data` to the ID that the sender gives the object
  std::string id_type{};
  Names id_types{};  // all under which that ID names it
  std::optional<Finder> finder{};
};

[[nodiscard]] Resource resource_of(const Service& service, const Operation& operation);

/// The element of a `Get_` response that gives back what was sent under this name; null if none.
[[nodiscard]] const Element* counterpart(const Type& in_response, const std::string& sent);

}  // namespace flatproof::wsdl
