#include "deliver/imports.hpp"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include "value/text.hpp"

namespace flatproof::deliver {
namespace {

using namespace std::chrono_literals;
using wsdl::Xml;

Xml request_about(const Xml& process, const char* name, const char* holder) {
  Xml request{name};
  request.add(holder).children.push_back(process);
  return request;
}

/// Workday documents no severity but `Error`, so one that is not plainly milder counts as that.
Severity severity_of(const std::string& word) {
  if (absl::StartsWithIgnoreCase(word, "info")) return Severity::note;
  return absl::StartsWithIgnoreCase(word, "warn") ? Severity::warning : Severity::error;
}

void read_messages(Client& client, const Xml& process, ImportEnd& end) {
  end.answer = client.list_from_integrations(
      request_about(process, "Get_Import_Process_Messages_Request", "Request_Criteria"));
  if (!end.answer) return;
  for (const Xml* data :
       end.answer->body.find_all("Import_Process_Message/Import_Process_Message_Data")) {
    std::size_t line = 0;
    if (!absl::SimpleAtoi(data->text_at("Line_Number"), &line)) line = 0;
    end.messages.push_back(
        {data->text_at("Message_Summary"), line, severity_of(data->text_at("Severity"))});
  }
}

}  // namespace

ImportEnd await_import(Session& session, Client& client, const Xml& process,
                       Session::Clock::duration patience) {
  const auto deadline = Session::Clock::now() + patience;
  for (Session::Clock::duration pause = 10ms;;
       pause = std::min<Session::Clock::duration>(pause * 2, 15s)) {
    ImportEnd end{client.ask_integrations(
        request_about(process, "Get_Import_Processes_Request", "Request_References"))};
    if (!end.answer || end.answer->kind != Answer::Kind::accepted) return end;
    const Xml* data = end.answer->body.find("Response_Data/Import_Process/Import_Process_Data");
    if (data != nullptr && !data->text_at("Process_Completed_DateTime").empty()) {
      for (const Xml* id : data->find_all("Status_Reference/ID")) {
        if (id->text_at("type") != "WID") end.status = id->text;
      }
      end.is_completed = absl::StartsWithIgnoreCase(end.status, "Completed");
      const std::optional<bool> has_messages = parse_boolean(data->text_at("Has_Messages"));
      if (has_messages.value_or(true)) read_messages(client, process, end);
      end.withholds_messages = has_messages.value_or(false) && end.messages.empty();
      return end;
    }
    if (Session::Clock::now() + pause > deadline) {
      session.stop();
      return {Answer{Answer::Kind::unknown, {{"the import is still running"}}}};
    }
    session.wait(pause);
  }
}

}  // namespace flatproof::deliver
