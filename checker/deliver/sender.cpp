// Each thread takes a stretch of records and sees it through: settle what the ledger has in doubt,
// decide by the ledger, commit the intent, call, and write down the answer.
//
// Waiting for the disk before every call would cost more than the call to a mock does. So where a
// record can be read back, the intents of a whole stretch go in one commit: after a crash, those
// that never left are simply not found. Where it cannot, an intent is committed just before its
// call.
#include "deliver/sender.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <map>

#include <absl/container/flat_hash_map.h>

#include "checks/codes.hpp"
#include "checks/send_codes.hpp"
#include "deliver/parcel.hpp"

namespace flatproof::deliver {
namespace {

using Outcome = Attempt::Outcome;

constexpr std::size_t kMostStretchBytes = 4U << 20U;
constexpr std::uint64_t kMostCallsAhead = 32;
constexpr int kMostRounds = 8;

/// The ledger's table. Returns whether the record is to be sent.
bool is_due(Parcel& parcel, bool was_in_doubt) {
  if (!parcel.last) return true;
  const Attempt& last = *parcel.last;
  Result& result = *parcel.result;
  result.workday_id = parcel.attempt.workday_id = last.workday_id;
  if (last.outcome == Outcome::unanswered) return false;
  if (last.outcome == Outcome::succeeded && last.content == parcel.attempt.content) {
    result.fate = was_in_doubt ? Fate::succeeded : Fate::already_sent;
  } else if (last.outcome == Outcome::succeeded) {
    result.fate = Fate::waiting;
    parcel.report(codes::kDuplicate,
                  {Message("this key has been sent already, with other content"),
                   Message("change that record in Workday, or give this one a new key")});
  } else if (last.outcome == Outcome::missing) {
    report_missing(parcel);
  } else if ((last.outcome == Outcome::error || last.outcome == Outcome::critical) &&
             (last.workday_id.empty() || parcel.request.mapping().resource.reference == nullptr)) {
    result.fate = Fate::failed;
    parcel.report(
        last.outcome == Outcome::error ? codes::kError : codes::kCritical,
        {Message("Workday holds this record with an error, and this operation cannot update it"),
         Message("correct it in Workday, leave its rows as they were sent, and give its key to "
                 "--was-saved")});
  } else {
    return true;
  }
  return false;
}

/// With no `Add_Only`, a second record with an ID would silently replace the first.
void hold_for_taken_id(Result& result, const Origin& origin, const std::string& holder) {
  result.fate = Fate::waiting;
  result.problems.push_back(
      {&codes::kDuplicate,
       {Message("this record has the same ID in Workday as `{}`", Datum(holder, false)),
        Message("give each record an ID of its own")},
       origin});
}

bool has_free_id(Desk& desk, Parcel& parcel) {
  if (parcel.request.stated_id().empty() || parcel.request.stated_reference()) return true;
  const auto holder = desk.ledger.other_holder(parcel.attempt);
  if (holder)
    hold_for_taken_id(
        *parcel.result,
        parcel.request.origin(*parcel.request.data()->find(desk.mapping.resource.id_path)),
        *holder);
  return !holder;
}

/// The part that gives each object its ID, where that is worked out and so has no UNIQUE rule.
const wsdl::Part* computed_id(const wsdl::Mapping& mapping) {
  const wsdl::Part* part = mapping.id_part();
  return part != nullptr && !mapping.sources[*part->source].conversion->column() ? part : nullptr;
}

/// Records share a call only if all that is around their own data is the same.
std::vector<Parcels> calls_for(const wsdl::Mapping& mapping, const Parcels& due) {
  std::vector<Parcels> calls;
  std::map<std::string, std::size_t> open;
  for (Parcel* parcel : due) {
    std::string around;
    for (const Xml& child : parcel->request.xml().children) {
      if (mapping.records_per_call > 1 && child.name != mapping.resource.data->name)
        append_xml(around, child);
    }
    const auto [call, is_new] = open.try_emplace(around, calls.size());
    if (is_new || calls[call->second].size() == mapping.records_per_call) {
      call->second = calls.size();
      calls.emplace_back();
    }
    calls[call->second].push_back(parcel);
  }
  return calls;
}

/// Returns the parcels that need another round.
Parcels deliver(Desk& desk, const Parcels& parcels) {
  std::vector<bool> was_in_doubt;
  for (Parcel* parcel : parcels) {
    parcel->follow(desk.ledger.latest(parcel->attempt.kind, parcel->attempt.key));
    was_in_doubt.push_back(parcel->last && parcel->last->outcome == Outcome::unanswered);
  }
  settle_doubts(desk, parcels);
  Parcels due;
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    if (is_due(*parcels[i], was_in_doubt[i]) && has_free_id(desk, *parcels[i]))
      due.push_back(parcels[i]);
  }
  if (desk.session.is_stopped()) return {};
  if (desk.mapping.can_read_back() &&
      std::ranges::none_of(due, [](auto* each) { return each->attempt.sent_as.empty(); }))
    desk.ledger.intend(attempts_of(due));
  Parcels again;
  for (const Parcels& call : calls_for(desk.mapping, due))
    std::ranges::copy(submit(desk, call), std::back_inserter(again));
  return again;
}

class Sender {
 public:
  Sender(const wsdl::Mapping& mapping, const Consignment& load, Staging& staging,
         const SendOptions& options)
      : mapping_(mapping),
        load_(load),
        options_(options),
        cursor_(staging.read(load.staged)),
        results_(load.staged.records),
        has_typed_key_(staging.has_typed_key()) {
    const bool looks_ahead = mapping.records_per_call == 1 && !mapping.operation->is_import();
    stretch_ = looks_ahead ? std::clamp<std::uint64_t>(results_.size() / options.calls / 8, 1,
                                                       kMostCallsAhead)
                           : mapping.records_per_call;
  }

  std::vector<Result> run(Ledger& ledger, Session& session) {
    std::vector<std::future<void>> threads;
    threads.reserve(options_.calls);
    for (unsigned i = 0; i < options_.calls; ++i) {
      threads.push_back(std::async(std::launch::async, [&] {
        try {
          Desk desk{mapping_, options_, ledger, session, Client(session)};
          while (work(desk)) continue;
        } catch (...) {
          session.stop();
          throw;
        }
      }));
    }
    for (auto& thread : threads) thread.get();
    keep_first_stop();
    return std::move(results_);
  }

 private:
  // Here records still come in order, so of two it is always the later one that waits.

  /// To `check`, 007 and 7 are two keys.
  bool repeats_key(const StagedRecord& record) {
    if (!has_typed_key_) return false;
    const auto [holder, is_first] = key_holders_.try_emplace(record.key, record.label);
    if (!is_first) {
      results_[record.number].problems.push_back(
          {&codes::kDuplicate,
           {Message("this key has the same value as `{}`", Datum(holder->second, false))},
           {record.rows[0].number}});
    }
    return !is_first;
  }

  bool repeats_id(const StagedRecord& record) {
    const StagedRow& root = record.rows[0];
    for (const auto& [source, id] : root.values) {
      if (computed_id_ == nullptr || source != computed_id_->source) continue;
      const auto [holder, is_first] = id_holders_.try_emplace(id, record.label);
      if (!is_first)
        hold_for_taken_id(results_[record.number], {root.number, computed_id_, source},
                          holder->second);
      return !is_first;
    }
    return false;
  }

  std::vector<StagedRecord> next_stretch() {
    const std::scoped_lock lock(mutex_);
    std::vector<StagedRecord> records;
    for (std::size_t bytes = 0; records.size() < stretch_ && bytes < kMostStretchBytes;) {
      std::optional<StagedRecord> record = cursor_.next();
      if (!record) break;
      if (load_.verdicts.is_skipped(record->number)) results_[record->number].fate = Fate::skipped;
      if (!load_.verdicts.is_ready(record->number) || repeats_key(*record) || repeats_id(*record))
        continue;
      bytes += record->bytes;
      records.push_back(std::move(*record));
    }
    if (options_.progress && !records.empty())
      options_.progress(records[0].number, results_.size());
    return records;
  }

  /// Goes on after a stop, since the ledger still knows which records are done.
  bool work(Desk& desk) {
    const std::vector<StagedRecord> records = next_stretch();
    std::deque<Parcel> owned;
    Parcels all;
    for (const StagedRecord& record : records) {
      all.push_back(&owned.emplace_back(mapping_, record, load_.file, results_[record.number]));
      all.back()->result->fate = Fate::pending;
    }
    Parcels rest = all;
    for (int round = 0; round < kMostRounds && !rest.empty(); ++round) rest = deliver(desk, rest);
    if (!rest.empty())
      desk.report_stop(rest, Answer{Answer::Kind::unknown, {{"the server is still unavailable"}}},
                       "run the same command again later");
    if (options_.verifies) verify(desk, all);
    return !records.empty();
  }

  /// Calls that were under way together fail together, for one cause.
  void keep_first_stop() {
    bool has_one = false;
    for (Result& result : results_)
      std::erase_if(result.problems, [&](const Problem& each) {
        return each.is_stop && std::exchange(has_one, true);
      });
  }

  const wsdl::Mapping& mapping_;
  const Consignment& load_;
  const SendOptions& options_;
  std::mutex mutex_;
  Staging::Cursor cursor_;
  std::vector<Result> results_;
  std::uint64_t stretch_;
  const wsdl::Part* computed_id_ = computed_id(mapping_);
  bool has_typed_key_;

  // Labels, by such an ID and by such a key.
  absl::flat_hash_map<std::string, std::string> id_holders_;
  absl::flat_hash_map<std::string, std::string> key_holders_;
};

}  // namespace

std::vector<Result> send(const wsdl::Mapping& mapping, const Consignment& load, Staging& staging,
                         Ledger& ledger, Session& session, const SendOptions& options) {
  return Sender(mapping, load, staging, options).run(ledger, session);
}

}  // namespace flatproof::deliver
