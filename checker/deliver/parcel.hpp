#pragma once

#include <optional>
#include <string>
#include <vector>

#include "deliver/client.hpp"
#include "deliver/echo.hpp"
#include "deliver/ledger.hpp"
#include "deliver/request.hpp"
#include "deliver/sender.hpp"

// What the stages of `send` share.
namespace flatproof::deliver {

/// One ready record on its way.
struct Parcel {
  Parcel(const wsdl::Mapping& mapping, const StagedRecord& record, const std::string& file,
         Result& into);

  Request request;
  Attempt attempt;              // of this run
  std::optional<Attempt> last;  // the latest in the ledger, which may be that one
  Result* result;
  bool was_absent = false;  // when its last attempt was read back

  /// Starts this run's attempt from the ledger's last.
  void follow(std::optional<Attempt> latest);

  /// The ID that it is created with; empty if there is none. Where the mapping gives none, one is
  /// made up, so that the record can be found again.
  [[nodiscard]] const std::string& id() const {
    return request.stated_id().empty() ? attempt.made_up_id : request.stated_id();
  }

  /// What an attempt can be looked up by. Nothing if its ID has changed since.
  [[nodiscard]] std::optional<ObjectId> object_for(const Attempt& of) const;

  /// Whether a refusal shows that the call that was lost has arrived after all.
  [[nodiscard]] bool meets_itself(const std::string& refusal) const {
    return was_absent && refusal.contains("Add Only");
  }

  void report(const Code& code, Wording wording, std::optional<Origin> origin = {}) const;

  /// Gives an attempt, and the record, the outcome that its findings add up to.
  void conclude(Attempt& of) const;
};

using Parcels = std::vector<Parcel*>;

/// What one thread works with.
struct Desk {
  const wsdl::Mapping& mapping;
  const SendOptions& options;
  Ledger& ledger;
  Session& session;
  Client client;

  [[nodiscard]] Echo echo_for(const Parcels& parcels) const;

  /// Says why sending has stopped here, unless it had stopped already.
  void report_stop(const Parcels& parcels, const std::optional<Answer>& answer,
                   std::string_view help) const;
};

/// Of this run, and of the one before.
[[nodiscard]] std::vector<Attempt*> attempts_of(const Parcels& parcels);
[[nodiscard]] std::vector<Attempt*> last_attempts_of(const Parcels& parcels);

/// Finds out what became of each last attempt that has no answer, and tells the ledger. One that
/// cannot be settled is reported.
void settle_doubts(Desk& desk, const Parcels& parcels);

/// Makes one call for all these, and as many more as it takes to give each its own answer. Returns
/// those that are in doubt, and worth settling and sending again now.
[[nodiscard]] Parcels submit(Desk& desk, const Parcels& parcels);

/// Sees an import through, from the answer to its call.
void take_import(Desk& desk, const Xml& response, const Parcels& parcels);

/// The same for one that an earlier run started. A last attempt that it leaves open loses its
/// `process`.
void resume_import(Desk& desk, const Parcels& parcels);

void report_missing(const Parcel& parcel);

/// Reads back those that are in Workday, and reports what differs.
void verify(Desk& desk, const Parcels& parcels);

}  // namespace flatproof::deliver
