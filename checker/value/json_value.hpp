#pragma once

#include <simdjson.h>

#include "value/text.hpp"

// simdjson's on-demand reader, because only it gives a number's text: 0.10 must not become a
// double.
namespace flatproof {

namespace json = simdjson::ondemand;

inline constexpr int kDeepestJson = 64;

/// Visits all of a value, since the reader validates only what it is asked for. Returns its text.
inline std::string_view consume(json::value value, int depth) {
  if (depth > kDeepestJson) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  const std::string_view token = trim(value.raw_json_token());
  switch (value.type().value()) {
    case json::json_type::string:
      return value.get_string().value();
    case json::json_type::number:
      static_cast<void>(value.get_double().value());
      return token;
    case json::json_type::boolean:
      static_cast<void>(value.get_bool().value());
      return token;
    case json::json_type::null:
      if (token != "null") throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
      return {};
    case json::json_type::array:
      for (json::value item : value.get_array()) consume(item, depth + 1);
      break;
    case json::json_type::object:
      for (json::field member : value.get_object()) consume(member.value(), depth + 1);
      break;
  }
  const char* end = value.current_location();
  return trim({token.data(), static_cast<std::size_t>(end - token.data())});
}

}  // namespace flatproof
