#include "cli/progress.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "value/error.hpp"
#include "value/phrase.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

constexpr std::string_view kWipeLine = "\r\x1B[K";
constexpr std::uint64_t kBarWidth = 24;
constexpr std::size_t kLongestName = 30;

}  // namespace

ProgressBar::~ProgressBar() {
  try {
    if (drawn_) terminal_.write(kWipeLine);
    terminal_.commit();
  } catch (const Error&) {
    return;  // The terminal has gone, and the bar with it.
  }
}

void ProgressBar::operator()(std::string_view name, std::uint64_t bytes,
                             std::optional<std::uint64_t> size) {
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  drawn_ = true;

  std::string bar;
  if (size.value_or(0) > 0) {
    const std::uint64_t percent = std::min(bytes, *size) * 100 / *size;
    bar = fmt::format("[{:<{}}] {:>3}%  ", std::string(percent * kBarWidth / 100, '='), kBarWidth,
                      percent);
  }
  name = first_characters(name.substr(name.rfind('/') + 1), kLongestName);
  terminal_.write(fmt::format("{}{}{} MB  {}", kWipeLine, bar, with_commas(bytes / 1'000'000),
                              printable(name)));
  terminal_.commit();
}

}  // namespace flatproof::cli
