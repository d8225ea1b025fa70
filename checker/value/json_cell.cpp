// simdjson's on-demand reader, because only it gives a number's text: 0.10 must not become a
// double.
#include "value/json_cell.hpp"

#include <simdjson.h>

#include "value/text.hpp"

namespace flatproof {
namespace {

namespace json = simdjson::ondemand;

constexpr int kDeepestNesting = 64;

/// Visits all of a value, since the reader validates only what it is asked for. Returns its text.
std::string_view consume(json::value value, int depth) {
  if (depth > kDeepestNesting) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  const std::string_view token = trim(value.raw_json_token());
  switch (value.type()) {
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

}  // namespace

std::optional<std::string> JsonCell::read(std::string_view json) {
  thread_local json::parser parser;
  thread_local std::string padded;
  padded.reserve(json.size() + simdjson::SIMDJSON_PADDING);
  padded = json;
  objects_ = 0;
  members_.clear();
  const auto add = [&](json::object object) {
    for (json::field member : object) {
      const std::string_view key = member.unescaped_key();
      members_.push_back({objects_, key, consume(member.value(), 1)});
    }
    ++objects_;
  };
  try {
    json::document document = parser.iterate(padded.data(), padded.size(), padded.capacity());
    if (document.type() == json::json_type::object) {
      add(document.get_object());
    } else {
      for (json::object object : document.get_array()) add(object);
    }
    if (document.current_location().error() == simdjson::SUCCESS) return "text follows its end";
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::DEPTH_ERROR) return "it is nested more than 64 deep";
    if (error.error() == simdjson::INCORRECT_TYPE) return "it holds something else";
    return "it is not valid JSON";
  }
  return std::nullopt;
}

}  // namespace flatproof
