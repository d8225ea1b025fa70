#pragma once

#include "wsdl/mapping.hpp"

namespace flatproof::wsdl {

/// Gives a part the value that an entry of `fields` states for it, from the rows of `table`.
void read_field(const spec::Spec& spec, spec::TableId table, const spec::Node& field, Part& part,
                std::vector<Source>& sources);

}  // namespace flatproof::wsdl
