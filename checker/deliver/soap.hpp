#pragma once

#include <string>
#include <vector>

#include "deliver/connection.hpp"
#include "wsdl/xml.hpp"

namespace flatproof::deliver {

/// One problem that Workday names.
struct Complaint {
  std::string message;
  std::string xpath{};
};

/// What a reply means. Its texts are the server's own, and must go through an `Echo`.
struct Answer {
  enum class Kind : std::uint8_t {
    accepted,
    invalid,      // a validation fault
    failed,       // a processing fault
    turned_away,  // nothing was done, and no other call would fare better
    unknown,      // it may or may not have been done
  };

  Kind kind;
  std::vector<Complaint> complaints{};  // at least one, unless it is accepted
  wsdl::Xml body{};
  bool invites_retry = false;  // it is unknown, but the server said when to come back
  bool refuses_login = false;
};

/// `body` is XML whose `wd:` prefix stands for `xml_space`. A user's name and password go in the
/// header.
[[nodiscard]] std::string envelope(std::string_view body, const std::string& xml_space,
                                   const Credentials& credentials = {});

/// The element in an envelope's body; null if there is none.
[[nodiscard]] wsdl::Xml* payload_of(wsdl::Xml& document);

/// `expected` is the name of the response's element, if the operation has one.
[[nodiscard]] Answer interpret(const Reply& reply, std::string_view expected);

}  // namespace flatproof::deliver
