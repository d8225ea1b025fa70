#include "value/json_report.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "value/error.hpp"
#include "value/json_value.hpp"

namespace flatproof {
namespace {

class Report {
 public:
  Report(const std::string& path, std::string text, const Names& names, const EntryTaker& take)
      : path_(path),
        text_(std::move(text)),
        names_(names),
        take_(take),
        fields_(names.size()),
        was_found_(names.size()) {
    text_.reserve(text_.size() + simdjson::SIMDJSON_PADDING);
    reached_ = text_.data();
  }

  void read() {
    json::document document;
    if (parser_.iterate(text_.data(), text_.size(), text_.capacity()).get(document) !=
        simdjson::SUCCESS) {
      move_to(text_.data() + valid_utf8_size(text_));
      fail(is_utf8(text_) ? "it is not valid JSON, or it is cut off"
                          : "the line is not valid utf-8");
    }
    try {
      read_top(document);
      if (document.current_location().error() == simdjson::SUCCESS)
        throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    } catch (const simdjson::simdjson_error& error) {
      if (const char* at = nullptr; document.current_location().get(at) == simdjson::SUCCESS)
        move_to(at);
      if (error.error() == simdjson::DEPTH_ERROR) fail("it is nested more than 64 deep");
      if (error.error() == simdjson::INCORRECT_TYPE)
        fail("it is not a list of objects", kWhatIsRead);
      fail("it is not valid JSON, or it is cut off");
    }
    for (std::size_t i = 0; i < names_.size() && entries_ > 0; ++i) {
      if (!was_found_[i])
        throw Error(fmt::format("no entry of {} has `{}`", path_, names_[i]),
                    suggestion(names_[i], {seen_.begin(), seen_.end()}));
    }
  }

 private:
  static constexpr const char* kWhatIsRead =
      "a RaaS report lists its rows in `Report_Entry`, and a WQL answer in `data`";

  [[noreturn]] void fail(std::string_view message, std::string help = {}) const {
    throw Error(fmt::format("{}:{}: {}", path_, line_, message), std::move(help));
  }

  void move_to(const char* place) {
    if (place <= reached_) return;
    line_ += std::count(reached_, place, '\n');
    reached_ = place;
  }

  void read_top(json::document& document) {
    if (document.type() == json::json_type::array) return read_entries(document.get_array());
    std::uint64_t total = 0;
    bool has_list = false;
    for (json::field member : document.get_object()) {
      const std::string_view key = member.unescaped_key();
      if (key == "Report_Entry" || key == "data") {
        read_entries(member.value().get_array());
        has_list = true;
      } else if (key != "total" || member.value().get(total) != simdjson::SUCCESS) {
        consume(member.value(), 1);
      }
    }
    if (!has_list) fail("it has no list of entries", kWhatIsRead);
    if (total > entries_)
      throw Error(fmt::format("{} has {} of its `total` of {}", path_, counted(entries_, "row"),
                              with_commas(total)),
                  "it is one page of the answer; fetch them all");
  }

  void read_entries(json::array entries) {
    for (json::value entry : entries) {
      move_to(entry.raw_json_token().data());
      std::ranges::fill(fields_, "");
      read_object(entry.get_object(), "", 1);
      ++entries_;
      take_(line_, fields_);
    }
  }

  void read_object(json::object object, const std::string& prefix, int depth) {
    constexpr std::uint64_t kEntriesForNames = 100;
    if (depth > kDeepestJson) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
    for (json::field member : object) {
      const std::string name = prefix + std::string(member.unescaped_key().value());
      const json::json_type type = member.value().type();
      const auto is_named = [&](const std::string& each) {
        return equal_ignoring_case(each, name);
      };
      if (type == json::json_type::object && std::ranges::any_of(names_, is_named))
        fail(fmt::format("`{}` is an object, and not a value", name),
             fmt::format("name a part of it, such as `{}.id`", name));
      if (type == json::json_type::array && std::ranges::any_of(names_, is_named))
        fail(fmt::format("`{}` is a list, and not a value", name));
      if (type == json::json_type::object) {
        read_object(member.value().get_object(), name + ".", depth + 1);
        continue;
      }
      const std::string_view text = consume(member.value(), depth);
      if (entries_ < kEntriesForNames) seen_.insert(name);
      for (std::size_t i = 0; i < names_.size(); ++i) {
        if (!is_named(names_[i])) continue;
        fields_[i] = text;
        was_found_[i] = true;
      }
    }
  }

  const std::string& path_;
  std::string text_;
  const Names& names_;
  const EntryTaker& take_;
  json::parser parser_;
  std::vector<std::string_view> fields_;
  std::vector<bool> was_found_;
  std::set<std::string> seen_;
  std::uint64_t entries_ = 0;
  std::uint64_t line_ = 1;
  const char* reached_ = nullptr;
};

}  // namespace

void read_json_report(const std::string& path, std::string text, const Names& names,
                      const EntryTaker& take) {
  Report(path, std::move(text), names, take).read();
}

}  // namespace flatproof
