#pragma once

#include "value/finding.hpp"

namespace flatproof::reports {

/// Text for a page, whatever it holds.
[[nodiscard]] std::string in_html(std::string_view text);

/// A row in HTML, cut into its layout's columns, each under its positions and over its name.
[[nodiscard]] std::string ruler_of(const Excerpt& excerpt);

}  // namespace flatproof::reports
