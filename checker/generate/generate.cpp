#include "generate/generate.hpp"

#include "generate/walker.hpp"
#include "read/encoding.hpp"

namespace flatproof::generate {
namespace {

using spec::Structure;

class Stream : public read::Source {
 public:
  Stream(Workshop& workshop, std::uint64_t rows, Random& random)
      : writer_(workshop.writers[0]),
        encode_(read::encoder(workshop.plan.spec.layouts[0].framing.encoding)),
        text_(writer_.preamble()),
        keys_(workshop, random),
        walker_(workshop, 0, rows, keys_, random, [this](const write::Row& row) {
          writer_.append(row, text_);
          text_ += writer_.line_end();
        }) {}

  std::size_t read(std::span<char> buffer) override {
    while (bytes_.size() - taken_ < buffer.size() && !ended_) {
      while (text_.size() < buffer.size() && !ended_) ended_ = !walker_.step();
      bytes_.erase(0, std::exchange(taken_, 0)).append(encode_(text_));
      text_.clear();
    }
    const std::size_t size = bytes_.copy(buffer.data(), buffer.size(), taken_);
    taken_ += size;
    return size;
  }

 private:
  const write::Writer& writer_;
  read::Encoder encode_;
  std::string text_;
  std::string bytes_;
  std::size_t taken_ = 0;
  bool ended_ = false;
  Keys keys_;
  Walker walker_;
};

/// The records of the main file, and where the root row of each is.
std::vector<Parent> parents_in(const plan::Plan& plan, const compose::Document& rows,
                               std::vector<std::size_t>& places) {
  const spec::Layout& layout = plan.spec.layouts[0];
  std::vector<Parent> parents;
  for (const write::Row& row : rows) {
    const Structure::Role role = layout.structure.states[row.state].role;
    if (role == Structure::Role::control) continue;
    const auto differs = [&](ColumnId id) {
      return parents.back().root.row.fields[id] != row.fields[id];
    };
    if (role == Structure::Role::root || parents.empty() ||
        (layout.keyed_table && std::ranges::any_of(layout.key, differs))) {
      parents.push_back({{row, 0}, compose::Totals(plan.record_extent)});
      places.push_back(static_cast<std::size_t>(&row - rows.data()));
    }
    parents.back().totals.add(plan, {row});
  }
  return parents;
}

}  // namespace

compose::Load generate_load(Workshop& workshop, std::uint64_t rows, Random& random) {
  const plan::Plan& plan = workshop.plan;
  compose::Load load(plan.spec.layouts.size());
  Keys keys(workshop, random);
  std::vector<Parent> parents;
  std::vector<std::size_t> places;
  for (spec::LayoutId id = 0; id < load.size(); ++id) {
    if (id == 1) parents = parents_in(plan, load[0], places);
    Walker walker(
        workshop, id, rows, keys, random, [&](const write::Row& row) { load[id].push_back(row); },
        parents);
    while (walker.step()) {
    }
  }
  if (parents.empty()) return load;
  // A root may state a total of its children.
  for (std::size_t i = 0; i < parents.size(); ++i) load[0][places[i]] = parents[i].root.row;
  load[0] = compose::retotalled(plan, 0, load[0]);
  return load;
}

std::unique_ptr<read::Source> generate_stream(Workshop& workshop, std::uint64_t rows,
                                              Random& random) {
  return std::make_unique<Stream>(workshop, rows, random);
}

}  // namespace flatproof::generate
