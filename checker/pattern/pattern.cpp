#include "pattern/pattern.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <re2/re2.h>

#include "pattern/compile.hpp"
#include "value/error.hpp"
#include "value/text.hpp"

namespace flatproof::pattern {

/// RE2, one copy a thread: a shared one makes the threads queue for its cache.
class Pattern::Authority {
 public:
  explicit Authority(const std::string& source)
      : copies_([&source] { return std::make_unique<RE2>(source, RE2::Quiet); }) {}

  const RE2& local() { return *copies_.local(); }

 private:
  tbb::enumerable_thread_specific<std::unique_ptr<RE2>> copies_;
};

Pattern::Pattern(std::string source)
    : source_(std::move(source)), authority_(std::make_unique<Authority>(source_)) {
  if (const RE2& compiled = authority_->local(); !compiled.ok()) {
    throw Error("the pattern is not valid: " + compiled.error(),
                "patterns use RE2's syntax, which has no look-around and no back-references");
  }
  automaton_ = compile(source_, Effort::quick);
  if (automaton_) table_ = AsciiTable::of(*automaton_);
}

Pattern::~Pattern() = default;

bool Pattern::matches(std::string_view text) const {
  if (table_ && is_ascii(text)) return table_->accepts(text);
  if (automaton_) return automaton_->matches(text);
  return RE2::FullMatch({text.data(), text.size()}, authority_->local());
}

void Pattern::find_mismatches(std::span<const Cell> cells, std::vector<std::uint32_t>& rows) const {
  std::vector<Cell> doubtful;
  if (table_) {
    table_->sift(cells, doubtful);
    cells = doubtful;
  }
  for (const Cell& cell : cells) {
    const bool rejected_for_good = table_ && is_ascii(cell.text());
    if (rejected_for_good || !matches(cell.text())) rows.push_back(cell.row);
  }
}

}  // namespace flatproof::pattern
