#pragma once

#include <map>
#include <optional>
#include <vector>

#include "generate/looks.hpp"
#include "logic/solver.hpp"
#include "pattern/sampler.hpp"

namespace flatproof::generate {

/// A sampler for each domain, made once.
class Samplers {
 public:
  explicit Samplers(const spec::Framing& framing);

  /// A pattern for the texts of usual characters that the layout's encoding has.
  [[nodiscard]] const std::string& repertoire() const { return repertoire_; }

  /// And one for all the texts that it has, which takes far longer to make.
  const std::string& all_that_can_be_encoded();

  const pattern::Sampler& of(const logic::Domain& domain);

 private:
  std::string encoding_;
  std::string encodable_;
  std::vector<std::u32string> palettes_;
  std::string repertoire_ = R"([\t\n)";
  std::map<std::tuple<logic::Language, std::uint32_t, std::uint32_t>, pattern::Sampler> made_;
};

/// Draws the texts of one column from the language that its own rules leave.
class FieldSource {
 public:
  /// `demanded` must hold; each of `wishes` is added to it if it can be.
  FieldSource(logic::Meaning& row, spec::ColumnId column, Samplers& samplers, Mode mode,
              logic::Claim demanded, const std::vector<logic::Claim>& wishes);

  [[nodiscard]] logic::Claim demanded() const { return demanded_; }
  [[nodiscard]] bool may_be_blank() const { return may_be_blank_; }
  [[nodiscard]] bool can_be_filled() const { return !anything_.empty(); }
  [[nodiscard]] bool allows(std::string_view text) const;

  /// Short, and of letters and digits if it can be.
  [[nodiscard]] std::string plainest() const;

  void draw(Random& random, std::string& text);
  void draw_filled(Random& random, std::string& text);

  /// With no regard to looks, and so from many more.
  void draw_any(Random& random, std::string& text) const;

  /// From a domain that a solver has found, which need not be within the column's own.
  void draw_from(const logic::Domain& domain, Random& random, std::string& text);

  /// Makes ready `count` texts that all differ. Returns how many there are, if that is fewer.
  std::uint64_t reserve_distinct(std::uint64_t count);

  /// Another text for each index. `offset` chooses among the ways to number them.
  void nth(std::uint64_t index, std::uint64_t offset, std::string& text) const;

 private:
  using Look = std::vector<const pattern::Sampler*>;

  Look look_of(logic::Claim claim);
  Look fullest();
  const Look& edge_look(std::size_t index);
  static void draw_look(const Look& look, Random& random, std::string& text);

  logic::Meaning& row_;
  spec::ColumnId column_;
  Samplers& samplers_;
  Mode mode_;
  logic::Claim demanded_;
  logic::Claim wished_;  // and filled
  bool may_be_blank_;
  std::uint64_t blanks_in_16_ = 0;
  Look anything_;
  Look plausible_;
  Names edge_patterns_;
  std::vector<std::optional<Look>> edges_;  // made when first drawn

  const pattern::Sampler* distinct_ = nullptr;
  std::uint64_t distinct_count_ = 0;
};

}  // namespace flatproof::generate
