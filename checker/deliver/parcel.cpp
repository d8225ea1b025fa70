#include "deliver/parcel.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "checks/send_codes.hpp"
#include "deliver/digest.hpp"
#include "deliver/read_back.hpp"

namespace flatproof::deliver {
namespace {

/// With the content in it, so that a key that comes again under a new ledger names a new object.
std::string made_up_id(const wsdl::Mapping& mapping, const Attempt& attempt) {
  constexpr std::size_t kDigits = 20;
  if (!mapping.can_read_back()) return {};
  const std::string id = "FP-" + digest(attempt.key + attempt.content).substr(0, kDigits);
  const spec::Target& target =
      *mapping.resource.data->type->find(mapping.resource.id_path)->type->value;
  return target.kind == spec::Target::Kind::text && id.size() <= target.max_size.value_or(id.size())
             ? id
             : "";
}

}  // namespace

Parcel::Parcel(const wsdl::Mapping& mapping, const StagedRecord& record, const std::string& file,
               Result& into)
    : request(mapping, record),
      attempt{.kind = mapping.operation->noun(),
              .key = digest(record.key),
              .label = record.label,
              .file = file,
              .content = request.content()},
      result(&into) {}

void Parcel::follow(std::optional<Attempt> latest) {
  last = std::move(latest);
  attempt.id = 0;
  // An earlier call may still arrive, and must then meet this one under the same ID.
  if (last) attempt.made_up_id = last->made_up_id;
  if (id().empty()) attempt.made_up_id = made_up_id(request.mapping(), attempt);
  const auto stated = request.stated_reference();
  if (stated || !id().empty()) attempt.sent_as = digest(stated ? stated->id : id());
}

std::optional<ObjectId> Parcel::object_for(const Attempt& of) const {
  if (!of.workday_id.empty()) return object_of(of.workday_id);
  const std::string& type = request.mapping().resource.id_type;
  for (const ObjectId& object :
       {request.stated_reference().value_or(ObjectId()), ObjectId{type, request.stated_id()},
        ObjectId{type, of.made_up_id}}) {
    if (digest(object.id) == of.sent_as) return object;
  }
  return std::nullopt;
}

void Parcel::report(const Code& code, Wording wording, std::optional<Origin> origin) const {
  result->problems.push_back(
      {&code, std::move(wording), origin.value_or(request.origin(request.xml()))});
}

void Parcel::conclude(Attempt& of) const {
  using Outcome = Attempt::Outcome;
  Names notes;
  of.outcome = Outcome::succeeded;
  for (const Problem& problem : result->problems) {
    const wsdl::Part* part = problem.origin.source ? problem.origin.part : nullptr;
    const std::string note =
        std::string(problem.code->name) + (part != nullptr ? " on " + part->element->name : "");
    if (!std::ranges::contains(notes, note)) notes.push_back(note);
    const Outcome outcome = problem.code == &codes::kCritical ? Outcome::critical : Outcome::error;
    if (problem.code == &codes::kValidation || problem.code == &codes::kFault) {
      of.outcome = Outcome::rejected;
    } else if (problem.code != &codes::kWarning) {
      of.outcome = std::max(of.outcome, outcome);
    }
  }
  of.note = fmt::to_string(fmt::join(notes, ", "));
  result->fate = of.outcome == Outcome::succeeded ? Fate::succeeded : Fate::failed;
  result->workday_id = of.workday_id;
}

Echo Desk::echo_for(const Parcels& parcels) const {
  Echo echo(session.credentials);
  for (const Parcel* parcel : parcels) echo.beware_of(parcel->request);
  return echo;
}

void Desk::report_stop(const Parcels& parcels, const std::optional<Answer>& answer,
                       std::string_view help) const {
  session.stop();
  if (!answer) return;
  parcels[0]->report(codes::kTransport, {Message("sending stopped: {}",
                                                 echo_for(parcels)(answer->complaints[0].message)),
                                         Message("{}", help)});
  parcels[0]->result->problems.back().is_stop = true;
}

std::vector<Attempt*> attempts_of(const Parcels& parcels) {
  std::vector<Attempt*> attempts;
  for (Parcel* parcel : parcels) attempts.push_back(&parcel->attempt);
  return attempts;
}

std::vector<Attempt*> last_attempts_of(const Parcels& parcels) {
  std::vector<Attempt*> attempts;
  for (Parcel* parcel : parcels) attempts.push_back(&*parcel->last);
  return attempts;
}

}  // namespace flatproof::deliver
