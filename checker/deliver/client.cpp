#include "deliver/client.hpp"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

namespace flatproof::deliver {
namespace {

using namespace std::chrono_literals;
using Kind = Answer::Kind;
using wsdl::Xml;

constexpr int kTooManyRequests = 429;
constexpr int kMostTries = 8;
constexpr auto kFirstWait = 250ms;
constexpr auto kLongestWait = 10min;
constexpr std::size_t kMostPages = 100'000;

}  // namespace

void Session::stop() {
  const std::scoped_lock lock(mutex_);
  is_stopped_ = true;
  stopped_.notify_all();
}

void Session::hold_off(Clock::duration delay) {
  const std::scoped_lock lock(mutex_);
  resume_at_ = std::max(resume_at_, Clock::now() + delay);
}

bool Session::wait(Clock::duration delay) {
  const Clock::time_point earliest = Clock::now() + delay;
  std::unique_lock lock(mutex_);
  while (!is_stopped_ && Clock::now() < std::max(earliest, resume_at_))
    stopped_.wait_until(lock, std::max(earliest, resume_at_));
  return !is_stopped_;
}

std::optional<Answer> Client::call(const std::string& service, const Xml& request,
                                   std::string_view expected, bool is_read) {
  std::string body;
  append_xml(body, request);
  body = envelope(body, session_.service.xml_space, session_.credentials);
  std::unique_lock alone(session_.first_call_);
  if (session_.is_let_in_) alone.unlock();

  for (int tries = 1; session_.wait(); ++tries) {
    const Reply reply = connection_->post(service, body);
    Answer answer = interpret(reply, expected);
    const bool is_down = reply.status >= 502 && reply.status <= 504;
    const bool is_busy =
        reply.status == kTooManyRequests || (is_down && (is_read || reply.retry_after));
    if (is_busy && reply.retry_after > kLongestWait) {
      answer.complaints[0].message +=
          fmt::format(", with a wait of {} seconds", reply.retry_after->count());
    } else if (is_busy && tries < kMostTries) {
      session_.hold_off(reply.retry_after ? *reply.retry_after : kFirstWait * (1 << (tries - 1)));
      if (is_read || !is_down) continue;
      answer.invites_retry = true;
      return answer;
    }
    if (answer.refuses_login) session_.is_shut_out_ = true;
    if (answer.kind >= Kind::turned_away) session_.stop();
    session_.is_let_in_ = true;
    return answer;
  }
  return std::nullopt;
}

std::optional<Answer> Client::call(const wsdl::Operation& operation, Xml request, bool is_read) {
  if (operation.request.type->find("version") != nullptr)
    request.add_attribute("version", session_.service.version);
  if (!is_read && session_.before_write && !session_.is_stopped()) session_.before_write(request);
  return call(session_.service.name, request, operation.response ? operation.response->name : "",
              is_read);
}

std::optional<Answer> Client::write(const wsdl::Operation& operation, Xml request) {
  return call(operation, std::move(request), false);
}

std::optional<Answer> Client::read(const wsdl::Operation& operation, Xml request) {
  return call(operation, std::move(request), true);
}

std::optional<Answer> Client::ask_integrations(Xml request) {
  request.add_attribute("version", session_.service.version);
  return call("Integrations", request,
              request.name.substr(0, request.name.rfind('_')) + "_Response", true);
}

std::optional<Answer> Client::list_from_integrations(const Xml& request) {
  Answer all{Kind::accepted};
  std::size_t total = 0;
  for (std::size_t page = 1, pages = 1; page <= pages; ++page) {
    Xml asked = request;
    Xml& filter = asked.add("Response_Filter");
    filter.add("Page", std::to_string(page));
    filter.add("Count", "999");
    std::optional<Answer> answer = ask_integrations(std::move(asked));
    if (!answer || answer->kind != Kind::accepted) return answer;
    const std::size_t before = all.body.children.size();
    for (const Xml* data : answer->body.find_all("Response_Data"))
      all.body.children.insert(all.body.children.end(), data->children.begin(),
                               data->children.end());
    std::size_t stated = 0;
    if (!absl::SimpleAtoi(answer->body.text_at("Response_Results/Total_Results"), &stated))
      stated = all.body.children.size();
    if (!absl::SimpleAtoi(answer->body.text_at("Response_Results/Total_Pages"), &pages)) pages = 1;
    if (page == 1) total = stated;
    if (stated != total || pages > kMostPages || all.body.children.size() == before) break;
  }
  if (all.body.children.size() == total) return all;
  return Answer{
      Kind::unknown,
      {{fmt::format("the list has {} entries, but its pages hold {}; it may have changed meanwhile",
                    total, all.body.children.size())}}};
}

}  // namespace flatproof::deliver
