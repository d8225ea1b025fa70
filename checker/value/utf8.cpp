#include <simdjson.h>

#include "value/text.hpp"

namespace flatproof {

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

}  // namespace flatproof
