// The only file that knows cpp-httplib.
#include "mock/server.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <thread>

#include <fmt/core.h>
#include <httplib.h>

#include "value/text.hpp"

namespace flatproof::mock {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kXml = "text/xml; charset=utf-8";
constexpr std::size_t kLargestRequest = 64U << 20U;
constexpr std::size_t kConnections = 80;
constexpr int kBacklog = 128;

}  // namespace

/// The library never shows a handler its socket, which a dropped connection needs. So this serves
/// each connection itself.
class Server::Listener : public httplib::Server {
 public:
  static void drop() { shutdown(current, SHUT_RDWR); }

  /// The library's backlog of 5 would leave more callers than that waiting a second.
  void widen_backlog() { ::listen(svr_sock_, kBacklog); }

 private:
  static thread_local inline socket_t current = INVALID_SOCKET;

  [[nodiscard]] bool awaits_request(socket_t socket) const {
    constexpr int kTick = 20;  // milliseconds
    constexpr int kMostIdle = 600'000;
    pollfd wanted{socket, POLLIN, 0};
    for (int idle = 0; svr_sock_ != INVALID_SOCKET && idle < kMostIdle; idle += kTick) {
      if (poll(&wanted, 1, kTick) > 0) return true;
    }
    return false;
  }

  bool process_and_close_socket(socket_t socket) override {
    current = socket;
    bool is_closed = false;
    const auto serve = [&](httplib::Stream& stream) {
      return process_request(stream, false, is_closed, nullptr);
    };
    while (!is_closed && awaits_request(socket))
      is_closed |= !httplib::detail::process_client_socket(socket, read_timeout_sec_, 0,
                                                           write_timeout_sec_, 0, serve);
    close(socket);
    return true;
  }
};

Server::Server(Workday& workday, int port) : listener_(std::make_unique<Listener>()) {
  listener_->new_task_queue = [] { return new httplib::ThreadPool(kConnections); };
  listener_->set_payload_max_length(kLargestRequest).set_tcp_nodelay(true);
  // The library's own SO_REUSEPORT would let two mocks share a port, and a load between them.
  listener_->set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  listener_->Post(".*", [&workday](const httplib::Request& request, httplib::Response& response) {
    const deliver::Reply reply = workday.answer(
        {request.path, request.body, request.get_header_value("Authorization"),
         parse_boolean(request.get_header_value("X-Validate-Only")).value_or(false)});
    if (reply.kind != deliver::Reply::Kind::answered) return Listener::drop();
    response.status = reply.status;
    if (reply.retry_after)
      response.set_header("Retry-After", std::to_string(reply.retry_after->count()));
    response.set_content(reply.body, reply.body.starts_with('<') ? kXml : "text/plain");
  });
  listener_->Get(".*",
                 [&workday, this](const httplib::Request& request, httplib::Response& response) {
                   const std::string wsdl = workday.wsdl_at(request.path, url_);
                   response.status = wsdl.empty() ? 404 : 200;
                   response.set_content(wsdl, kXml);
                 });
  const int bound = port == 0 ? listener_->bind_to_any_port(kLoopback)
                              : (listener_->bind_to_port(kLoopback, port) ? port : -1);
  if (bound < 0)
    throw Error(fmt::format("cannot listen on port {}", port),
                "it may be in use; --port 0 takes one that is free");
  listener_->widen_backlog();
  url_ = fmt::format("http://{}:{}", kLoopback, bound);
}

Server::~Server() = default;

void Server::run() { listener_->listen_after_bind(); }

void Server::stop() {
  while (!listener_->is_running()) std::this_thread::yield();
  listener_->stop();
}

}  // namespace flatproof::mock
