#pragma once

#include <vector>

#include "mock/answers.hpp"
#include "mock/store.hpp"
#include "mock/tenant.hpp"

// What Workday objects to in a request that its schema allows.
namespace flatproof::mock {

struct Remark {
  Objection answer;
  Complaint complaint;
};
using Remarks = std::vector<Remark>;

/// Whether the tenant takes an ID: its type is not listed, it is in the list, or it has been saved.
[[nodiscard]] bool takes_id(const Tenant& tenant, Store& store, const std::string& type,
                            const std::string& id);

/// Unknown IDs and the tenant's own rules, in an element and all under it.
void scrutinise(const Tenant& tenant, Store& store, const Xml& element,
                const wsdl::Element& declaration, const std::string& xpath, Remarks& remarks);

/// Workday's own rules for `Accounting_Journal_Data`. `before` is the journal that it would
/// replace.
void scrutinise_journal(const Tenant& tenant, const Xml& journal, const Object* before,
                        bool is_import, const std::string& xpath, Remarks& remarks);

/// Adds what Workday works out for a journal: its status and its totals.
void complete_journal(Object& journal);

[[nodiscard]] std::string xpath_to(const std::string& parent, const std::string& name,
                                   std::size_t index);

}  // namespace flatproof::mock
