// What the end of an import means for each of its records.
#include <algorithm>
#include <map>

#include "checks/send_codes.hpp"
#include "deliver/blame.hpp"
#include "deliver/imports.hpp"
#include "deliver/parcel.hpp"
#include "deliver/read_back.hpp"

namespace flatproof::deliver {
namespace {

using Outcome = Attempt::Outcome;

ImportEnd await(Desk& desk, const Parcels& parcels) {
  const ObjectId process = object_of(parcels[0]->last->process);
  return await_import(desk.session, desk.client,
                      wsdl::reference("Import_Process_Reference", process.type, process.id),
                      std::chrono::hours(1));
}

/// Whether an error names a record that the call did not have. Then no position can be trusted.
bool is_miscounted(const ImportEnd& end, const Attempt& attempt) {
  return attempt.position > 0 && std::ranges::any_of(end.messages, [&](const ImportMessage& each) {
           return each.severity == Severity::error &&
                  each.line > static_cast<std::size_t>(attempt.call_size);
         });
}

/// The error that names no record, or else how the import broke off; empty if neither.
std::string general_failure(const ImportEnd& end, const Attempt& attempt) {
  const bool any_will_do = is_miscounted(end, attempt);
  const auto general = std::ranges::find_if(end.messages, [&](const ImportMessage& each) {
    return each.severity == Severity::error && (each.line == 0 || any_will_do);
  });
  if (general != end.messages.end())
    return "the import failed, and says among other things: " + general->text;
  if (end.withholds_messages) return "the import has messages, but does not give them";
  return end.is_completed ? "" : "the import ended as `" + end.status + "`";
}

/// After a general failure, a record that no message names may or may not have been saved. Such
/// records stay unanswered, and are returned.
Parcels deal_out(Desk& desk, const ImportEnd& end, const Parcels& parcels) {
  const Echo echo = desk.echo_for(end.messages.empty() ? Parcels() : parcels);
  const bool is_whole = general_failure(end, *parcels[0]->last).empty();
  const bool has_positions = !is_miscounted(end, *parcels[0]->last);
  std::multimap<std::size_t, const ImportMessage*> by_line;
  for (const ImportMessage& message : end.messages) {
    if (message.severity != Severity::note && has_positions)
      by_line.emplace(message.line, &message);
  }
  std::vector<Step> data;
  if (const wsdl::Element* element = desk.mapping.resource.data) data.push_back({element->name});
  Parcels open;
  for (Parcel* parcel : parcels) {
    Attempt& last = *parcel->last;
    // The only record of its call has no position, and the lines that are counted are its own.
    const auto position = static_cast<std::size_t>(last.position);
    const auto own =
        position == 0 ? std::pair(by_line.begin(), by_line.end()) : by_line.equal_range(position);
    const auto lines = lines_of(parcel->request);
    for (auto at = own.first; at != own.second; ++at) {
      const ImportMessage& message = *at->second;
      const bool is_of_line = position == 0 && message.line - 1 < lines.size();
      parcel->report(message.severity == Severity::error ? codes::kValidation : codes::kWarning,
                     {echo(message.text)},
                     is_of_line
                         ? blame_line(parcel->request, *lines[message.line - 1], message.text)
                         : blame(parcel->request, data, message.text));
    }
    parcel->conclude(last);
    const bool meets_itself = std::any_of(
        own.first, own.second, [&](auto& each) { return parcel->meets_itself(each.second->text); });
    if (!meets_itself && (is_whole || last.outcome != Outcome::succeeded)) continue;
    last.outcome = Outcome::unanswered;
    last.process.clear();
    *parcel->result = {Fate::pending};
    open.push_back(parcel);
  }
  desk.ledger.update(last_attempts_of(parcels));
  return open;
}

}  // namespace

void take_import(Desk& desk, const Xml& response, const Parcels& parcels) {
  const Xml* process = response.find("Import_Process_Reference");
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    Attempt& last = parcels[i]->last.emplace(parcels[i]->attempt);
    last.process = process != nullptr ? workday_id_in(*process) : "";
    last.position = desk.mapping.records_per_call > 1 ? static_cast<std::int64_t>(i + 1) : 0;
    last.call_size = static_cast<std::int64_t>(parcels.size());
  }
  desk.ledger.update(last_attempts_of(parcels));
  ImportEnd end{Answer{Answer::Kind::unknown, {{"the answer names no import"}}}};
  if (!parcels[0]->last->process.empty()) end = await(desk, parcels);
  if (!end.answer || end.answer->kind != Answer::Kind::accepted)
    return desk.report_stop(
        parcels, end.answer,
        "Workday has taken this record's import; run the same command again to learn how it ended");

  const Parcels open = deal_out(desk, end, parcels);
  settle_doubts(desk, open);
  const Message failure =
      desk.echo_for(open.empty() ? open : parcels)(general_failure(end, *parcels[0]->last));
  for (Parcel* parcel : open) {
    const Outcome outcome = parcel->last->outcome;
    if (outcome == Outcome::unanswered) continue;
    if (outcome != Outcome::succeeded)
      parcel->report(outcome == Outcome::error ? codes::kError : codes::kFault, {failure});
    parcel->conclude(*parcel->last);
    desk.ledger.update(last_attempts_of({parcel}));
  }
}

void resume_import(Desk& desk, const Parcels& parcels) {
  const ImportEnd end = await(desk, parcels);
  if (!end.answer || end.answer->kind >= Answer::Kind::turned_away)
    return desk.report_stop(
        parcels, end.answer,
        "this record's import was being asked after; run the same command again");
  // An import that Workday no longer knows, or will not speak of, leaves all its records open.
  deal_out(desk, end.answer->kind == Answer::Kind::accepted ? end : ImportEnd{}, parcels);
  // A record that was refused is sent again, and gets its findings then.
  for (Parcel* parcel : parcels) {
    if (parcel->last->outcome != Outcome::succeeded) *parcel->result = {Fate::pending};
  }
}

}  // namespace flatproof::deliver
