#pragma once

#include <string>

#include "plan/plan.hpp"

namespace flatproof::analyze {

/// What is in force once every `extends` and every change to a rule has been applied: the framing,
/// and for each table a ruler of its positions, its columns and its rules.
[[nodiscard]] std::string outline(const plan::Plan& plan);

/// Where an element's value comes from, in words.
[[nodiscard]] std::string origin_of(const spec::Spec& spec, const wsdl::Mapping& mapping,
                                    const wsdl::Part& part);

/// How a derived column comes about, but for which map it is looked up in.
[[nodiscard]] std::string origin_of(const spec::Spec& spec, spec::TableId table,
                                    spec::ColumnId column);

}  // namespace flatproof::analyze
