#include "pattern/ranges.hpp"

#include <algorithm>
#include <map>

#include <re2/re2.h>

#include "value/text.hpp"

namespace flatproof::pattern {
namespace {

/// All of them in order, but for the surrogates, which UTF-8 cannot hold.
std::string spelled_out(const Ranges& ranges) {
  std::string text;
  for (const Range& range : ranges) {
    for (char32_t c = range.first; c <= range.last; ++c) {
      if (c < 0xD800 || c > 0xDFFF) append_character(text, c);
    }
  }
  return text;
}

/// Calls `visit` on each run of characters in `text` that the pattern matches.
template <typename Visit>
void for_each_run(const std::string& pattern, const std::string& text, Visit visit) {
  const RE2 runs("(?:" + pattern + ")+", RE2::Quiet);
  re2::StringPiece run;
  for (std::size_t at = 0; runs.Match(text, at, text.size(), RE2::UNANCHORED, &run, 1);
       at = static_cast<std::size_t>(run.end() - text.data())) {
    visit(std::string_view(run.data(), run.size()));
  }
}

}  // namespace

Ranges complement(Ranges ranges) {
  std::ranges::sort(ranges, {}, &Range::first);
  Ranges rest;
  char32_t next = 0;
  for (const Range& range : ranges) {
    if (range.first > next) rest.push_back({next, range.first - 1});
    next = std::max<char32_t>(next, range.last + 1);
  }
  if (next <= kLastCharacter) rest.push_back({next, kLastCharacter});
  return rest;
}

Ranges ask_re2(const std::string& pattern) {
  static const std::string all = spelled_out({{0, kLastCharacter}});
  thread_local std::map<std::string, Ranges> answers;
  const auto [entry, added] = answers.try_emplace(pattern);
  Ranges& ranges = entry->second;
  if (!added) return ranges;
  for_each_run(pattern, all, [&](std::string_view run) {
    std::size_t last_start = run.size() - 1;
    while (is_continuation(run[last_start])) --last_start;
    std::string_view last = run.substr(last_start);
    ranges.push_back({take_character(run), take_character(last)});
  });
  return ranges;
}

Ranges ask_re2_ignoring_case(const std::string& pattern, Ranges with_case) {
  // Every character that has another case is in one of these classes.
  static const Ranges cased = ask_re2(R"([\p{Lu}\p{Ll}\p{Lt}\p{Nl}\x{345}\x{24B6}-\x{24E9}])");
  static const std::string cased_text = spelled_out(cased);
  Ranges excluded = complement(std::move(with_case));
  excluded.insert(excluded.end(), cased.begin(), cased.end());
  Ranges ranges = complement(std::move(excluded));
  for_each_run("(?i)" + pattern, cased_text, [&](std::string_view run) {
    while (!run.empty()) {
      const char32_t character = take_character(run);
      ranges.push_back({character, character});
    }
  });
  return sorted(std::move(ranges));
}

std::string quoted(std::string_view text) { return RE2::QuoteMeta({text.data(), text.size()}); }

}  // namespace flatproof::pattern
