// One call, and what its answer means for each of its records.
#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/match.h>

#include "checks/send_codes.hpp"
#include "deliver/blame.hpp"
#include "deliver/parcel.hpp"
#include "deliver/read_back.hpp"

namespace flatproof::deliver {
namespace {

using Kind = Answer::Kind;

Xml request_for(const wsdl::Mapping& mapping, const Parcels& parcels) {
  const auto alone = [&](const Parcel& parcel) {
    const std::string& known = parcel.attempt.workday_id;
    const bool updates = !known.empty() && mapping.resource.reference != nullptr;
    return parcel.request.to_send(updates ? std::optional(object_of(known)) : std::nullopt,
                                  parcel.id());
  };
  Xml request = alone(*parcels[0]);
  if (parcels.size() == 1) return request;
  const auto data_in = [&](Xml& each) {
    return std::ranges::find(each.children, mapping.resource.data->name, &Xml::name);
  };
  auto last = data_in(request);
  for (const Parcel* parcel : std::span(parcels).subspan(1)) {
    Xml other = alone(*parcel);
    last = request.children.insert(last + 1, std::move(*data_in(other)));
  }
  return request;
}

void find_exceptions(const Xml& element, std::vector<const Xml*>& found) {
  for (const Xml& child : element.children) {
    if (child.name == "Exception_Data") found.push_back(&child);
    find_exceptions(child, found);
  }
}

/// The references come in the order of the records, unless their IDs say otherwise.
void take_references(const Desk& desk, const Xml& response, const Parcels& parcels) {
  if (desk.mapping.resource.answer == nullptr) return;
  const auto references = response.find_all(desk.mapping.resource.answer->name);
  absl::flat_hash_map<std::string_view, const Xml*> by_id;
  for (const Xml* reference : references) {
    for (const Xml* id : reference->find_all("ID")) by_id[id->text] = reference;
  }
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    const auto named = by_id.find(parcels[i]->id());
    if (named != by_id.end() || references.size() == parcels.size())
      parcels[i]->attempt.workday_id =
          workday_id_in(named != by_id.end() ? *named->second : *references[i]);
  }
}

void take_acceptance(Desk& desk, const Xml& response, const Parcels& parcels) {
  take_references(desk, response, parcels);
  std::vector<const Xml*> exceptions;
  find_exceptions(response, exceptions);
  const Echo echo = desk.echo_for(exceptions.empty() ? Parcels() : parcels);
  for (const Xml* exception : exceptions) {
    const std::string& classification = exception->text_at("Classification");
    const Code* code =
        absl::StartsWithIgnoreCase(classification, "critical") ? &codes::kCritical : &codes::kError;
    if (absl::StartsWithIgnoreCase(classification, "warning")) code = &codes::kWarning;
    for (const Parcel* parcel : parcels) {
      parcel->report(
          *code,
          {echo(exception->text_at("Message")),
           code == &codes::kWarning
               ? Message()
               : Message("Workday holds this record; its correction will update it in place")});
    }
  }
  for (Parcel* parcel : parcels) parcel->conclude(parcel->attempt);
  desk.ledger.update(attempts_of(parcels));
}

/// A fault saves nothing, so the records that it does not name are still to be sent. Returns those.
Parcels take_fault(Desk& desk, const Answer& answer, const Parcels& parcels) {
  const Echo echo = desk.echo_for(parcels);
  for (const Complaint& complaint : answer.complaints) {
    std::vector<Step> path = steps_of(complaint.xpath);
    std::span<Parcel* const> blamed = parcels;
    if (parcels.size() > 1 && path.empty()) continue;
    if (parcels.size() > 1 && path[0].name == desk.mapping.resource.data->name) {
      const std::size_t index = std::exchange(path[0].index, 1) - 1;
      blamed = index < parcels.size() ? blamed.subspan(index, 1) : blamed.first(0);
    }
    for (const Parcel* parcel : blamed) {
      const Wording wording{echo(complaint.message)};
      if (answer.kind == Kind::failed) parcel->report(codes::kFault, wording);
      if (answer.kind == Kind::invalid)
        parcel->report(codes::kValidation, wording,
                       blame(parcel->request, path, complaint.message));
    }
  }
  Parcels rejected;
  Parcels others;
  for (Parcel* parcel : parcels)
    (parcel->result->problems.empty() ? others : rejected).push_back(parcel);
  for (Parcel* parcel : rejected) parcel->conclude(parcel->attempt);
  desk.ledger.update(attempts_of(rejected));
  desk.ledger.withdraw(attempts_of(others));
  return others;
}

}  // namespace

Parcels submit(Desk& desk, const Parcels& parcels) {
  if (parcels.empty()) return {};
  if (!desk.session.is_stopped()) desk.ledger.intend(attempts_of(parcels));
  const auto answer =
      desk.client.write(*desk.mapping.operation, request_for(desk.mapping, parcels));
  if (!answer || answer->kind == Kind::turned_away) {
    desk.ledger.withdraw(attempts_of(parcels));
    desk.report_stop(parcels, answer, "this record was not saved; it and the rest stay pending");
  } else if (answer->kind == Kind::unknown) {
    if (answer->invites_retry && desk.mapping.can_read_back()) return parcels;
    desk.report_stop(
        parcels, answer,
        desk.mapping.can_read_back()
            ? "this record may have arrived; run the same command again, and it is read back first"
            : "this record may have arrived, and cannot be read back; run the same command again "
              "for the rest");
  } else if (answer->kind == Kind::invalid &&
             parcels[0]->meets_itself(answer->complaints[0].message)) {
    return parcels;
  } else if (answer->kind != Kind::accepted) {
    Parcels others = take_fault(desk, *answer, parcels);
    // A fault that names no record is tracked down by halves.
    const auto half = others.begin() + static_cast<std::ptrdiff_t>(
                                           others.size() == parcels.size() ? others.size() / 2 : 0);
    Parcels again = submit(desk, {others.begin(), half});
    std::ranges::copy(submit(desk, {half, others.end()}), std::back_inserter(again));
    return again;
  } else if (answer->body.name == "Put_Import_Process_Response") {
    take_import(desk, answer->body, parcels);
  } else {
    take_acceptance(desk, answer->body, parcels);
  }
  return {};
}

}  // namespace flatproof::deliver
