#include "value/json_cell.hpp"

#include "value/json_value.hpp"

namespace flatproof {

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
