#pragma once

#include "deliver/client.hpp"
#include "value/finding.hpp"

namespace flatproof::deliver {

struct ImportMessage {
  std::string text;
  std::size_t line;  // from 1; 0 if it names none
  Severity severity;
};

/// How an import has ended.
struct ImportEnd {
  std::optional<Answer> answer;  // unless it is accepted, the rest says nothing
  bool is_completed = false;     // and not cancelled or cut short
  bool withholds_messages = false;
  std::string status{};
  std::vector<ImportMessage> messages{};
};

/// Asks after an import until it ends, or for at most `patience`.
[[nodiscard]] ImportEnd await_import(Session& session, Client& client, const wsdl::Xml& process,
                                     Session::Clock::duration patience);

}  // namespace flatproof::deliver
