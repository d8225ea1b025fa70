#include <algorithm>

#include <fmt/format.h>

#include "checks/listed_values.hpp"
#include "checks/near_miss.hpp"
#include "value/json_cell.hpp"
#include "value/text.hpp"

namespace flatproof::checks {
namespace {

struct Reference {
  std::string_view type;
  std::string_view id;
};
using References = std::optional<std::vector<Reference>>;

/// `[{"type": "T", "id": "A"}]`, or `{"T": "A"}` alone or in a list.
References json_references(std::string_view text) {
  JsonCell cell;
  if (cell.read(text)) return std::nullopt;
  std::vector<Reference> references(cell.objects());
  for (const JsonCell::Member& member : cell.members()) {
    const auto is = [&](std::string_view key) { return equal_ignoring_case(member.key, key); };
    if (is("type") || is("id_type")) {
      references[member.object].type = member.text;
    } else if (is("id") || is("value")) {
      references[member.object].id = member.text;
    } else {
      references.push_back({member.key, member.text});
    }
  }
  const auto half = [](const Reference& each) { return each.type.empty() && !each.id.empty(); };
  return std::ranges::any_of(references, half) ? References() : references;
}

/// `T=A; U=B`
References plain_references(std::string_view text) {
  std::vector<Reference> references;
  while (!text.empty()) {
    const std::string_view entry = text.substr(0, text.find_first_of(";|,\n"));
    text.remove_prefix(std::min(entry.size() + 1, text.size()));
    if (is_blank(entry)) continue;
    const std::size_t mark = entry.find_first_of("=:");
    if (mark == std::string_view::npos) return std::nullopt;
    references.push_back({trim(entry.substr(0, mark)), trim(entry.substr(mark + 1))});
  }
  return references;
}

References references_in(std::string_view text) {
  text = trim(text);
  const bool is_json = text.starts_with('[') || text.starts_with('{');
  return is_json ? json_references(text) : plain_references(text);
}

class LookupList : public ColumnTest {
 public:
  explicit LookupList(const Binding& binding) : ColumnTest(binding) {
    const spec::Node parameter = spec::structured(binding.parameter());
    parameter.allow_only({"view", "column", "id_type"});
    id_type_ = parameter.get("id_type").name();
    values_ = values_in_extract(binding, parameter);
  }

  void find_failures(Rows& rows, RowList& failures) const override {
    reject_cells(rows, failures, [&](const Cell& cell) {
      const References references = references_in(cell.text());
      return references && !first_missing(*references);
    });
  }

  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override {
    // One plain entry is known to pass. Of other lists, only that equal rules judge them alike.
    Names entries = values_.set->sorted();
    const std::size_t digest = std::hash<std::string>()(fmt::to_string(fmt::join(entries, "\xFF")));
    std::erase_if(entries, [](auto& id) {
      return id.find_first_of(";|,\n") != std::string::npos || trim(id) != id;
    });
    for (std::string& entry : entries) entry.insert(0, id_type_ + "=");
    return claims.any(
        {claims.in(text, claims.languages.listing(entries), {}),
         claims.in(text, nullptr, fmt::format("references {} {}", to_lower(id_type_), digest))});
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    const spec::Field value = field(row);
    const References references = references_in(value.text);
    if (!references) {
      return {
          Message("{} `{}` is not a list of references", name(), value.datum()),
          Message(R"(write {0}=ID; Other_Type=ID, or [{{"type": "{0}", "id": "ID"}}])", id_type_)};
    }
    const std::string_view id = first_missing(*references).value_or("");
    return {Message("{} has the {} `{}`, which is not {}", name(), id_type_,
                    Datum(id, value.column->sensitive), values_.description),
            near_miss(id, [&](auto text) { return values_.holds(text); })};
  }

 private:
  [[nodiscard]] std::optional<std::string_view> first_missing(
      const std::vector<Reference>& references) const {
    for (const auto& [type, id] : references) {
      if (equal_ignoring_case(type, id_type_) && !values_.holds(id)) return id;
    }
    return std::nullopt;
  }

  std::string id_type_;
  ListedValues values_;
};

}  // namespace

extern const Check kLookupList{
    .code =
        {"LOOKUP_LIST", "an entry of a reference list is not in its extract",
         "The cell lists references, such as worktags, as `Type=ID; Type=ID`, as JSON "
         "`[{\"type\": \"Type\", \"id\": \"ID\"}]` or as JSON `{\"Type\": \"ID\"}`. Every ID of "
         "the `id_type` must be in the extract. A cell that is no such list fails too."},
    .subject = Subject::each_column,
    .parameter =
        R"({ view = "cost_centers", column = "cost_center", id_type = "Cost_Center_Reference_ID" })",
    .bind = bind<LookupList>,
};

}  // namespace flatproof::checks
