// The only file that knows RapidCheck.
#include "fuzz/search.hpp"

#include <algorithm>

#include <rapidcheck.h>

#include "checks/codes.hpp"
#include "generate/generate.hpp"
#include "value/text.hpp"

namespace flatproof::fuzz {
namespace {

using compose::Load;

/// A reader may be a slow program, so shrinking must end even where it could go on.
constexpr int kMostTriesToShrink = 600;

}  // namespace

class Search::Generator {
 public:
  Generator(generate::Workshop& workshop, std::uint64_t seed)
      : workshop_(workshop), loader_(workshop.plan), random_(seed) {
    Random source(seed);
    const std::optional<Load> bare = load_of(0, source);
    can_lack_data_ =
        bare && loader_.read(compose::bytes_of(workshop_.plan, *bare)).findings.empty();
  }

  Load generate(std::uint64_t run) {
    const rc::Gen<Load> loads([this](const rc::Random& random, int size) {
      Random source(rc::Random(random).next());
      const bool has_no_data = can_lack_data_ && size > 1 && source.one_in(16);
      return shrinkable(load_near(has_no_data ? 0 : source.between(1, size), source));
    });
    return loads(random_.split(), static_cast<int>(std::min(1 + run / 8, kMostRowsInARun))).value();
  }

  Failure shrink(Load load, Failure failure, const Property& property) {
    int tries = 0;
    const auto still_fails = [&](const Load& smaller) {
      if (failure.ends_search || tries > kMostTriesToShrink ||
          !loader_.read(compose::bytes_of(workshop_.plan, smaller)).findings.empty())
        return false;
      ++tries;
      for (Failure& found : property(smaller)) {
        // If it goes wrong without its supposed cause, that was no cause.
        const bool is_plainer = found.finding.code == codes::kReaderMismatch.name &&
                                found.finding.column == failure.finding.column &&
                                found.finding.rule != "reader" &&
                                failure.finding.code != codes::kReaderThrows.name;
        if (found.kind != failure.kind && !is_plainer) continue;
        failure = std::move(found);
        return true;
      }
      return false;
    };
    rc::shrinkable::findLocalMin(shrinkable(std::move(load)), still_fails);
    return failure;
  }

 private:
  using Step = std::function<Load()>;

  /// Takes each step only when its load is asked for.
  struct Smaller {
    std::vector<Step> steps;
    std::size_t taken = 0;

    rc::Maybe<Load> operator()() {
      if (taken == steps.size()) return rc::Nothing;
      return steps[taken++]();
    }
  };

  std::optional<Load> load_of(std::uint64_t rows, Random& random) {
    try {
      if (!refusals_.contains(rows)) return generate_load(workshop_, rows, random);
    } catch (const Error& error) {
      refusals_.emplace(rows, error);
    }
    return std::nullopt;
  }

  /// Some specs need more rows than that, and some have too few keys for so many.
  Load load_near(std::uint64_t rows, Random& random) {
    for (const std::uint64_t size :
         std::array<std::uint64_t, 5>{rows, 2, 1, kMostRowsInARun, 4 * kMostRowsInARun}) {
      if (std::optional<Load> load = load_of(size, random)) return std::move(*load);
    }
    throw Error(refusals_.at(kMostRowsInARun));
  }

  rc::Shrinkable<Load> shrinkable(Load load) {
    return rc::shrinkable::shrinkRecur(std::move(load), [this](const Load& from) {
      return rc::makeSeq<Smaller>(Smaller{steps_from(std::make_shared<const Load>(from))});
    });
  }

  /// The boldest first: half of the records, one record, one row, and then plainer fields.
  std::vector<Step> steps_from(const std::shared_ptr<const Load>& load) {
    std::vector<Step> steps;
    const Names files = compose::bytes_of(workshop_.plan, *load);
    std::uint64_t records = 0;
    for (const auto record : loader_.read(files).records[0])
      records = std::max(records, record ? *record + 1 : 0);
    for (std::uint64_t size = records / 2; size > 0; size /= 2) {
      for (std::uint64_t first = 0; first < records; first += size) {
        engine::Verdicts drops{false, std::vector<bool>(first)};
        drops.by_record.resize(first + size, true);
        steps.emplace_back([this, files, drops] { return loader_.without(files, drops); });
      }
    }
    const auto add_edit = [&](spec::LayoutId layout,
                              const std::function<void(compose::Document&)>& edit) {
      steps.emplace_back([this, load, layout, edit] {
        Load smaller = *load;
        edit(smaller[layout]);
        smaller[layout] = compose::retotalled(workshop_.plan, layout, smaller[layout]);
        return smaller;
      });
    };
    for (spec::LayoutId layout = 0; layout < load->size(); ++layout) {
      for (std::ptrdiff_t i = std::ssize((*load)[layout]); i-- > 0;) {
        add_edit(layout, [i](compose::Document& rows) { rows.erase(rows.begin() + i); });
        if ((*load)[layout][i].inner.size() < 2) continue;
        add_edit(layout, [this, i](compose::Document& rows) {
          rows[i].inner.pop_back();
          write::fill_json_cells(workshop_.plan.spec, rows[i]);
        });
      }
      for (std::size_t i = 0; i < (*load)[layout].size(); ++i)
        add_plainer_fields(layout, i, (*load)[layout][i], add_edit);
    }
    return steps;
  }

  template <typename AddEdit>
  void add_plainer_fields(spec::LayoutId layout, std::size_t index, const write::Row& row,
                          AddEdit add_edit) {
    generate::RowMaker& maker = workshop_.maker(row.table);
    for (spec::ColumnId column = 0; column < row.fields.size(); ++column) {
      const std::string& now = row.fields[column];
      const std::string plainest = maker.source(column).plainest();
      // An empty field can be a cause, so in a delimited row only those that are stay empty.
      const bool stays_empty =
          now.empty() && workshop_.plan.spec.layouts[layout].framing.format == spec::Format::fixed;
      if (maker.is_computed(column) || now == plainest || stays_empty) continue;
      // A field can only get shorter, or become the plainest, so this ends.
      const std::string_view start = first_characters(now, count_characters(now) / 2);
      for (const std::string& text : {plainest, std::string(start), now.substr(start.size())}) {
        if (text == now || text.empty() || (text != plainest && text.size() < plainest.size()) ||
            !maker.source(column).allows(text))
          continue;
        add_edit(layout, [index, column, text](compose::Document& rows) {
          // The rows of one record share their key, and it may stand in other rows too.
          const write::Row before = rows[index];
          for (write::Row& each : rows) {
            if (each.table == before.table && each.fields[column] == before.fields[column])
              each.fields[column] = text;
          }
        });
      }
    }
  }

  generate::Workshop& workshop_;
  Loader loader_;
  rc::Random random_;
  std::map<std::uint64_t, Error> refusals_;  // by number of rows
  bool can_lack_data_ = false;
};

Search::Search(generate::Workshop& workshop, std::uint64_t seed)
    : generator_(std::make_unique<Generator>(workshop, seed)) {}
Search::~Search() = default;

Load Search::generate(std::uint64_t run) { return generator_->generate(run); }

Failure Search::shrink(Load load, Failure failure, const Property& property) {
  return generator_->shrink(std::move(load), std::move(failure), property);
}

}  // namespace flatproof::fuzz
