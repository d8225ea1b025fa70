#include <algorithm>

#include "checks/send_codes.hpp"
#include "deliver/compare.hpp"
#include "deliver/parcel.hpp"
#include "deliver/read_back.hpp"

namespace flatproof::deliver {
namespace {

void report_difference(const Parcel& parcel, const Difference& difference) {
  const Origin& origin = parcel.request.origin(*difference.sent);
  const std::string& name = origin.part->element->name;
  const bool is_secret =
      origin.source && parcel.request.mapping().sources[*origin.source].conversion->value.sensitive;
  const Datum sent(difference.sent->text, is_secret);
  Message message("{} was sent as `{}`, but Workday has none", name, sent);
  if (difference.held)
    message = Message("{} was sent as `{}`, but Workday has `{}`", name, sent,
                      Datum(*difference.held, is_secret));
  if (!difference.surplus.empty())
    message = Message("Workday has more {} than were sent", difference.surplus);
  parcel.report(codes::kReadBackMismatch, {message}, origin);
}

}  // namespace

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
    Result& result = *asked[i]->result;
    const std::size_t before = result.problems.size();
    if (const auto& held = found.held[i]) {
      result.workday_id = held->workday_id;
      if (held->is_in_error)
        asked[i]->report(codes::kReadBackMismatch,
                         {Message("Workday has this record with the status ERROR")});
      for (const Difference& each : compare(asked[i]->request, held->data, desk.options.unkept))
        report_difference(*asked[i], each);
    } else {
      asked[i]->report(codes::kReadBackMismatch,
                       {Message("this record was sent, but Workday does not have it")});
    }
    result.is_verified = result.problems.size() == before;
    if (!result.is_verified) result.fate = Fate::failed;
  }
}

}  // namespace flatproof::deliver
