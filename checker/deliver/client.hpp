#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "deliver/soap.hpp"
#include "wsdl/service.hpp"

namespace flatproof::deliver {

/// What all the calls of one run share: the login, and whether to wait or to stop.
class Session {
 public:
  using Clock = std::chrono::steady_clock;

  Session(const wsdl::Service& of, Connect way, Credentials login)
      : service(of), connect(std::move(way)), credentials(std::move(login)) {}

  const wsdl::Service& service;
  const Connect connect;
  const Credentials credentials;

  /// Is shown each request that writes, before it goes, by the thread that sends it.
  std::function<void(const wsdl::Xml&)> before_write;

  /// No call starts after this.
  void stop();
  [[nodiscard]] bool is_stopped() const { return is_stopped_; }
  [[nodiscard]] bool is_shut_out() const { return is_shut_out_; }

  /// No call starts for this long.
  void hold_off(Clock::duration delay);

  /// Waits at least `delay`, and as long as calls are held off. False if the session has stopped.
  bool wait(Clock::duration delay = {});

 private:
  friend class Client;

  std::mutex mutex_;
  std::condition_variable stopped_;
  Clock::time_point resume_at_;
  std::atomic<bool> is_stopped_ = false;

  // Calls go one at a time until one is let in: a wrong password, several times, locks the account.
  std::mutex first_call_;
  std::atomic<bool> is_let_in_ = false;
  std::atomic<bool> is_shut_out_ = false;
};

/// Makes one thread's calls. An answer that is turned away or unknown stops the session, unless it
/// invites a retry.
class Client {
 public:
  explicit Client(Session& session) : session_(session), connection_(session.connect()) {}

  /// Repeated only after a 429, which says that nothing was done. Nothing if the session stopped
  /// before it could go.
  std::optional<Answer> write(const wsdl::Operation& operation, wsdl::Xml request);

  /// Also repeated after a 502, 503 or 504.
  std::optional<Answer> read(const wsdl::Operation& operation, wsdl::Xml request);

  /// A read from the Integrations service, whose WSDL is not needed: `NAME_Request` is answered by
  /// `NAME_Response`.
  std::optional<Answer> ask_integrations(wsdl::Xml request);

  /// The same, for every page. The answer's body holds the children of each `Response_Data`.
  std::optional<Answer> list_from_integrations(const wsdl::Xml& request);

 private:
  std::optional<Answer> call(const std::string& service, const wsdl::Xml& request,
                             std::string_view expected, bool is_read);
  std::optional<Answer> call(const wsdl::Operation& operation, wsdl::Xml request, bool is_read);

  Session& session_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace flatproof::deliver
