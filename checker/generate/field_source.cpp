#include "generate/field_source.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "pattern/ranges.hpp"
#include "read/encoding.hpp"
#include "value/text.hpp"

namespace flatproof::generate {
namespace {

using logic::Claim;
using pattern::Sampler;

/// Longer than any full-width value that is worth reading in a reproducer, yet past usual limits.
constexpr std::uint32_t kLongUnbounded = 300;
constexpr std::uint32_t kReach = 64;

/// How many texts it has, counting the shortest lengths that give `enough`.
std::uint64_t count_up_to(const Sampler& sampler, std::uint64_t enough) {
  std::uint64_t count = 0;
  for (const std::uint32_t length : sampler.lengths()) {
    if (count < enough) count += sampler.count(length);
  }
  return count;
}

}  // namespace

Samplers::Samplers(const spec::Framing& framing)
    : encoding_(framing.encoding), palettes_(palettes(framing)) {
  for (char c = ' '; c <= '~'; ++c) {
    if (absl::ascii_isalnum(to_byte(c)) || encoding_ == "utf-8" ||
        read::can_encode({&c, 1}, encoding_))
      repertoire_ += pattern::quoted({&c, 1});
  }
  for (const char32_t character : palettes_.back()) append_character(repertoire_, character);
  repertoire_ += "]*";
}

const std::string& Samplers::all_that_can_be_encoded() {
  if (encodable_.empty())
    encodable_ = "(?:" + repertoire_ + "|[" + read::characters_beyond_ascii(encoding_) + "])*";
  return encodable_;
}

const Sampler& Samplers::of(const logic::Domain& domain) {
  return made_
      .try_emplace({domain.language, domain.lengths.least, domain.lengths.most}, *domain.language,
                   domain.lengths, palettes_, kReach)
      .first->second;
}

FieldSource::FieldSource(logic::Meaning& row, spec::ColumnId column, Samplers& samplers, Mode mode,
                         Claim demanded, const std::vector<Claim>& wishes)
    : row_(row),
      column_(column),
      samplers_(samplers),
      mode_(mode),
      demanded_(demanded),
      wished_(row.claims().all({row.filled(column), demanded})),
      may_be_blank_(solve(row.claims(), {row.blank(column), demanded}).found()) {
  logic::Claims& claims = row.claims();
  for (const Claim wish : wishes) {
    if (solve(claims, {wished_, wish}).found()) wished_ = claims.all({wished_, wish});
  }
  anything_ = look_of(claims.yes());
  // A short list is best drawn from as a whole.
  constexpr std::uint64_t kShortList = 2000;
  const spec::Column& described = row.column_of({row.table(), column});
  const bool is_short_list =
      !described.date && std::ranges::all_of(anything_, [](const Sampler* each) {
        return each->is_finite() && count_up_to(*each, kShortList) < kShortList;
      });
  for (const auto& look : plausible_looks(row, column)) {
    if (plausible_.empty() && (!is_short_list || described.type == spec::ColumnType::boolean))
      plausible_ = look_of(look());
  }
  if (plausible_.empty()) plausible_ = look_of(row.matches(column, R"(\S+( \S+)*)"));
  if (plausible_.empty()) plausible_ = anything_;

  if (may_be_blank_) blanks_in_16_ = mode == Mode::edge ? 5 : 3;
  if (may_be_blank_ && (anything_.empty() || (is_filler(described) && mode == Mode::plausible)))
    blanks_in_16_ = 16;
  if (mode == Mode::edge) edge_patterns_ = edge_looks(row.spec().layout_of(row.table()).framing);
  edges_.resize(edge_patterns_.size() + 1);
}

FieldSource::Look FieldSource::look_of(Claim claim) {
  constexpr std::size_t kMostPieces = 4;
  logic::Claims& claims = row_.claims();
  const logic::Variable text = row_.variable(column_);
  std::vector<Claim> wanted{claim, wished_};
  Look look;
  while (look.size() < kMostPieces) {
    const logic::Solution solution = solve(claims, wanted);
    if (!solution.found()) break;
    const logic::Domain& domain = solution.domains.at(text);
    look.push_back(&samplers_.of(domain));
    wanted.push_back(claims.negation(
        claims.all({claims.in(text, domain.language, {}), claims.length(text, domain.lengths)})));
  }
  return look;
}

bool FieldSource::allows(std::string_view text) const {
  const logic::Variable own = row_.variable(column_);
  const auto known = [&](logic::Variable each) {
    return each == own ? std::optional(text) : std::nullopt;
  };
  return is_blank(text) ? may_be_blank_ : solve(row_.claims(), {demanded_}, {known}).found();
}

std::string FieldSource::plainest() const {
  return solve(row_.claims(), {wished_}).witness(row_.variable(column_)).value_or("");
}

FieldSource::Look FieldSource::fullest() {
  const logic::Variable text = row_.variable(column_);
  const auto reaches = [&](std::uint32_t length) {
    return solve(row_.claims(), {row_.claims().length(text, {length}), wished_}).found();
  };
  const std::uint32_t width = row_.column_of({row_.table(), column_}).span.width;
  std::uint32_t least = 1;
  for (std::uint32_t most = std::max(width, kLongUnbounded); least < most;) {
    const std::uint32_t middle = most - (most - least) / 2;
    reaches(middle) ? least = middle : most = middle - 1;
  }
  return look_of(row_.claims().length(text, {least, least}));
}

const FieldSource::Look& FieldSource::edge_look(std::size_t index) {
  std::optional<Look>& look = edges_[index];
  if (!look)
    look = index == 0 ? fullest() : look_of(row_.matches(column_, edge_patterns_[index - 1]));
  return look->empty() ? plausible_ : *look;
}

void FieldSource::draw_look(const Look& look, Random& random, std::string& text) {
  constexpr std::size_t kUsualLengths = 6;
  const Sampler& sampler = *(look.size() == 1 ? look[0] : random.pick(look));
  const std::vector<std::uint32_t>& lengths = sampler.lengths();
  const std::size_t choices =
      sampler.is_finite() ? lengths.size() : std::min(lengths.size(), kUsualLengths);
  sampler.draw(lengths[random.below(choices)], random, text);
}

void FieldSource::draw(Random& random, std::string& text) {
  if (blanks_in_16_ > 0 && random.below(16) < blanks_in_16_) return text.clear();
  draw_filled(random, text);
}

void FieldSource::draw_filled(Random& random, std::string& text) {
  if (anything_.empty()) return text.clear();
  if (mode_ == Mode::plausible || random.one_in(6)) return draw_look(plausible_, random, text);
  draw_look(edge_look(random.one_in(4) ? 0 : random.below(edges_.size())), random, text);
}

void FieldSource::draw_any(Random& random, std::string& text) const {
  if (anything_.empty()) return text.clear();
  const Sampler& sampler = *random.pick(anything_);
  sampler.draw(random.pick(sampler.lengths()), random, text);
}

void FieldSource::draw_from(const logic::Domain& domain, Random& random, std::string& text) {
  constexpr int kTriesForLooks = 3;
  for (int i = 0; i < kTriesForLooks; ++i) {
    draw_filled(random, text);
    if (domain.holds(text)) return;
  }
  logic::Languages& languages = row_.claims().languages;
  const logic::Domain tidy{
      languages.narrowed(domain.language, languages.matching(R"([\w.-]+)"), true), domain.lengths};
  draw_look({&samplers_.of(languages.has_text(tidy.language, tidy.lengths) ? tidy : domain)},
            random, text);
}

std::uint64_t FieldSource::reserve_distinct(std::uint64_t count) {
  // From many more than are needed, so that they do not look numbered.
  const std::uint64_t ample = std::max<std::uint64_t>(count * 4, 10'000);
  Look candidates = plausible_;
  for (const char* pattern : {R"([A-Z]\d{5,})", R"([1-9]\d*)"})
    std::ranges::copy(look_of(row_.matches(column_, pattern)), std::back_inserter(candidates));
  candidates.insert(candidates.end(), anything_.begin(), anything_.end());
  for (const Sampler* sampler : candidates) {
    const std::uint64_t found = count_up_to(*sampler, ample);
    if (distinct_count_ >= count || found <= distinct_count_) continue;
    distinct_ = sampler;
    distinct_count_ = found;
  }
  return std::min(distinct_count_, count);
}

void FieldSource::nth(std::uint64_t index, std::uint64_t offset, std::string& text) const {
  constexpr __uint128_t kPrime = (std::uint64_t{1} << 61U) - 1;
  auto scrambled = static_cast<std::uint64_t>((index * kPrime + offset) % distinct_count_);
  for (const std::uint32_t length : distinct_->lengths()) {
    if (scrambled < distinct_->count(length)) return distinct_->nth(length, scrambled, text);
    scrambled -= distinct_->count(length);
  }
}

}  // namespace flatproof::generate
