#include "wsdl/maps.hpp"

#include <algorithm>
#include <ranges>

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>

#include "wsdl/source.hpp"

namespace flatproof::wsdl {
namespace {

using spec::Node;
using spec::TableId;

constexpr std::size_t kDeepestPath = 40;

Part* latest(Part& parent, const Element* element) {
  const auto found = std::ranges::find_if(
      std::views::reverse(parent.parts), [&](const Part& part) { return part.element == element; });
  return found == parent.parts.rend() ? nullptr : &*found;
}

Part& step_into(Part& parent, const Element* element, const Place& place, bool afresh) {
  Part* existing = afresh ? nullptr : latest(parent, element);
  return existing != nullptr ? *existing
                             : parent.parts.emplace_back(Part{element, place, parent.table});
}

/// Whether every row of `inner` belongs to the last row of `outer` before it.
bool nests(const spec::Spec& spec, TableId outer, TableId inner) {
  const spec::Table& table = spec.table(inner);
  if (table.is_embedded() && table.host == outer) return true;
  const auto& states = spec.layout_of(inner).structure.states;
  std::size_t end = 0;
  for (std::size_t id = 1; id < states.size(); ++id) {
    if (states[id].table == outer && !states[id].repeats) end = states[id].group_end;
    if (states[id].table == spec.placed(inner) && id >= end) return false;
  }
  return true;
}

class Reader {
 public:
  Reader(const spec::Spec& spec, Mapping& mapping) : spec_(spec), mapping_(mapping) {}

  void add_map(const Node& map, const spec::Mistakes& mistakes) {
    map.allow_only({"table", "element", "fields"});
    const TableId table = table_of(map);
    const Node* element = map.find("element");
    const Path path = element != nullptr ? resolve(*mapping_.request.element, *element) : Path();
    Part* part = &mapping_.request;
    TableId scope = mapping_.root;
    for (const Element* const& step : path) {
      scope = part->table;
      const Part* before = latest(*part, step);
      const bool is_another =
          &step == &path.back() && step->repeats() && before != nullptr && before->ends_map;
      part = &step_into(*part, step, map.get("element").place, is_another);
    }
    if (table != part->table) {
      const bool is_inside =
          scope == mapping_.root || (table != mapping_.root && nests(spec_, scope, table));
      if (path.empty() || part->is_per_row || !part->parts.empty() || !is_inside) {
        map.fail(
            fmt::format("rows of `{}` cannot fill this element, which stands for a `{}` row",
                        spec_.table(table).name, spec_.table(part->table).name),
            "give child rows an element of their own, inside that of the row that they belong to");
      }
      part->table = table;
      part->is_per_row = true;
    }
    part->ends_map = true;
    for (const Node& field : map.get("fields").list())
      is_whole_ &= mistakes.attempt([&] { add_field(*part, table, field); });
  }

  /// Puts parts in order, and works out which may be left out. Returns whether any value under
  /// `part` varies from row to row.
  bool finish(Part& part) {
    std::ranges::stable_sort(part.parts, {}, &Part::element);
    bool varies = part.source && !mapping_.sources[*part.source].constant;
    for (Part& child : part.parts) {
      const bool child_varies = finish(child);
      const Element& element = *child.element;
      const bool is_demanded = !child.source && element.is_required && element.choice == 0 &&
                               std::ranges::count(part.parts, &element, &Part::element) == 1;
      bool holds_rows = child.is_per_row;
      for_each_part(child, [&](const Part& each, auto&) { holds_rows |= each.is_per_row; });
      child.is_optional = child_varies && !is_demanded && !holds_rows &&
                          (&element != mapping_.resource.data || element.choice != 0);
      varies |= child_varies;
    }
    if (is_whole_) find_gaps(part);
    return varies;
  }

  void note_mistake() { is_whole_ = false; }

 private:
  [[nodiscard]] TableId table_of(const Node& map) const {
    const Node* name = map.find("table");
    if (name == nullptr) return mapping_.root;
    const TableId id = spec_.table_named(*name);
    const spec::Table& table = spec_.table(id);
    if (table.is_variant)
      name->fail(
          "a variant cannot be mapped by itself",
          fmt::format("map `{}`, and give its fields a `when`", spec_.table(table.base).name));
    if (is_control(spec_, spec_.table(spec_.placed(id))))
      name->fail(
          fmt::format("the rows of `{}` are in no record", table.name),
          fmt::format("a record can read them, as in expression = \"{}.COLUMN\"", table.name));
    return id;
  }

  /// A second value for an element goes into another of the nearest element that repeats.
  void add_field(Part& map, TableId table, const Node& field) {
    field.allow_only({"to", "column", "value", "expression", "references", "when", "id_type",
                      "parent_type", "parent_id", "parent_column"});
    const Path path = resolve(*map.element, field.get("to"));
    if (path.empty()) field.get("to").fail("`to` must name an element");
    Part made{path.back(), field.place, table};
    read_field(spec_, table, field, made, mapping_.sources);

    Part* existing = &map;
    for (const Element* step : path) {
      existing = existing != nullptr ? latest(*existing, step) : nullptr;
      if (existing != nullptr && existing->is_per_row)
        field.get("to").fail(fmt::format("`{}` is filled from child rows", step->name));
    }
    const Element* const* fork = nullptr;
    if (existing != nullptr && existing->source) {
      const auto repeating = std::ranges::find_if(std::views::reverse(path),
                                                  [](auto* each) { return each->repeats(); });
      const bool is_alternative =
          field.find("when") != nullptr || made.id_type != existing->id_type;
      if (repeating == path.rend() && !is_alternative)
        field.get("to").fail(fmt::format("`{}` takes one value, and line {} gives it one",
                                         path.back()->name, existing->place.line),
                             "if a row has one or the other, give each field a `when`");
      fork = repeating == path.rend() ? &path.back() : &*repeating;
    }
    Part* part = &map;
    for (const Element* const& step : path)
      part = &step_into(*part, step, field.place, &step == fork);
    made.parts = std::move(part->parts);
    *part = std::move(made);
  }

  void find_gaps(const Part& part) {
    const Type& type = *part.element->type;
    if (type.is_reference() && part.source) return;
    for (const Element& element : type.children) {
      const auto stands_for_it = [&](const Element& other) {
        return &other == &element || (element.choice != 0 && other.choice == element.choice);
      };
      if (!element.is_required ||
          &*std::ranges::find_if(type.children, stands_for_it) != &element ||
          std::ranges::any_of(part.parts,
                              [&](const Part& each) { return stands_for_it(*each.element); }))
        continue;
      Names names;
      for (const Element& each : type.children) {
        if (stands_for_it(each)) names.push_back("`" + each.name + "`");
      }
      mapping_.gaps.emplace_back(
          part.place,
          fmt::format("{} needs {}, which nothing is mapped to", part.element->name,
                      listed(names, "or")),
          fmt::format("`flatproof show SPEC --draft {}` lists the fields to add",
                      mapping_.operation->name));
    }
  }

  const spec::Spec& spec_;
  Mapping& mapping_;
  bool is_whole_ = true;  // so that what is missing is not only what could not be read
};

}  // namespace

Path resolve(const Element& from, const Node& written) {
  Path path;
  for (absl::string_view step : absl::StrSplit(written.text(), '/', absl::SkipWhitespace())) {
    const Element& parent = path.empty() ? from : *path.back();
    const bool wants_attribute = absl::ConsumePrefix(&step, "@");
    step = absl::StripPrefix(step, "wd:");
    if (step == "." || (path.empty() && step == from.name && from.type->find(from.name) == nullptr))
      continue;
    Names names;
    for (const Element& child : parent.type->children) {
      const bool is_ours = child.name == "version" && child.is_attribute;
      names.push_back((wants_attribute && !child.is_attribute) || is_ours ? "" : child.name);
    }
    const std::size_t index =
        Node::of_text(std::string(step), written.place).index_in(names, "element");
    path.push_back(&parent.type->children[index]);
    for (const Element* each : {&parent, path.back()}) {
      if (!each->type->unsupported.empty())
        written.fail(
            fmt::format("the type of `{}` uses {}, which flatproof cannot derive rules from",
                        each->name, each->type->unsupported));
    }
    if (path.size() > kDeepestPath)
      written.fail(fmt::format("a path can have at most {} steps", kDeepestPath));
  }
  return path;
}

void read_maps(const spec::Spec& spec, Mapping& mapping, const spec::Mistakes& mistakes) {
  const Node& workday = *spec.workday;
  Reader reader(spec, mapping);
  mistakes.attempt([&] {
    for (const Node& map : workday.list_at("map")) {
      if (!mistakes.attempt([&] { reader.add_map(map, mistakes); })) reader.note_mistake();
    }
  });
  reader.finish(mapping.request);
  if (workday.find("map") == nullptr && mapping.gaps.empty())
    mapping.gaps.emplace_back(mapping.place, "nothing is mapped", "add a [[workday.map]]");
}

}  // namespace flatproof::wsdl
