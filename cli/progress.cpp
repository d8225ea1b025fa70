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
  name = first_characters(name.substr(name.rfind('/') + 1), kLongestName);
  draw(bytes, size, fmt::format("{} MB  {}", with_commas(bytes / 1'000'000), name));
}

void ProgressBar::draw(std::uint64_t done, std::optional<std::uint64_t> all,
                       std::string_view words) {
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  drawn_ = true;

  std::string bar;
  if (all.value_or(0) > 0) {
    const std::uint64_t percent = std::min(done, *all) * 100 / *all;
    bar = fmt::format("[{:<{}}] {:>3}%  ", std::string(percent * kBarWidth / 100, '='), kBarWidth,
                      percent);
  }
  terminal_.write(fmt::format("{}{}{}", kWipeLine, bar, printable(words)));
  terminal_.commit();
}

}  // namespace flatproof::cli
