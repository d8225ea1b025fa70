#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "spec/framing.hpp"
#include "value/finding.hpp"

// Names a file that is not what its layout says, so that the user gets one message and not one a
// row. Nothing here changes how a file is read.
namespace flatproof::read {

inline constexpr std::size_t kSignatureSize = 4096;

/// The encoding that the first bytes give away: a form of Unicode, or EBCDIC. Usually none.
[[nodiscard]] std::string_view evident_encoding(std::string_view head);

/// Throws `Error` if the first bytes are those of an archive, a workbook or other binary data.
void refuse_binary(std::string_view head, const std::string& name, const spec::Framing& framing);

/// What to say if the first bytes are plainly in another encoding than the layout's.
[[nodiscard]] std::optional<Wording> other_encoding(std::string_view head,
                                                    const spec::Framing& framing);

}  // namespace flatproof::read
