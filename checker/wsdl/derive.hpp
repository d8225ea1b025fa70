#pragma once

#include <functional>
#include <vector>

#include "wsdl/mapping.hpp"

namespace flatproof::wsdl {

/// Names the column that holds an extract's IDs.
using IdColumn = std::function<spec::Node(const spec::Extract&)>;

/// The rules that make every ready record a valid request, and the lookups of the IDs in it. They
/// are ordinary rules, so the engine, `lint`, `diff` and `generate` need to know nothing of WSDLs.
[[nodiscard]] std::vector<spec::Rule> derive_rules(const spec::Spec& spec, const Mapping& mapping,
                                                   const IdColumn& id_column);

}  // namespace flatproof::wsdl
