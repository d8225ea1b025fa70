#include "checks/send_codes.hpp"
#include "deliver/compare.hpp"
#include "deliver/parcel.hpp"
#include "deliver/read_back.hpp"

namespace flatproof::deliver {
namespace {

void report_differences(const Desk& desk, const Parcel& parcel, const Held& held) {
  Result& result = *parcel.result;
  const std::size_t before = result.problems.size();
  if (held.is_in_error() || held.is_void())
    parcel.report(codes::kReadBackMismatch,
                  {Message("Workday has this record with the status {}", held.status)});
  for (const Difference& each : compare(parcel.request, held.data, desk.options.unkept))
    parcel.report(codes::kReadBackMismatch, {describe(parcel.request, each)},
                  parcel.request.origin(*each.sent));
  result.workday_id = held.workday_id;
  result.is_verified = result.problems.size() == before;
  if (!result.is_verified) result.fate = Fate::failed;
}

void note_in_ledger(Desk& desk, const Parcel& parcel, bool is_missing) {
  Attempt latest = desk.ledger.latest(parcel.attempt.kind, parcel.attempt.key).value();
  if (is_missing) latest.outcome = Attempt::Outcome::missing;
  latest.note = codes::kReadBackMismatch.name;
  Attempt* only = &latest;
  desk.ledger.update({&only, 1});
}

}  // namespace

void report_missing(const Parcel& parcel) {
  parcel.result->fate = Fate::failed;
  parcel.report(
      codes::kReadBackMismatch,
      {Message("this record was sent, but Workday does not have it"),
       Message("to send it again, give its key to --was-not-saved; to leave it, to --was-saved")});
}

void verify(Desk& desk, const Parcels& parcels) {
  Parcels asked;
  std::vector<ObjectId> objects;
  for (Parcel* parcel : parcels) {
    if (!parcel->result->is_in_workday()) continue;
    parcel->attempt.workday_id = parcel->result->workday_id;
    if (const auto object = parcel->object_for(parcel->attempt)) {
      asked.push_back(parcel);
      objects.push_back(*object);
    }
  }
  if (asked.empty()) return;
  const Found found = read_back(desk.client, *desk.mapping.resource.finder, objects);
  if (!found.answer || found.answer->kind != Answer::Kind::accepted)
    return desk.report_stop(
        asked, found.answer,
        "this record has been saved, and was being verified; run the same command again");
  for (std::size_t i = 0; i < asked.size(); ++i) {
    if (found.held[i]) {
      report_differences(desk, *asked[i], *found.held[i]);
    } else {
      report_missing(*asked[i]);
    }
    if (!asked[i]->result->is_verified) note_in_ledger(desk, *asked[i], !found.held[i]);
  }
}

}  // namespace flatproof::deliver
