#pragma once

#include <memory>
#include <vector>

#include "deliver/soap.hpp"
#include "wsdl/service.hpp"

namespace flatproof::mock {

/// libxml2's opinion of a request, by the WSDL's own schema. It owes nothing to the rules that
/// flatproof derives. Threads may share it.
class Validator {
 public:
  /// Throws `Error` if libxml2 cannot compile the schema.
  explicit Validator(const wsdl::XmlDocument& wsdl);

  /// `request` is the declaration of the element in the envelope's body; it only words complaints.
  [[nodiscard]] std::vector<deliver::Complaint> validate(const wsdl::XmlDocument& envelope,
                                                         const wsdl::Element& request) const;

 private:
  std::shared_ptr<void> document_;
  std::shared_ptr<void> schema_;
};

}  // namespace flatproof::mock
