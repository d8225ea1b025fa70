#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "deliver/connection.hpp"
#include "pattern/pattern.hpp"
#include "value/error.hpp"
#include "value/phrase.hpp"
#include "value/text_set.hpp"

namespace flatproof::mock {

/// How Workday objects to something.
enum class Objection : std::uint8_t { validation, fault, critical, error, warning };

/// Something that only this tenant demands.
struct TenantRule {
  Place place;
  std::string parent;  // the name of the element that holds it; any, if empty
  std::string element;
  bool is_required = false;
  std::shared_ptr<const pattern::Pattern> must_match{};
  std::shared_ptr<const pattern::Pattern> must_not_match{};
  std::string message{};  // `{}` stands for the value
  Objection answer = Objection::validation;
};

struct Trouble {
  enum class Kind : std::uint8_t { too_many_requests, unavailable, delay, drop_before, drop_after };

  Place place;
  Kind kind;
  std::string operation{};          // any, if empty
  std::vector<std::uint32_t> at{};  // which of those requests, from 1
  std::uint32_t every = 0;
  std::optional<std::chrono::seconds> retry_after{};
  std::chrono::milliseconds delay{};
  bool has_soap_body = false;
};

/// By default it takes any ID and any login, and gives no trouble.
struct Tenant {
  std::optional<deliver::Credentials> login{};
  // By type; a type that is not here takes any.
  std::map<std::string, std::shared_ptr<const TextSet>> ids{};
  std::vector<TenantRule> rules{};
  std::vector<Trouble> troubles{};
  Objection unbalanced = Objection::validation;
  std::uint32_t import_polls = 0;  // how often an import says that it is still running
  Names files{};                   // that it was read from
};

/// Throws `Error` at the first mistake.
[[nodiscard]] Tenant load_tenant(const std::string& path);

}  // namespace flatproof::mock
