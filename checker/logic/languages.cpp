#include "logic/languages.hpp"

#include "pattern/algebra.hpp"
#include "pattern/compile.hpp"

namespace flatproof::logic {

Language Languages::named(const std::string& name,
                          const std::function<std::optional<pattern::Automaton>()>& make) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
  try {
    std::optional<pattern::Automaton> made = make();
    return by_name_[name] = made ? &automata_.emplace_back(std::move(*made)) : nullptr;
  } catch (const pattern::TooHard&) {
    return by_name_[name] = nullptr;
  }
}

Language Languages::matching(const std::string& source) {
  return named("pattern " + source, [&] { return compile(source, pattern::Effort::thorough); });
}

Language Languages::listing(const std::vector<std::string>& texts) {
  std::string name = "list ";
  for (const std::string& text : texts) name.append(text).append("\xFF");
  return named(name, [&] { return pattern::one_of(texts); });
}

Language Languages::narrowed(Language whole, Language filter, bool wanted) {
  const auto [entry, added] = narrowed_.try_emplace({whole, filter, wanted}, nullptr);
  if (added) {
    std::optional<pattern::Automaton> smaller = filtered(*whole, *filter, wanted);
    entry->second = smaller ? &automata_.emplace_back(std::move(*smaller)) : whole;
  }
  if (entry->second == nullptr) throw pattern::TooHard{};  // As it did the first time.
  return entry->second;
}

bool Languages::has_text(Language language, Lengths lengths) {
  const std::tuple key(language, lengths.least, lengths.most);
  if (const auto known = has_text_.find(key); known != has_text_.end()) return known->second;
  const bool found = pattern::has_text(*language, lengths);
  return has_text_[key] = found;
}

}  // namespace flatproof::logic
