#include <algorithm>
#include <array>

#include <curl/curl.h>

#include "deliver/connection.hpp"
#include "value/error.hpp"
#include "value/phrase.hpp"

namespace flatproof::deliver {
namespace {

constexpr std::size_t kLargestAnswer = 64U << 20U;
constexpr long kConnectSeconds = 30;

class Http : public Connection {
 public:
  Http(Endpoint endpoint, const std::string& token, std::chrono::milliseconds timeout)
      : endpoint_(std::move(endpoint)),
        curl_(curl_easy_init(), curl_easy_cleanup),
        headers_(nullptr, curl_slist_free_all) {
    if (!curl_) throw Error("libcurl cannot start");
    Names headers{"Content-Type: text/xml; charset=utf-8", "SOAPAction: \"\"", "Expect:"};
    if (!token.empty()) headers.push_back("Authorization: Bearer " + token);
    for (const std::string& header : headers)
      headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
    // By default libcurl verifies certificates and names, and follows no redirect.
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_USERAGENT, "flatproof");
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
    set(CURLOPT_ERRORBUFFER, complaint_.data());
    if (endpoint_.is_loopback()) set(CURLOPT_PROXY, "");
    // When a reused connection drops, libcurl sends the request again, unasked. It cannot do that
    // with a body that comes from a callback and has no way to be rewound.
    set(CURLOPT_POST, 1L);
    set(CURLOPT_READFUNCTION, &give);
    set(CURLOPT_READDATA, this);
    set(CURLOPT_WRITEFUNCTION, &take);
    set(CURLOPT_WRITEDATA, this);
  }

  Reply post(const std::string& service, std::string_view envelope) override {
    unsent_ = envelope;
    answer_.clear();
    complaint_[0] = '\0';
    set(CURLOPT_URL, endpoint_.url_of(service).c_str());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(envelope.size()));
    const CURLcode code = curl_easy_perform(curl_.get());
    if (code != CURLE_OK)
      return {unsent_.size() == envelope.size() ? Reply::Kind::unsent : Reply::Kind::lost, 0,
              words_for(code)};
    long status = 0;
    curl_off_t seconds = 0;
    curl_header* header = nullptr;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl_.get(), CURLINFO_RETRY_AFTER, &seconds);
    Reply reply{Reply::Kind::answered, static_cast<int>(status), std::move(answer_)};
    if (curl_easy_header(curl_.get(), "Retry-After", 0, CURLH_HEADER, -1, &header) == CURLHE_OK)
      reply.retry_after = std::chrono::seconds(std::max<curl_off_t>(seconds, 0));
    return reply;
  }

 private:
  template <typename Value>
  void set(CURLoption option, Value value) {
    if (curl_easy_setopt(curl_.get(), option, value) != CURLE_OK)
      throw Error("this libcurl lacks an option that is needed");
  }

  [[nodiscard]] std::string words_for(CURLcode code) const {
    if (code == CURLE_SEND_FAIL_REWIND || code == CURLE_GOT_NOTHING)
      return "the connection was dropped";
    if (code == CURLE_WRITE_ERROR) return "the answer is over 64 MiB";
    return complaint_[0] != '\0' ? complaint_.data() : curl_easy_strerror(code);
  }

  static std::size_t give(char* buffer, std::size_t size, std::size_t count, void* self) {
    std::string_view& unsent = static_cast<Http*>(self)->unsent_;
    const std::size_t given = unsent.copy(buffer, size * count);
    unsent.remove_prefix(given);
    return given;
  }

  static std::size_t take(const char* bytes, std::size_t size, std::size_t count, void* self) {
    std::string& answer = static_cast<Http*>(self)->answer_;
    if (answer.size() + size * count > kLargestAnswer) return 0;
    answer.append(bytes, size * count);
    return size * count;
  }

  Endpoint endpoint_;
  std::array<char, CURL_ERROR_SIZE> complaint_{};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_;
  std::string_view unsent_;
  std::string answer_;
};

}  // namespace

Connect over_http(const Endpoint& endpoint, const std::string& token,
                  std::chrono::milliseconds timeout) {
  if (std::ranges::any_of(token, [](char c) { return c <= ' ' || c > '~'; }))
    throw Error("FLATPROOF_TOKEN holds a space, a line end or another character that no token has");
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  return [=] { return std::make_unique<Http>(endpoint, token, timeout); };
}

}  // namespace flatproof::deliver
