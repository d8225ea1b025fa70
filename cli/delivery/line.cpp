#include "cli/delivery/line.hpp"

#include <cstdlib>

#include "cli/job.hpp"

namespace flatproof::cli {
namespace {

deliver::Credentials credentials_in_environment() {
  const auto setting = [](const char* name) { return std::string(environment(name)); };
  deliver::Credentials found{setting("FLATPROOF_USER"), setting("FLATPROOF_PASSWORD"),
                             setting("FLATPROOF_TOKEN")};
  if (found.token.empty() && (found.user.empty() || found.password.empty()))
    throw Error("there are no credentials for the endpoint",
                "set FLATPROOF_USER, as user@tenant, and FLATPROOF_PASSWORD; or FLATPROOF_TOKEN");
  return found;
}

}  // namespace

Line::Line(const Destination& to, const spec::Spec& spec, const wsdl::Service& service)
    : to_(to), service_(service), wsdl_file_(spec.workday->get("wsdl").path()) {
  if (to.is_mock == !to.endpoint.empty()) throw Error("give either --mock or --endpoint URL");
  if (to.is_mock) {
    if (!to.tenant.empty()) tenant_ = mock::load_tenant(to.tenant);
    return;
  }
  if (!to.tenant.empty())
    throw Error("--tenant is a file for --mock", "a real tenant's name is part of its --endpoint");
  credentials_ = credentials_in_environment();
  endpoint_.emplace(to.endpoint, credentials_.user, service.name, service.version);
}

deliver::Session& Line::open(const Memory& memory) {
  if (endpoint_) {
    const auto timeout =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(to_.seconds));
    return session_.emplace(service_, over_http(*endpoint_, credentials_.token, timeout),
                            credentials_);
  }
  store_.emplace(memory.path, memory.unkept);
  if (memory.starts_afresh) store_->clear();
  mock_.emplace(Names{wsdl_file_}, tenant_, *store_);
  if (memory.mapping != nullptr && memory.mapping->can_read_back())
    mock_->learn(memory.mapping->operation->name, memory.mapping->resource);
  return session_.emplace(service_, mock_->connect(service_.version), credentials_);
}

}  // namespace flatproof::cli
