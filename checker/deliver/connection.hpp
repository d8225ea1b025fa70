#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace flatproof::deliver {

struct Credentials {
  std::string user{};
  std::string password{};
  std::string token{};  // goes in place of the other two
};

struct Reply {
  enum class Kind : std::uint8_t {
    answered,
    unsent,  // none of the request left
    lost,    // it may have arrived
  };

  Kind kind = Kind::answered;
  int status = 200;
  std::string body{};  // or, with no answer, what went wrong
  std::optional<std::chrono::seconds> retry_after{};
};

/// A way to one tenant, for one thread.
class Connection {
 public:
  virtual ~Connection() = default;

  /// Sends the request at most once.
  virtual Reply post(const std::string& service, std::string_view envelope) = 0;
};

using Connect = std::function<std::unique_ptr<Connection>()>;

/// A tenant's address.
class Endpoint {
 public:
  /// Takes the URL of the service, of the tenant, or of the host if `user` ends in `@tenant`.
  /// Throws `Error` for one that is not safe to send credentials to.
  Endpoint(const std::string& url, const std::string& user, const std::string& service,
           std::string version);

  /// The same for all of a tenant's services and versions.
  [[nodiscard]] std::string name() const { return origin_ + path_; }

  [[nodiscard]] std::string url_of(const std::string& service) const;
  [[nodiscard]] bool is_loopback() const { return is_loopback_; }

 private:
  std::string origin_;
  std::string path_;
  std::string version_;  // empty if the path is not Workday's, and so is used as it stands
  bool is_loopback_;
};

[[nodiscard]] Connect over_http(const Endpoint& endpoint, const std::string& token,
                                std::chrono::milliseconds timeout);

}  // namespace flatproof::deliver
