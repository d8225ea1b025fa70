#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "checks/check.hpp"

namespace flatproof::plan {

/// Reads extracts from their files, each column once. An extract is reference data, so anything
/// wrong with one stops the job: half a list would reject sound records.
class ExtractFiles : public checks::Extracts {
 public:
  explicit ExtractFiles(const spec::Overlay& overlay) : overlay_(overlay) {}

  std::shared_ptr<const TextSet> values(const spec::Extract& extract,
                                        const spec::Node& column) override;

  /// The column of an extract with an `id_type`: the one that it states, or else the likeliest.
  [[nodiscard]] spec::Node id_column(const spec::Extract& extract) const;

  /// Throws `Error` if no rule has asked for it, and it is missing or empty.
  void verify_if_unused(const spec::Extract& extract) const;

 private:
  const spec::Overlay& overlay_;
  std::map<std::string, std::map<std::string, std::shared_ptr<const TextSet>>> columns_;
};

}  // namespace flatproof::plan
