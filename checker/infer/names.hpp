#pragma once

#include <set>
#include <string>
#include <string_view>

namespace flatproof::infer {

/// `Pay Rate (USD)` and `PayRateUSD` become `pay_rate_usd`. Empty if it has no letter or digit.
[[nodiscard]] std::string snake_case(std::string_view words);

/// Gives out names that an expression can use as they are, each once.
class Namer {
 public:
  /// `fallback` stands in where `wanted` has nothing to make a name of.
  [[nodiscard]] std::string name(std::string_view wanted, std::string_view fallback);

 private:
  std::set<std::string> taken_{"and", "or", "not", "in", "where", "by", "true", "false"};
};

}  // namespace flatproof::infer
