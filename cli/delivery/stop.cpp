#include "cli/delivery/stop.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>

#include "value/error.hpp"

namespace flatproof::cli {
namespace {

constexpr std::array kSignals{SIGINT, SIGTERM};

std::atomic<int> alarm_descriptor = -1;

extern "C" void raise_alarm(int /*signal*/) {
  const int interrupted = errno;
  for (const int each : kSignals)
    static_cast<void>(signal(each, SIG_DFL));  // The next one ends it.
  eventfd_write(alarm_descriptor, 1);
  errno = interrupted;
}

}  // namespace

StopSignals::StopSignals() : descriptor_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (descriptor_ < 0)
    throw Error("cannot wait for signals: " + std::generic_category().message(errno));
  alarm_descriptor = descriptor_;
  struct sigaction action{};
  action.sa_handler = raise_alarm;
  action.sa_flags = SA_RESTART;
  for (const int each : kSignals) sigaddset(&action.sa_mask, each);
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &before_[i]);
}

StopSignals::~StopSignals() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &before_[i], nullptr);
  close(descriptor_);
}

void StopSignals::heed(std::chrono::milliseconds pause) const {
  pollfd alarm{descriptor_, POLLIN, 0};
  if (poll(&alarm, 1, static_cast<int>(pause.count())) < 0) poll(&alarm, 1, 0);
  if (alarm.revents != 0) throw Stopped();
}

}  // namespace flatproof::cli
