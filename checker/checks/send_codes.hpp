// The findings that only `send` gives.
#pragma once

#include <array>

#include "value/finding.hpp"

namespace flatproof::codes {

inline constexpr Code kValidation{
    "VALIDATION", "Workday refused a value",
    "The message is Workday's own, placed on the cell that its XPath names or, for an import, that "
    "holds the value it quotes. The record was not saved. Correct it and run the file again."};

inline constexpr Code kFault{
    "FAULT", "Workday refused the record as a whole",
    "A processing fault names no cell. Most often the user lacks a permission. The record was not "
    "saved, and the next run sends it again."};

inline constexpr Code kError{
    "ERROR", "Workday saved the record, but it cannot complete",
    "The record has a Workday ID and an error beside it. Correct it and run the file again: the "
    "ledger makes that an update of the same record, and not a second one."};

inline constexpr Code kCritical{
    "CRITICAL", "Workday saved the record with a critical error",
    "As for ERROR, the record has a Workday ID, and its correction updates it in place. Any "
    "classification that flatproof does not know counts as an ERROR."};

inline constexpr Code kWarning{
    "WARNING", "Workday saved the record, with a warning",
    "The record has succeeded, and the next run skips it. The message is Workday's own."};

inline constexpr Code kTransport{
    "TRANSPORT", "there is no answer to go by",
    "The connection failed, the login was refused, or the answer was lost. Sending stops, and the "
    "rest stay pending. Run the same command again: a record that may have arrived is read back "
    "first. Where it cannot be, look in Workday, and settle it with --was-saved or "
    "--was-not-saved."};

inline constexpr Code kReadBackMismatch{
    "READ_BACK_MISMATCH", "Workday holds something else than the file says",
    "`send --verify` read the record back, and it is missing or a value differs. The tenant may "
    "have changed the value as it saved it, or someone has edited the record since."};

inline constexpr std::array kOfSending{&kValidation, &kFault,     &kError,           &kCritical,
                                       &kWarning,    &kTransport, &kReadBackMismatch};

}  // namespace flatproof::codes
