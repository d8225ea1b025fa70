#include "checks/near_miss.hpp"
#include "value/text.hpp"

namespace flatproof::checks {
namespace {

class Size : public ColumnTest {
 protected:
  explicit Size(const Binding& binding)
      : ColumnTest(binding),
        size_(spec::structured(binding.parameter()).integer(0, spec::kLongestRow)) {}

  [[nodiscard]] std::uint32_t size() const { return size_; }

  [[nodiscard]] Wording describe_against(const Scope& row, std::string_view bound) const {
    return {Message("{} has {}; it must have {} {}", name(),
                    counted(count_characters(field(row).text), "character"), bound, size_)};
  }

 private:
  std::uint32_t size_;
};

class MaxSize : public Size {
 public:
  explicit MaxSize(const Binding& binding) : Size(binding) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    reject_cells(rows, failures, [most = size()](const Cell& cell) {
      return cell.size <= most || count_characters(cell.text()) <= most;
    });
  }

  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override {
    return claims.length(text, {0, size()});
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    return describe_against(row, "at most");
  }
};

class ExactSize : public Size {
 public:
  explicit ExactSize(const Binding& binding) : Size(binding) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    const WordPair used = first_bytes(std::min(size(), 16U));
    reject_cells(rows, failures, [used, exact = size()](const Cell& cell) {
      const auto bits =
          (load_word(cell.data) & used.front) | (load_word(cell.data + 8) & used.back);
      const bool short_ascii = cell.size == exact && exact <= 16 && (bits & each_byte(0x80)) == 0;
      return short_ascii || count_characters(cell.text()) == exact;
    });
  }

  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override {
    return claims.length(text, {size(), size()});
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    return describe_against(row, "exactly");
  }

  [[nodiscard]] std::optional<Habit> find_habit(const Sample& sample) const override {
    return spreadsheet_habit(name(), sample, [this](auto text) { return text.size() == size(); });
  }
};

}  // namespace

extern const Check kMaxSize{
    .code = {"MAX_SIZE", "a value is too long",
             "Sizes count characters, not bytes, after quotes or padding are taken off."},
    .subject = Subject::each_column,
    .parameter = "30",
    .bind = bind<MaxSize>,
};

extern const Check kExactSize{
    .code =
        {"EXACT_SIZE", "a value is not of the one size allowed",
         "Sizes count characters, not bytes, after quotes or padding are taken off. A code that "
         "is too short has often lost its leading zeros in a spreadsheet."},
    .subject = Subject::each_column,
    .parameter = "3",
    .bind = bind<ExactSize>,
};

}  // namespace flatproof::checks
