#pragma once

#include <functional>
#include <memory>
#include <thread>

#include <nlohmann/json_fwd.hpp>

#include "mock/server.hpp"
#include "tests/support/harness.hpp"

namespace flatproof::tests {

inline constexpr const char* kUser = "loader@acme";
inline constexpr const char* kPassword = "pa<ss>&w0rd";

std::string example_wsdl();

/// A mock on loopback, for as long as this lives. It writes `tenant.toml` in the working directory.
class Tenant {
 public:
  explicit Tenant(const std::string& toml = "", const Names& wsdl_files = {example_wsdl()});
  ~Tenant();
  Tenant(const Tenant&) = delete;
  Tenant& operator=(const Tenant&) = delete;

  [[nodiscard]] const std::string& url() const { return server_.url(); }
  mock::Workday& workday() { return workday_; }

  /// While no call is under way.
  std::vector<mock::Object> objects(const std::string& kind) {
    return store_.list(kind, 0, store_.count(kind));
  }

 private:
  mock::Store store_;
  mock::Workday workday_;
  mock::Server server_;
  std::thread thread_;
};

/// A spec for the example WSDL, and a sound file for it.
struct Feed {
  std::string operation;
  std::string kind;
  std::string spec;
  std::function<std::string(int records)> data;

  /// As `spec.toml` and `data.csv`.
  void write(int records) const;
};

Feed journals(const std::string& operation = "Submit_Accounting_Journal", bool maps_id = true);
Feed payroll(const std::string& operation, int records_per_call);
Feed visits();

/// Sends `data.csv` by `spec.toml`, with the ledger `ledger`, and returns the JSON report.
nlohmann::json send_to(const std::string& url, const Names& more = {});

/// "succeeded 2, pending 1": the counts of a report that are not 0.
std::string counts(const nlohmann::json& report);

/// "CODE@line:column" for each finding.
std::string places(const nlohmann::json& report);

}  // namespace flatproof::tests
