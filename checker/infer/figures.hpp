#pragma once

#include <map>

#include "infer/draft.hpp"

namespace flatproof::infer {

inline constexpr std::uint32_t kWidestFigure = 22;

/// A place in a control row, and its value in each instance, with no implied places.
struct Figure {
  spec::Span span;
  std::vector<Decimal> values;
  NumberFormat format;
};

/// Every number that the rows of a header or a trailer can be read to hold.
class Figures {
 public:
  /// `rows` has one for each instance. With `may_cut`, any run of digits is tried, and not only
  /// columns.
  Figures(const Table& table, std::vector<const Row*> rows, bool may_cut);

  /// Those that may equal these values at some scale.
  [[nodiscard]] std::vector<const Figure*> like(const std::vector<Decimal>& values) const;

  /// Null unless one has just this span.
  [[nodiscard]] const Figure* at(spec::Span span) const;

  /// Whether each row has one of these characters at a position.
  [[nodiscard]] bool all_have(std::uint32_t at, std::string_view any) const;

 private:
  void add(spec::Span span, const Column* column = nullptr);
  void add_every_run(const Table& table);

  std::vector<const Row*> rows_;
  std::multimap<std::string, Figure> by_digits_;
};

}  // namespace flatproof::infer
