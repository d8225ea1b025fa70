#pragma once

#include <sstream>
#include <string>
#include <vector>

#include <catch2/catch.hpp>
#include <rapidcheck.h>

namespace flatproof::tests {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

/// Sanitizers make every run many times slower, and find what they do in the first few.
constexpr int fewer_if_sanitized(int runs) { return kIsSanitized ? runs / 20 : runs; }

/// Checks a property on the same inputs in every run.
template <typename Property>
void holds(int runs, Property property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = runs;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  INFO(report.str());
  CHECK(result.template is<rc::detail::SuccessResult>());
}

/// Text made of these pieces, `scale` times as many as RapidCheck would choose.
inline rc::Gen<std::string> text_of(const std::vector<std::string>& pieces, double scale = 1) {
  const auto parts = rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces));
  return rc::gen::map(rc::gen::scale(scale, parts), [](const std::vector<std::string>& chosen) {
    std::string text;
    for (const std::string& piece : chosen) text += piece;
    return text;
  });
}

/// At any size, and not only small numbers at first.
inline rc::Gen<int> between(int least, int most) {
  return rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

}  // namespace flatproof::tests
