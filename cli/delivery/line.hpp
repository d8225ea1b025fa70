#pragma once

#include <optional>

#include "cli/delivery.hpp"
#include "deliver/client.hpp"
#include "mock/workday.hpp"

namespace flatproof::cli {

/// The way to the Workday that a command's options name: an endpoint, or a mock in this process.
class Line {
 public:
  /// Throws `Error` if the options, or the credentials in the environment, do not name one.
  Line(const Destination& to, const spec::Spec& spec, const wsdl::Service& service);

  /// What a ledger belongs to.
  [[nodiscard]] std::string name() const {
    return endpoint_ ? endpoint_->name() : "the built-in mock";
  }

  /// The files that it reads.
  [[nodiscard]] const Names& files() const { return tenant_.files; }

  /// What a mock is to do with what it is sent.
  struct Memory {
    std::string path{};  // empty if it is not to last
    bool starts_afresh = false;
    Names unkept{};
    const wsdl::Mapping* mapping = nullptr;
  };

  /// The session lasts as long as this does.
  deliver::Session& open(const Memory& memory);

 private:
  const Destination& to_;
  const wsdl::Service& service_;
  std::string wsdl_file_;
  deliver::Credentials credentials_;
  std::optional<deliver::Endpoint> endpoint_;
  mock::Tenant tenant_;
  std::optional<mock::Store> store_;
  std::optional<mock::Workday> mock_;
  std::optional<deliver::Session> session_;
};

}  // namespace flatproof::cli
