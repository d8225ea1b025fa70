#include "analyze/draft.hpp"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>

#include "value/text.hpp"
#include "wsdl/mapping.hpp"

namespace flatproof::analyze {
namespace {

using spec::ColumnId;
using spec::TableId;
using wsdl::Element;

constexpr int kDeepestOptional = 2;
constexpr int kDeepest = 8;

/// A name's letters and digits, less the words that only say what kind of name it is.
std::string stem_of(const std::string& name) {
  std::string stem = absl::StrReplaceAll(
      "_" + absl::AsciiStrToLower(name) + "_",
      {{"_amt_", "amount"}, {"_ee_", "employee"}, {"_emp_", "employee"}, {"_acct_", "account"}});
  std::erase_if(stem, [](char c) { return !absl::ascii_isalnum(c); });
  for (const char* ending : {"id", "reference", "amount"}) {
    if (stem != ending) stem = std::string(absl::StripSuffix(stem, ending));
  }
  return stem;
}

std::string likely_id_type(const Element& reference) {
  const Names& types = reference.type->id_types();
  const auto own = std::ranges::find(types, stem_of(reference.name), stem_of);
  if (own != types.end()) return *own;
  const auto code = std::ranges::find(types, stem_of(reference.name) + "code", stem_of);
  if (code != types.end()) return *code;
  for (const char* usual : {"Employee_ID", "Cost_Center_Reference_ID"}) {
    if (std::ranges::contains(types, usual)) return usual;
  }
  return types.empty() ? "" : types[types.size() > 1 && types[0] == "WID" ? 1 : 0];
}

class Drafter {
 public:
  Drafter(const spec::Spec& spec, const wsdl::Operation& operation, const wsdl::Resource& resource)
      : spec_(spec), operation_(operation), resource_(resource), root_(wsdl::root_table(spec)) {}

  std::string run() {
    for (TableId id = 0; id < spec_.tables.size() && resource_.data != nullptr; ++id) {
      const spec::Table& table = spec_.table(id);
      if (id == root_ || table.is_variant || is_control(spec_, spec_.table(spec_.placed(id))))
        continue;
      if (const Element* element = best_element_for(id)) children_.emplace_back(id, element);
    }
    std::string text = map_of(root_, operation_.request, "");
    if (resource_.data != nullptr) text += map_of(root_, *resource_.data, resource_.data->name);
    for (const auto& [table, element] : children_)
      text += map_of(table, *element, fmt::format("{}/{}", resource_.data->name, element->name));
    return text;
  }

 private:
  [[nodiscard]] std::optional<ColumnId> column_for(TableId id, const Element& element) const {
    const spec::Table& table = spec_.table(id);
    const std::string stem = stem_of(element.name);
    const auto suits = [&](const spec::Column& column) {
      // `deduction_id` as a key names the record, and does not choose Deduction_Reference.
      const bool is_key = id == root_ && spec_.record && spec_.record->key.size() == 1 &&
                          &column == &table.column(spec_.record->key[0]);
      if (element.type->is_reference() && column.type == spec::ColumnType::decimal) return false;
      return !column.absent && !(is_key && element.type->is_reference() && element.choice != 0) &&
             (!element.type->value || can_convert(type_of(column), *element.type->value));
    };
    // `account` is Ledger_Account_Reference, but not also the optional
    // Alternate_Ledger_Account_Reference.
    auto found = std::ranges::find_if(
        table.columns, [&](auto& each) { return suits(each) && stem_of(each.name) == stem; });
    if (found == table.columns.end() && element.is_required && element.type->is_reference())
      found = std::ranges::find_if(table.columns, [&](auto& each) {
        return suits(each) && stem_of(each.name) == stem_of(likely_id_type(element));
      });
    if (found == table.columns.end() && element.is_required)
      found = std::ranges::find_if(table.columns, [&](auto& each) {
        return suits(each) && stem_of(each.name).size() > 3 && stem.ends_with(stem_of(each.name));
      });
    if (const auto is_amount =
            [](auto& each) { return each.is_number() && has_word(each.name, "amount amt"); };
        found == table.columns.end() && stem == "amount" &&
        std::ranges::count_if(table.columns, is_amount) == 1)
      found = std::ranges::find_if(table.columns, is_amount);
    return found == table.columns.end() ? std::nullopt
                                        : std::optional(to_u32(found - table.columns.begin()));
  }

  /// The repeating group that most of a child table's columns are named for.
  [[nodiscard]] const Element* best_element_for(TableId table) const {
    const Element* best = nullptr;
    std::ptrdiff_t most = -1;
    for (const Element& group : resource_.data->type->children) {
      const bool is_taken =
          std::ranges::contains(children_, &group, [](auto& each) { return each.second; });
      if (!group.repeats() || !group.type->is_group() || is_taken) continue;
      const auto matches = std::ranges::count_if(
          group.type->children, [&](auto& each) { return column_for(table, each).has_value(); });
      if (matches > std::exchange(most, std::max(most, matches))) best = &group;
    }
    return best;
  }

  [[nodiscard]] bool is_elsewhere(const Element& element) const {
    return &element == resource_.data || &element == resource_.reference ||
           &element == resource_.add_only || (element.is_attribute && element.name == "version") ||
           std::ranges::contains(children_, &element, [](auto& each) { return each.second; });
  }

  std::string field_line(TableId table, const Element& element, const std::string& path,
                         bool is_in_force) {
    std::optional<ColumnId> column = is_in_force ? column_for(table, element) : std::nullopt;
    const bool is_id = table == root_ && path == resource_.id_path;
    if (is_id && !column && spec_.record && spec_.record->key.size() == 1 &&
        !resource_.data->repeats())
      column = spec_.record->key[0];
    if (column && !used_.emplace(table, *column).second) column.reset();
    std::string note = element.type->value ? describe(*element.type->value)
                                           : listed(element.type->id_types(), "or");
    if (!element.type->id_types("parent_type").empty()) note += "; parent_type and parent_id";
    if (element.choice != 0) note = "one of a choice; " + note;
    if (element.is_required && is_in_force) note = "REQUIRED; " + note;
    return fmt::format(
        "  {}{{ to = {}, column = {}{} }},  # {}\n", column ? "" : "# ", toml_string(path),
        toml_string(column ? spec_.table(table).columns[*column].name : ""),
        element.type->value ? "" : ", id_type = " + toml_string(likely_id_type(element)),
        printable(note));
  }

  /// A column that is named like an ID type of a list of references, as a worktag's is.
  std::string worktag_lines(TableId table, const Element& element, const std::string& path) {
    std::string text;
    const Names& types = element.type->id_types();
    const auto& columns = spec_.table(table).columns;
    for (ColumnId id = 0; id < columns.size() && element.name == "Worktags_Reference"; ++id) {
      const auto type = std::ranges::find(types, stem_of(columns[id].name), stem_of);
      const bool is_of_root = table != root_ && spec_.shares_rows(table, root_) &&
                              spec_.table(root_).find_column(columns[id].name);
      if (type != types.end() && !columns[id].absent && !is_of_root &&
          used_.emplace(table, id).second)
        text += fmt::format("  {{ to = {}, column = {}, id_type = {} }},\n", toml_string(path),
                            toml_string(columns[id].name), toml_string(*type));
    }
    return text;
  }

  /// `optional` counts the groups on the way that need not be there.
  std::string fields_of(TableId table, const Element& group, const std::string& prefix,
                        int optional, int depth) {
    std::string text;
    for (const Element& element : group.type->children) {
      const std::string path = prefix + element.name;
      const int inside = optional + (element.is_required && element.choice == 0 ? 0 : 1);
      if (is_elsewhere(element)) continue;
      if (!element.type->is_group()) {
        text += field_line(table, element, path, optional == 0);
        if (optional == 0) text += worktag_lines(table, element, path);
      } else if (inside <= kDeepestOptional && depth < kDeepest) {
        text += fields_of(table, element, path + "/", inside, depth + 1);
      } else {
        text += fmt::format("  # {}/...\n", printable(path));
      }
    }
    return text;
  }

  std::string map_of(TableId table, const Element& element, const std::string& path) {
    const std::string fields = fields_of(table, element, "", 0, 0);
    if (fields.empty() && path.empty()) return {};
    return fmt::format("\n[[workday.map]]\ntable = {}\n{}fields = [\n{}]\n",
                       toml_string(spec_.table(table).name),
                       path.empty() ? "" : "element = " + toml_string(path) + "\n", fields);
  }

  const spec::Spec& spec_;
  const wsdl::Operation& operation_;
  const wsdl::Resource& resource_;
  TableId root_;
  std::vector<std::pair<TableId, const Element*>> children_;
  std::set<std::pair<TableId, ColumnId>> used_;
};

}  // namespace

std::string draft_mapping(const spec::Spec& spec, const wsdl::Service& service,
                          const wsdl::Operation& operation, const std::string& wsdl) {
  return fmt::format(
      "# A draft, matched by names alone: check each line, and each `id_type`.\n[workday]\nwsdl = "
      "{}\noperation = {}\n{}",
      toml_string(wsdl), toml_string(operation.name),
      Drafter(spec, operation, resource_of(service, operation)).run());
}

}  // namespace flatproof::analyze
