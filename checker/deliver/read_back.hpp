#pragma once

#include "deliver/client.hpp"
#include "deliver/request.hpp"

namespace flatproof::deliver {

/// An object as Workday gives it back.
struct Held {
  std::string workday_id;
  Xml data;
  std::string status{};  // in upper case; empty if it has none

  [[nodiscard]] bool is_in_error() const { return status == "ERROR"; }
  [[nodiscard]] bool is_void() const { return status == "CANCELED" || status == "DENIED"; }
};

struct Found {
  std::optional<Answer> answer;             // unless it is accepted, the rest says nothing
  std::vector<std::optional<Held>> held{};  // for each that was asked for; nothing if there is none
};

[[nodiscard]] Found read_back(Client& client, const wsdl::Finder& finder,
                              const std::vector<ObjectId>& wanted);

/// A reference's WID, or else `Type=ID`, as the ledger keeps it. Empty if it has neither.
[[nodiscard]] std::string workday_id_in(const Xml& reference);
[[nodiscard]] ObjectId object_of(const std::string& workday_id);

}  // namespace flatproof::deliver
