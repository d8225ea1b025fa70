#include "analyze/examples.hpp"

#include "generate/generate.hpp"
#include "read/encoding.hpp"

namespace flatproof::analyze {

std::optional<write::Row> Examples::row(spec::TableId table, logic::Claim goal) {
  constexpr int kMostTries = 8;
  const plan::Plan& plan = workshop.plan;
  generate::RowMaker& maker = workshop.maker(table);
  const compose::Assembler nowhere(plan, plan.spec.table(table).layout);
  Random random(1);
  for (int tries = 0; tries < kMostTries; ++tries) {
    compose::PlacedRow placed{
        {.table = table, .fields = Names(plan.spec.table(table).columns.size())}};
    const generate::Draft draft{nowhere, placed};
    if (maker.make(draft, random)) continue;
    // An example is clearest with nothing blank but what has to be.
    const Names sparse = placed.row.fields;
    for (spec::ColumnId id = 0; id < sparse.size(); ++id) {
      if (sparse[id].empty()) maker.source(id).draw_filled(random, placed.row.fields[id]);
    }
    if (maker.failing({plan, placed}, false) != nullptr) placed.row.fields = sparse;
    if (!maker.steer(draft, goal, random)) return std::nullopt;
    if (maker.failing({plan, placed}, false) == nullptr) return placed.row;
  }
  return std::nullopt;
}

std::optional<std::string> Examples::file() {
  try {
    Random random(1);
    std::string text =
        compose::text_of(workshop.plan, 0, generate_load(workshop, kRows, random)[0]);
    if (read::can_encode(text, workshop.plan.spec.layouts[0].framing.encoding)) return text;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // What stands in the way has a finding of its own.
  }
}

}  // namespace flatproof::analyze
