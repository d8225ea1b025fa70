#include <algorithm>

#include <fmt/format.h>

#include "checks/listed_values.hpp"
#include "checks/near_miss.hpp"
#include "value/references.hpp"
#include "value/text.hpp"

namespace flatproof::checks {
namespace {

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
            values_.why_missed(id)};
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
