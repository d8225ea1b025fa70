// A change in what is sent is never `same`, and is neither tighter nor looser.
#include <map>

#include <fmt/core.h>

#include "analyze/diff.hpp"
#include "analyze/outline.hpp"
#include "logic/meaning.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

struct Sent {
  std::string meaning;  // differs just when what is sent can
  std::string words;
  Place place;
  std::string table{};
  std::string column{};
};

using Outline = std::map<std::string, Sent>;

class Outliner {
 public:
  explicit Outliner(const plan::Plan& plan) : spec_(plan.spec), mapping_(*plan.mapping) {}

  Outline run() {
    const wsdl::Resource& resource = mapping_.resource;
    const auto add = [&](const char* name, const std::string& value) {
      outline_[name] = {value, value, mapping_.place};
    };
    add("the operation", fmt::format("{} of {} {}", mapping_.operation->name,
                                     mapping_.service->name, mapping_.service->version));
    add("`read_back`",
        mapping_.can_read_back()
            ? fmt::format("{} by {}", resource.finder->operation->name, resource.id_path)
            : "off");
    add_parts(mapping_.request, "");
    return std::move(outline_);
  }

 private:
  std::string meaning_of(std::optional<wsdl::SourceId> id) {
    if (!id) return {};
    const wsdl::Source& source = mapping_.sources[*id];
    if (source.constant) return toml_string(*source.constant);
    const spec::Conversion& conversion = *source.conversion;
    const logic::Meaning row(claims_, spec_, source.table, logic::Naming::by_recipe);
    return fmt::format("{} {} {} {}", row.name_of(conversion.value),
                       conversion.when ? row.name_of(*conversion.when) : "",
                       conversion.date ? conversion.date->pattern() : "",
                       conversion.id_types.empty());
  }

  void add_parts(const wsdl::Part& group, const std::string& prefix) {
    std::map<const wsdl::Element*, int> seen;
    for (const wsdl::Part& part : group.parts) {
      const int index = ++seen[part.element];
      const std::string path = fmt::format("{}{}{}", prefix, part.element->name,
                                           index > 1 ? fmt::format("[{}]", index) : "");
      const spec::Table& table = spec_.table(part.table);
      const auto column =
          part.source ? mapping_.sources[*part.source].conversion->column() : std::nullopt;
      if (part.source || part.is_per_row || part.parts.empty()) {
        outline_[path] = {
            fmt::format("{} {} {} {} {}", to_lower(table.name), meaning_of(part.source),
                        part.id_type, part.parent_type, meaning_of(part.parent_id)),
            origin_of(spec_, mapping_, part), part.place, table.name,
            column ? table.column(*column).name : ""};
      }
      add_parts(part, path + "/");
    }
  }

  const spec::Spec& spec_;
  const wsdl::Mapping& mapping_;
  logic::Claims claims_;
  Outline outline_;
};

}  // namespace

void diff_mappings(const plan::Plan& before, const plan::Plan& after, Changes& changes) {
  if (!before.mapping || !after.mapping) {
    if (after.mapping)
      changes.push_back({Verdict::mixed, after.mapping->place, "the Workday mapping is new"});
    if (before.mapping)
      changes.push_back(
          {Verdict::mixed, after.spec.layouts[0].place, "the Workday mapping is gone"});
    return;
  }
  Outline old = Outliner(before).run();
  for (const auto& [path, now] : Outliner(after).run()) {
    const auto was = old.extract(path);
    if (was && was.mapped().meaning == now.meaning) continue;
    const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
    std::string message = fmt::format("{} is now sent: {}", name, now.words);
    if (was)
      message = was.mapped().words == now.words
                    ? fmt::format("{} still comes from {}, but that is now read differently", name,
                                  now.words)
                    : fmt::format("{} was {}, and is now {}", name, was.mapped().words, now.words);
    changes.push_back({Verdict::mixed, now.place, message, now.table, now.column,
                       "the same file now sends something else"});
  }
  for (const auto& [path, gone] : old)
    changes.push_back({Verdict::mixed, after.mapping->place,
                       fmt::format("{} is no longer sent", path), gone.table, gone.column});
}

}  // namespace flatproof::analyze
