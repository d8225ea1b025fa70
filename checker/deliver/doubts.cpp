// A record that was sent, with no answer, is never sent again on a guess.
#include <algorithm>
#include <map>

#include "checks/send_codes.hpp"
#include "deliver/compare.hpp"
#include "deliver/parcel.hpp"
#include "deliver/read_back.hpp"

namespace flatproof::deliver {
namespace {

using Outcome = Attempt::Outcome;

bool is_in_doubt(const Parcel* parcel) {
  return parcel->last && parcel->last->outcome == Outcome::unanswered;
}

void report_doubt(const Parcel& parcel, const Message& why) {
  parcel.report(
      codes::kTransport,
      {Message("this record was sent with no answer, and {}", why),
       Message("look for it in Workday, then give its key to --was-saved or --was-not-saved")});
}

/// An update that has not taken is simply made again. But an object that is there with other values
/// than were to create it may be another sender's, or ours as the tenant has tidied it.
Outcome outcome_of(const Desk& desk, const Parcel& parcel, const std::optional<Held>& held) {
  if (!held) return Outcome::not_saved;
  const bool is_update = !parcel.last->workday_id.empty() || parcel.request.stated_reference();
  const bool is_changed = parcel.last->content != parcel.attempt.content;
  const auto differences = is_changed ? std::vector<Difference>()
                                      : compare(parcel.request, held->data, desk.options.unkept);
  if (is_update && (is_changed || !differences.empty())) return Outcome::not_saved;
  if (differences.empty()) return held->is_in_error() ? Outcome::error : Outcome::succeeded;
  report_doubt(parcel, Message("Workday has one with its ID that differs: {}",
                               describe(parcel.request, differences[0])));
  return Outcome::unanswered;
}

void look_up(Desk& desk, const Parcels& doubtful) {
  Parcels asked;
  std::vector<ObjectId> objects;
  for (Parcel* parcel : doubtful) {
    if (!desk.mapping.can_read_back()) {
      report_doubt(*parcel,
                   Message("there is no `read_back` for {}", desk.mapping.operation->name));
    } else if (const auto object = parcel->object_for(*parcel->last)) {
      asked.push_back(parcel);
      objects.push_back(*object);
    } else {
      report_doubt(*parcel, Message("the ID that it was sent with is no longer known"));
    }
  }
  if (asked.empty()) return;
  const Found found = read_back(desk.client, *desk.mapping.resource.finder, objects);
  if (!found.answer || found.answer->kind >= Answer::Kind::turned_away)
    return desk.report_stop(asked, found.answer,
                            "this record was being read back; run the same command again");
  if (found.answer->kind != Answer::Kind::accepted) {
    const Message words = desk.echo_for(asked)(found.answer->complaints[0].message);
    for (const Parcel* parcel : asked)
      report_doubt(*parcel, Message("it cannot be read back: {}", words));
    return;
  }
  for (std::size_t i = 0; i < asked.size(); ++i) {
    Attempt& last = *asked[i]->last;
    last.outcome = outcome_of(desk, *asked[i], found.held[i]);
    last.note = "read back";
    asked[i]->was_absent = !found.held[i];
    if (last.outcome == Outcome::succeeded || last.outcome == Outcome::error)
      last.workday_id = found.held[i]->workday_id;
  }
  desk.ledger.update(last_attempts_of(asked));
}

}  // namespace

void settle_doubts(Desk& desk, const Parcels& parcels) {
  Parcels doubtful;
  std::map<std::string, Parcels> by_process;
  for (Parcel* parcel : parcels) {
    if (!is_in_doubt(parcel)) continue;
    doubtful.push_back(parcel);
    if (!parcel->last->process.empty()) by_process[parcel->last->process].push_back(parcel);
  }
  for (const auto& [process, imported] : by_process) resume_import(desk, imported);
  std::erase_if(doubtful,
                [](auto* each) { return !is_in_doubt(each) || !each->last->process.empty(); });
  look_up(desk, doubtful);
}

}  // namespace flatproof::deliver
