#include "plan/extracts.hpp"

#include <algorithm>

#include "checks/near_miss.hpp"
#include "plan/extract_file.hpp"
#include "value/text.hpp"

namespace flatproof::plan {
namespace {

void blaming(const spec::Extract& extract, const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    if (!error.place().file.empty()) throw;
    throw Error(extract.place, fmt::format("extract `{}`: {}", extract.name, error.what()),
                error.help());
  }
}

void refuse_exponents(const spec::Extract& extract, std::span<const spec::Node> columns,
                      const spec::ExtractRows& rows) {
  const auto found = std::ranges::find_if(rows.fields, checks::is_spreadsheet_exponent);
  if (found == rows.fields.end()) return;
  const auto index = static_cast<std::size_t>(found - rows.fields.begin());
  refuse(extract, rows.lines[index / columns.size()],
         {Message("a spreadsheet has rewritten {} as a number like 1.2E+11",
                  columns[index % columns.size()].scalar),
          Message("export the column again, as text")});
}

}  // namespace

void refuse_empty(const spec::Extract& extract) {
  throw Error(extract.place, fmt::format("extract `{}`: {} is empty", extract.name, extract.path),
              "with no values, every lookup would fail; export it again");
}

void ExtractFiles::read(const spec::Extract& extract, std::span<const spec::Node> columns,
                        const spec::RowTaker& take) {
  columns_[extract.name];
  bool has_rows = false;
  blaming(extract, [&] {
    (extract.layout ? read_by_layout_ : read_extract_file)(
        extract, columns, overlay_, [&](const spec::ExtractRows& rows) {
          has_rows |= !rows.lines.empty();
          if (!extract.is_json) refuse_exponents(extract, columns, rows);
          take(rows);
        });
  });
  if (!has_rows) refuse_empty(extract);
}

std::shared_ptr<const TextSet> ExtractFiles::values(const spec::Extract& extract,
                                                    const spec::Node& column) {
  auto& known = columns_[extract.name][to_lower(column.name())];
  if (known) return known;
  auto values = std::make_shared<TextSet>();
  read(extract, {&column, 1}, [&](const spec::ExtractRows& rows) {
    for (const std::string_view value : rows.fields) {
      if (!is_blank(value)) values->insert(value);
    }
  });
  if (values->size() == 0) refuse_empty(extract);
  return known = std::move(values);
}

spec::Node ExtractFiles::id_column(const spec::Extract& extract) const {
  if (extract.id_column) return *extract.id_column;
  std::string name = extract.id_type;
  if (!extract.layout && !extract.is_json)
    blaming(extract, [&] { name = likely_id_column(extract, overlay_); });
  return spec::Node::of_text(name, extract.place);
}

void ExtractFiles::verify_if_unused(const spec::Extract& extract) {
  if (!columns_.contains(extract.name)) read(extract, {}, [](const spec::ExtractRows&) {});
}

}  // namespace flatproof::plan
