#include "plan/maps.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "checks/listed_values.hpp"
#include "value/text.hpp"

namespace flatproof::plan {
namespace {

using spec::Derivation;
using spec::ExtractRows;

class MapReader {
 public:
  MapReader(const spec::Spec& spec, const Derivation& derivation, ExtractFiles& extracts)
      : spec_(spec),
        derivation_(derivation),
        extracts_(extracts),
        parts_(derivation.inputs.size()) {}

  std::shared_ptr<const CodeMap> run() {
    for_rows([&](const ExtractRows& rows) {
      add(rows);
      map_->reserve(rows.times_as_many);
    });
    if (map_->size() == 0 && derivation_.extract)
      refuse_empty(spec_.extracts[*derivation_.extract]);
    return spec_.disguises_extracts && has_secret_key() ? disguised() : map_;
  }

 private:
  [[nodiscard]] const spec::Column& column(spec::ColumnId id) const {
    return spec_.table(derivation_.table).column(id);
  }
  [[nodiscard]] bool has_secret_key() const {
    const auto is_secret_there = [&](const spec::Node& heading) {
      return spec_.extracts[*derivation_.extract].is_sensitive(heading);
    };
    return (derivation_.extract &&
            std::ranges::any_of(std::span(derivation_.headings).first(parts_), is_secret_there)) ||
           std::ranges::any_of(derivation_.inputs,
                               [&](spec::ColumnId id) { return column(id).sensitive; });
  }
  [[nodiscard]] std::shared_ptr<CodeMap> empty_map() const {
    return std::make_shared<CodeMap>(derivation_.columns.size(), derivation_.normalising);
  }

  void for_rows(const spec::RowTaker& take) const {
    if (derivation_.extract)
      return extracts_.read(spec_.extracts[*derivation_.extract], derivation_.headings, take);
    ExtractRows rows;
    for (const spec::Node& entry : derivation_.entries) {
      if (is_blank(entry.key))
        entry.fail("a blank key is never looked up",
                   "use `coalesce` in an `expression` to fill a blank");
      rows.lines.push_back(entry.place.line);
      rows.fields.insert(rows.fields.end(), {entry.key, entry.text_or_number()});
    }
    take(rows);
  }

  void add(const ExtractRows& rows) {
    // Each key is made well before it goes in, so that its slot is on its way.
    std::array<Key, KeyTable::kPrefetchDistance> keys;
    const std::size_t count = rows.lines.size();
    const std::size_t width = parts_ + derivation_.columns.size();
    const auto fields_of = [&](std::size_t row) {
      return std::span(rows.fields).subspan(row * width, width);
    };
    for (std::size_t ahead = 0, at = 0; ahead < count + keys.size(); ++ahead) {
      if (const std::size_t row = ahead - keys.size(); ahead >= keys.size() && !keys[at].empty()) {
        const std::uint32_t known = map_->size();
        const std::uint32_t entry = map_->insert(keys[at], fields_of(row).subspan(parts_));
        if (entry < known) require_same(entry, fields_of(row), rows.lines[row]);
      }
      if (ahead < count)
        map_->prefetch(keys[at] = map_->key_of(fields_of(ahead).first(parts_), rooms_[at]));
      if (++at == keys.size()) at = 0;
    }
  }

  /// Lines are not kept, since only this needs one.
  [[nodiscard]] std::uint64_t first_line_of(std::uint32_t entry) const {
    std::uint64_t line = 0;
    std::string room;
    for_rows([&](const ExtractRows& rows) {
      for (std::size_t i = 0; i < rows.lines.size() && line == 0; ++i) {
        if (map_->key_of(rows.row(i).first(parts_), room) == map_->key(entry)) line = rows.lines[i];
      }
    });
    return line;
  }

  void require_same(std::uint32_t entry, std::span<const std::string_view> row,
                    std::uint64_t line) const {
    for (std::size_t part = 0; part < derivation_.columns.size(); ++part) {
      if (map_->value(entry, part) == row[parts_ + part]) continue;
      const spec::Column& value = column(derivation_.columns[part]);
      const Message message(
          "the key `{}` gives {} `{}` on line {}, but `{}` on line {}",
          Datum(fmt::to_string(fmt::join(row.first(parts_), ", ")), value.sensitive), value.heading,
          Datum(map_->value(entry, part), value.sensitive), first_line_of(entry),
          Datum(row[parts_ + part], value.sensitive), line);
      const std::string help =
          derivation_.normalising.any()
              ? "take one out; keys that `normalise` makes alike are one key"
              : "take one out, or the result would depend on the order of the rows";
      if (!derivation_.extract)
        throw Error(derivation_.keys.of("values", derivation_.place), message.text(Reveal::values),
                    help);
      throw Error(fmt::format("in {}, {}", spec_.extracts[*derivation_.extract].path,
                              message.text(Reveal::values)),
                  help);
    }
  }

  [[nodiscard]] std::shared_ptr<const CodeMap> disguised() const {
    const std::shared_ptr<CodeMap> made_up = empty_map();
    Random random(1);
    std::string room;
    std::vector<std::string_view> values(derivation_.columns.size());
    for (std::uint32_t entry = 0; entry < map_->size(); ++entry) {
      Names parts = map_->key_parts(entry);
      for (std::string& part : parts) part = checks::look_alike(shape_of(part), random);
      for (std::size_t part = 0; part < values.size(); ++part)
        values[part] = map_->value(entry, part);
      made_up->insert(
          made_up->key_of(std::vector<std::string_view>(parts.begin(), parts.end()), room), values);
    }
    return made_up;
  }

  const spec::Spec& spec_;
  const Derivation& derivation_;
  ExtractFiles& extracts_;
  std::size_t parts_;  // of the key
  std::shared_ptr<CodeMap> map_ = empty_map();
  std::array<std::string, KeyTable::kPrefetchDistance> rooms_;
};

}  // namespace

void read_maps(spec::Spec& spec, ExtractFiles& extracts) {
  for (Derivation& derivation : spec.derivations) {
    if (!derivation.expression) derivation.map = MapReader(spec, derivation, extracts).run();
  }
}

}  // namespace flatproof::plan
