#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>

#include "deliver/connection.hpp"
#include "mock/store.hpp"
#include "mock/tenant.hpp"
#include "mock/validator.hpp"
#include "wsdl/resource.hpp"

namespace flatproof::mock {

struct Request {
  std::string_view path;
  std::string_view body;
  std::string_view authorization{};
  bool only_validates = false;
};

/// A mock Workday, with no socket of its own. Threads may share it.
class Workday {
 public:
  /// Throws `Error` if a WSDL cannot be used, or if the tenant names what none of them has.
  Workday(const Names& wsdl_files, Tenant tenant, Store& store);

  /// A reply that is not answered stands for a dropped connection.
  [[nodiscard]] deliver::Reply answer(const Request& request);

  /// The WSDL of the service at a path, with `origin` in its address; empty if there is none.
  [[nodiscard]] std::string wsdl_at(std::string_view path, const std::string& origin) const;

  /// The paths of its services, for a tenant of this name.
  [[nodiscard]] Names paths(std::string_view tenant) const;

  /// Says where an operation's objects have their ID, if its names do not.
  void learn(const std::string& operation, const wsdl::Resource& resource);

  /// Straight to this, with no server between. From then on it asks for no login.
  [[nodiscard]] deliver::Connect connect(const std::string& version);

 private:
  struct Hosted {
    Hosted(std::string wsdl_text, const wsdl::XmlDocument& document);

    std::string text;
    wsdl::Service service;
    Validator validator;
    std::map<std::string, wsdl::Resource> resources;  // by operation
    std::map<std::string, std::string> kinds;         // by the operation that lists them
  };
  struct Route {
    const Hosted* hosted = nullptr;  // null also for Integrations, where it has no WSDL
    bool has_service = false;
    bool has_version = false;
  };

  void check_tenant() const;
  [[nodiscard]] Route route(std::string_view path) const;
  [[nodiscard]] std::optional<Trouble> trouble_for(std::string_view operation);
  void authenticate(const wsdl::Xml& envelope, std::string_view authorization) const;
  [[nodiscard]] wsdl::Xml perform(const Route& to, const wsdl::Operation* operation,
                                  const wsdl::Xml& request, bool only_validates);

  Tenant tenant_;
  std::deque<Hosted> hosted_;
  std::mutex mutex_;
  Store& store_;
  std::vector<std::uint32_t> seen_;  // by trouble: the requests that it could have struck
};

}  // namespace flatproof::mock
