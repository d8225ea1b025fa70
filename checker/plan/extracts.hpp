#pragma once

#include <map>

#include "checks/check.hpp"

namespace flatproof::plan {

/// Reads extracts, each column once. An extract is reference data, so anything wrong with one stops
/// the job: half a list would reject sound records.
class ExtractFiles : public checks::Extracts {
 public:
  ExtractFiles(spec::Overlay overlay, spec::LayoutReader read_by_layout)
      : overlay_(std::move(overlay)), read_by_layout_(std::move(read_by_layout)) {}

  /// Hands over these columns of all its rows, of which there are some.
  void read(const spec::Extract& extract, std::span<const spec::Node> columns,
            const spec::RowTaker& take);

  std::shared_ptr<const TextSet> values(const spec::Extract& extract,
                                        const spec::Node& column) override;

  /// The column of an extract with an `id_type`: the one that it states, or else the likeliest.
  [[nodiscard]] spec::Node id_column(const spec::Extract& extract) const;

  /// Throws `Error` if nothing has read it, and it is missing or empty.
  void verify_if_unused(const spec::Extract& extract);

 private:
  spec::Overlay overlay_;
  spec::LayoutReader read_by_layout_;
  // Of each that was read.
  std::map<std::string, std::map<std::string, std::shared_ptr<const TextSet>>> columns_;
};

[[noreturn]] void refuse_empty(const spec::Extract& extract);

}  // namespace flatproof::plan
