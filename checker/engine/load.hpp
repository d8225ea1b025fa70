#pragma once

#include "spec/spec.hpp"

namespace flatproof::engine {

/// `spec::load`, for a spec that is to become a plan: its extracts may have layouts.
[[nodiscard]] spec::Spec load(const std::string& path, const spec::Loading& loading = {});

/// A `spec::LayoutReader`. The file must pass its layout, trailers and all.
void read_by_layout(const spec::Extract& extract, std::span<const spec::Node> columns,
                    const spec::Overlay& overlay, const spec::RowTaker& take);

}  // namespace flatproof::engine
