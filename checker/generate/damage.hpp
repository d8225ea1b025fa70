// What senders and transfers do to files.
#pragma once

#include <span>

#include "compose/document.hpp"
#include "generate/workshop.hpp"

namespace flatproof::generate {

/// A load that is about to be damaged, and the field at which that is aimed.
struct Target {
  /// Aims at a random column of a random row. There must be one.
  Target(Workshop& in, compose::Load sound, Random& source);

  Workshop& workshop;
  compose::Load load;
  Random& random;
  spec::LayoutId layout = 0;
  std::size_t index = 0;
  std::uint32_t inner = kNone;  // only `change_digit` heeds it
  ColumnId column = 0;

  /// Damage to the file as a whole: to its text, and then to its bytes.
  std::function<void(std::string&)> on_text{};
  std::function<void(std::string&)> on_bytes{};

  [[nodiscard]] compose::Document& rows() { return load[layout]; }
  [[nodiscard]] write::Row& row() { return rows()[index]; }
  [[nodiscard]] const spec::Table& table() { return workshop.plan.spec.table(row().table); }
  [[nodiscard]] const spec::Framing& framing() const {
    return workshop.plan.spec.layouts[layout].framing;
  }
  [[nodiscard]] bool is_data() {
    return workshop.plan.spec.layouts[layout].structure.states[row().state].role !=
           spec::Structure::Role::control;
  }

  /// Aims at a random row that is `wanted`. False if there is none.
  bool aim_at(const std::function<bool(const write::Row&)>& wanted);

  /// At a column of one of the row's segments or JSON objects.
  void aim_inside(std::uint32_t which);

  [[nodiscard]] write::Row& subject() { return inner == kNone ? row() : row().inner[inner]; }

  /// The row as text, to be changed in place.
  std::string& line();

  void retotal();
  [[nodiscard]] Names files() const;
};

struct Damage {
  std::string_view name;      // completes "the file still passes after ..."
  bool (*apply)(Target&);     // false if it cannot be done there
  bool is_of_column = false;  // and not of the row as a whole
};

// Those that both `fuzz` and `generate --fault` use.
bool shift(Target& target);
bool collapse(Target& target);
bool add_stray_escape(Target& target);
bool lose_row(Target& target);
bool repeat_row(Target& target);
bool swap_rows(Target& target);
bool cut_off(Target& target);
bool change_digit(Target& target);

/// Moves a figure that a control row states of other rows by one in its last place.
bool misstate_total(Target& target);

/// What happens to files on their way. Totals stay as they were.
[[nodiscard]] std::span<const Damage> accidents();

}  // namespace flatproof::generate
