#pragma once

#include <functional>

#include "fuzz/loaded.hpp"
#include "generate/workshop.hpp"

namespace flatproof::fuzz {

/// Something that went wrong with one load.
struct Failure {
  Finding finding;   // with no file, as it has none
  std::string kind;  // failures with one kind have one cause, and are reported once
  Names files{};     // that show it
  bool ends_search = false;
};

/// Judges a sound load.
using Property = std::function<std::vector<Failure>(const compose::Load& load)>;

/// RapidCheck's generation and shrinking, over whole sound files.
class Search {
 public:
  Search(generate::Workshop& workshop, std::uint64_t seed);
  ~Search();
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  /// The load of a run. Early runs have the fewest rows.
  [[nodiscard]] compose::Load generate(std::uint64_t run);

  /// The same failure, from a load as small and plain as will still give it. Every load that is
  /// tried passes the spec, and has its totals right.
  [[nodiscard]] Failure shrink(compose::Load load, Failure failure, const Property& property);

 private:
  class Generator;
  std::unique_ptr<Generator> generator_;
};

inline constexpr std::uint64_t kMostRowsInARun = 6;

}  // namespace flatproof::fuzz
