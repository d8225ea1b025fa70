#include "deliver/compare.hpp"

#include <algorithm>

#include "value/text.hpp"

namespace flatproof::deliver {
namespace {

using Differences = std::vector<Difference>;
using wsdl::Element;
using wsdl::Type;

/// Null for what a `Get_` does not give back. Attachments come only when they are asked for.
const Element* comparable(const Type& held, const std::string& name, const Names& unkept) {
  return std::ranges::contains(unkept, name) || name == "Attachment_Data" ? nullptr
                                                                          : counterpart(held, name);
}

/// Workday leaves out a zero and a false, writes true as 1, and may give a date its zone.
bool is_same_value(std::string_view sent, std::string_view held, spec::Target::Kind kind) {
  if (kind == spec::Target::Kind::decimal) {
    const Decimal number = parse_number(held.empty() ? "0" : trim(held));
    return number.exact() && number == parse_number(sent);
  }
  if (kind == spec::Target::Kind::boolean)
    return parse_boolean(sent) == parse_boolean(held.empty() ? "0" : held);
  if (kind == spec::Target::Kind::datetime && sent.ends_with('Z'))
    return parse_iso_datetime(sent) == parse_iso_datetime(held);
  return kind == spec::Target::Kind::text || kind == spec::Target::Kind::binary
             ? trim(sent) == trim(held)
             : held.starts_with(sent);
}

class Comparer {
 public:
  explicit Comparer(const Names& unkept) : unkept_(unkept) {}

  /// `held` is null if Workday has none.
  [[nodiscard]] Differences of(const Xml& sent, const Xml* held, const Type& type) const {
    if (type.is_reference()) return of_reference(sent, held, type);
    if (type.value &&
        !is_same_value(sent.text, held != nullptr ? held->text : "", type.value->kind))
      return {{&sent, held != nullptr ? std::optional(held->text) : std::nullopt}};
    static const Xml nothing;
    Differences all;
    for (const Xml& child : sent.children) {
      const Element* element =
          sent.find(child.name) == &child ? comparable(type, child.name, unkept_) : nullptr;
      if (element == nullptr) continue;
      const auto ours = sent.find_all(child.name);
      const auto theirs = (held != nullptr ? *held : nothing).find_all(element->name);
      if (element->type->is_group() && theirs.size() > ours.size())
        all.push_back({&sent, {}, element->name});
      pair_off(ours, theirs, *element->type, all);
    }
    return all;
  }

 private:
  static Differences of_reference(const Xml& sent, const Xml* held, const Type& type) {
    const Xml* id = sent.find("ID");
    if (id == nullptr || !std::ranges::contains(type.id_types(), id->text_at("type"))) return {};
    Difference difference{id};
    for (const Xml* other : held != nullptr ? held->find_all("ID") : std::vector<const Xml*>()) {
      if (other->text_at("type") != id->text_at("type")) continue;
      const bool has_parents = id->find("parent_id") != nullptr &&
                               other->text_at("parent_type") == id->text_at("parent_type");
      if (other->text == id->text && has_parents &&
          other->text_at("parent_id") != id->text_at("parent_id"))
        return {{id->find("parent_id"), other->text_at("parent_id")}};
      if (other->text == id->text) return {};
      difference.held = other->text;
    }
    return {difference};
  }

  /// Those that agree are paired first, most of them where they stand. The rest go in order.
  void pair_off(std::vector<const Xml*> ours, std::vector<const Xml*> theirs, const Type& type,
                Differences& all) const {
    const auto try_pair = [&](const Xml*& one, const Xml*& other) {
      if (one != nullptr && other != nullptr && of(*one, other, type).empty())
        one = other = nullptr;
    };
    if (ours.size() > 1 || theirs.size() > 1) {
      for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i)
        try_pair(ours[i], theirs[i]);
      std::erase(ours, nullptr);
      std::erase(theirs, nullptr);
      for (std::size_t i = 0; i < ours.size() * theirs.size() && i < kMostPairs; ++i)
        try_pair(ours[i / theirs.size()], theirs[i % theirs.size()]);
      std::erase(ours, nullptr);
      std::erase(theirs, nullptr);
    }
    for (std::size_t i = 0; i < ours.size(); ++i) {
      const Differences more = of(*ours[i], i < theirs.size() ? theirs[i] : nullptr, type);
      all.insert(all.end(), more.begin(), more.end());
    }
  }

  static constexpr std::size_t kMostPairs = 4'000'000;

  const Names& unkept_;
};

void note_uncompared(const wsdl::Part& group, const Type* held, const Names& unkept, Names& names) {
  for (const wsdl::Part& part : group.parts) {
    const std::string& name = part.element->name;
    const Element* element = held != nullptr ? comparable(*held, name, unkept) : nullptr;
    const bool is_lost =
        element == nullptr ||
        (!part.id_type.empty() && !std::ranges::contains(element->type->id_types(), part.id_type));
    if (is_lost && part.source && !std::ranges::contains(names, name)) names.push_back(name);
    note_uncompared(part, element != nullptr ? element->type : nullptr, unkept, names);
  }
}

}  // namespace

Differences compare(const Request& request, const Xml& held, const Names& unkept) {
  return Comparer(unkept).of(*request.data(), &held,
                             *request.mapping().resource.finder->data->type);
}

Message describe(const Request& request, const Difference& difference) {
  if (!difference.surplus.empty())
    return Message("Workday has more {} than were sent", difference.surplus);
  const Origin& origin = request.origin(*difference.sent);
  const std::string name =
      (difference.sent->name == "parent_id" ? "the parent of " : "") + origin.part->element->name;
  const bool is_secret =
      origin.source && request.mapping().sources[*origin.source].conversion->value.sensitive;
  const Datum sent(difference.sent->text, is_secret);
  return difference.held ? Message("{} was sent as `{}`, but Workday has `{}`", name, sent,
                                   Datum(*difference.held, is_secret))
                         : Message("{} was sent as `{}`, but Workday has none", name, sent);
}

Names uncompared(const wsdl::Mapping& mapping, const Names& unkept) {
  Names names;
  note_uncompared(
      *std::ranges::find(mapping.request.parts, mapping.resource.data, &wsdl::Part::element),
      mapping.resource.finder->data->type, unkept, names);
  std::erase(names, mapping.resource.id_path);  // It is what the record is found by.
  return names;
}

}  // namespace flatproof::deliver
