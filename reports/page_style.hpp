#pragma once

#include <string_view>

namespace flatproof::reports {

/// `page.css`, which the build compiles in.
extern const std::string_view kPageStyle;

}  // namespace flatproof::reports
