#pragma once

#include <memory>
#include <string>

#include "mock/workday.hpp"

namespace flatproof::mock {

/// Serves a mock over HTTP, on loopback only.
class Server {
 public:
  /// Port 0 takes any that is free. Throws `Error` if it cannot listen.
  Server(Workday& workday, int port);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  [[nodiscard]] const std::string& url() const { return url_; }

  /// Until `stop`.
  void run();

  /// From another thread, once `run` has been called or is about to be.
  void stop();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
  std::string url_;
};

}  // namespace flatproof::mock
