#include <arpa/inet.h>

#include <absl/strings/str_split.h>
#include <curl/curl.h>
#include <fmt/core.h>

#include "deliver/connection.hpp"
#include "value/error.hpp"
#include "value/phrase.hpp"
#include "value/text.hpp"

namespace flatproof::deliver {
namespace {

constexpr const char* kPattern = "Workday's is https://HOST/ccx/service/TENANT";

/// Empty if the URL has no such part.
std::string part_of(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  curl_url_get(url, part, &text, flags);
  const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
  return text != nullptr ? text : "";
}

bool names_this_machine(const std::string& host) {
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> 24U == IN_LOOPBACKNET);
}

}  // namespace

Endpoint::Endpoint(const std::string& url, const std::string& user, const std::string& service,
                   std::string version)
    : version_(std::move(version)) {
  // The URL is never quoted, in case it holds a password.
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  const bool is_url = curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
  const std::string scheme = part_of(parsed.get(), CURLUPART_SCHEME);
  const std::string host = to_lower(part_of(parsed.get(), CURLUPART_HOST));
  if (!is_url || (scheme != "https" && scheme != "http"))
    throw Error("the endpoint is not an https URL", kPattern);
  if (!part_of(parsed.get(), CURLUPART_USER).empty() ||
      !part_of(parsed.get(), CURLUPART_PASSWORD).empty())
    throw Error("the endpoint must not hold credentials",
                "set FLATPROOF_USER and FLATPROOF_PASSWORD");
  is_loopback_ = names_this_machine(host);
  if (scheme == "http" && !is_loopback_)
    throw Error(
        fmt::format("plain HTTP would show the credentials and the data to all on the way to {}",
                    host),
        "use https");
  origin_ = fmt::format("{}://{}:{}", scheme, host,
                        part_of(parsed.get(), CURLUPART_PORT, CURLU_DEFAULT_PORT));

  path_ = part_of(parsed.get(), CURLUPART_PATH);
  Names steps = absl::StrSplit(path_, '/', absl::SkipEmpty());
  if (steps.empty()) steps = {"ccx", "service"};
  if (steps.size() < 2 || steps[0] != "ccx" || steps[1] != "service") {
    version_.clear();
    return;
  }
  if (steps.size() == 2) {
    const std::size_t at = user.rfind('@');
    const std::string tenant = at == std::string::npos ? "" : user.substr(at + 1);
    const bool is_name = !tenant.empty() && tenant.find_first_of("/?#%. ") == std::string::npos;
    if (!is_name && !is_loopback_) throw Error("the endpoint names no tenant", kPattern);
    steps.push_back(is_name ? tenant : "mock");
  }
  path_ = "/ccx/service/" + steps[2];
  if (steps.size() > 5 || (steps.size() > 3 && steps[3] != service) ||
      (steps.size() > 4 && steps[4] != version_)) {
    throw Error(fmt::format("the endpoint is not that of the WSDL, {} {}", service, version_),
                "give the tenant's URL alone, or use the WSDL of that service and version");
  }
}

std::string Endpoint::url_of(const std::string& service) const {
  return version_.empty() ? name() : fmt::format("{}/{}/{}", name(), service, version_);
}

}  // namespace flatproof::deliver
