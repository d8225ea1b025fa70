#include "checks/codes.hpp"
#include "checks/equality.hpp"

namespace flatproof::checks {
namespace {

/// Text that is right-aligned or zero-filled must reach the end of its field.
class Alignment : public ColumnTest {
 public:
  explicit Alignment(const Binding& binding)
      : ColumnTest(binding), zero_filled_(binding.column().padding == spec::Padding::none) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    reject_cells(rows, failures, [](const Cell& cell) {
      return cell.text().front() != ' ' && cell.text().back() != ' ';
    });
  }

  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override {
    return claims.negation(claims.matches(text, "(?s) .*|.* "));
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    return {Message("{} `{}` is not {}", name(), field(row).datum(),
                    zero_filled_ ? "filled with zeros" : "aligned to the right")};
  }

 private:
  bool zero_filled_;
};

std::unique_ptr<Test> bind_value(const Binding& binding) {
  return binding.rule.expected ? bind<Equality>(binding) : bind<Alignment>(binding);
}

}  // namespace

extern const Check kValueMismatch{
    .code = codes::kValueMismatch,
    .subject = Subject::each_column,
    .parameter = "",
    .bind = bind_value,
    .is_implied = true,
};

}  // namespace flatproof::checks
