#include "checks/near_miss.hpp"
#include "pattern/pattern.hpp"
#include "value/text.hpp"

namespace flatproof::checks {
namespace {

struct CharacterSet {
  const char* description;
  const char* ascii;
  const char* full;
};

class AllowedCharacters : public ColumnTest {
 public:
  explicit AllowedCharacters(const Binding& binding)
      : ColumnTest(binding),
        // A letter may be written with combining marks, and in many scripts it must be.
        set_(binding.parameter().choice<CharacterSet>({
            {"alpha", {"letters", "[A-Za-z]*", R"([\pL\pM]*)"}},
            {"numeric", {"digits", "[0-9]*", "[0-9]*"}},
            {"alphanumeric", {"letters and digits", "[A-Za-z0-9]*", R"([\pL\pM0-9]*)"}},
            {"money", {"digits and . , + -", "[0-9.,+-]*", "[0-9.,+-]*"}},
        })),
        ascii_(set_.ascii),
        full_(set_.full) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    RowList doubtful;
    ascii_.find_mismatches(rows.filled(column()), doubtful);
    for (const std::uint32_t row : doubtful) {
      const std::string_view text = field(rows.scope(row)).text;
      if (is_ascii(text) || !full_.matches(text)) failures.push_back(row);
    }
  }

  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override {
    return claims.matches(text, set_.full);
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    const spec::Field value = field(row);
    std::string_view rest = value.text;
    while (!rest.empty() && full_.matches(first_characters(rest, 1))) take_character(rest);
    return {Message("{} holds `{}`; it may hold only {}", name(),
                    Datum(first_characters(rest, 1), value.column->sensitive), set_.description)};
  }

  [[nodiscard]] std::optional<Habit> find_habit(const Sample& sample) const override {
    return spreadsheet_habit(name(), sample, [this](auto text) { return full_.matches(text); });
  }

 private:
  CharacterSet set_;
  pattern::Pattern ascii_;
  pattern::Pattern full_;
};

}  // namespace

extern const Check kAllowedCharacters{
    .code =
        {"ALLOWED_CHARACTERS", "a value holds a character outside its set",
         "The sets are `alpha` (letters of any script), `numeric` (0-9), `alphanumeric` (both) "
         "and `money` (0-9 and . , + -). None holds a space; for a set of your own, use REGEX."},
    .subject = Subject::each_column,
    .parameter = R"("alphanumeric")",
    .bind = bind<AllowedCharacters>,
};

}  // namespace flatproof::checks
