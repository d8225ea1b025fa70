// The findings about specs, which `lint`, `diff`, `fuzz`, `test` and `infer` give.
#pragma once

#include <array>

#include "value/finding.hpp"

namespace flatproof::codes {

inline constexpr Code kBadSpec{"BAD_SPEC", "the spec cannot be loaded as it stands",
                               "It is not valid TOML, a key has the wrong type, an expression does "
                               "not parse, or an extract cannot be read. Every other command stops "
                               "at such a mistake; `lint` goes on to the next where it can."};

inline constexpr Code kUnknownName{"UNKNOWN_NAME", "the spec names something that does not exist",
                                   "A table, column, extract, check or key is misspelled or "
                                   "missing. The finding gives the nearest name "
                                   "that is known."};

inline constexpr Code kOverlap{
    "OVERLAP", "two fixed-width columns share positions",
    "Ranges include both their ends, so a column starts one past the end of the one before. For a "
    "column that is meant to be another view of the same positions, write an [[allow]]."};

inline constexpr Code kGap{"GAP", "no column covers some positions of a row",
                           "Nothing reads or checks them, and a gap of one is most often a slip in "
                           "a range. A row's marker is no "
                           "gap, and neither is the end of a table that is only shorter than the "
                           "others. Name filler as a column."};

inline constexpr Code kWidthMismatch{"WIDTH_MISMATCH", "a column's `at` and `width` disagree",
                                     "A range includes both its ends, so \"11-40\" is 30 wide. "
                                     "Vendors' sheets often give both, and giving "
                                     "both here catches a slip in either."};

inline constexpr Code kPastRowEnd{"PAST_ROW_END", "a column ends after its row does",
                                  "The column's last position is beyond the table's `row_length`, "
                                  "so no row could hold all of it."};

inline constexpr Code kCannotFit{"CANNOT_FIT",
                                 "a column is too narrow for its format or its constant",
                                 "Dates in the column's format, or its one allowed value, need "
                                 "more positions than the column has."};

inline constexpr Code kNarrowTotal{
    "NARROW_TOTAL", "a total cannot hold even one of its amounts",
    "The rules allow an amount that is larger than the total's column can state, or that has more "
    "decimal places. Widen the total, limit the amount, or take the remainder as a hash total "
    "does."};

inline constexpr Code kUnreachable{"UNREACHABLE", "no row can ever be of a table",
                                   "The `structure` leaves the table out, its marker can never "
                                   "hold, or an earlier table or variant takes "
                                   "every row that it would. Its rules then never run."};

inline constexpr Code kDialectClash{"DIALECT_CLASH", "one character has two meanings",
                                    "The separator is also the quote or the escape, or is the "
                                    "decimal mark of a file that cannot quote it."};

inline constexpr Code kUncheckedTotal{
    "UNCHECKED_TOTAL", "a header or trailer states a figure that nothing checks",
    "A short file would load despite it. Give the column an `equals`, such as \"count(detail)\" or "
    "\"sum(detail.amount)\"."};

inline constexpr Code kContradiction{
    "CONTRADICTION", "no filled value can pass a column's rules",
    "The finding names the smallest set of rules that clash. Each column's rules are taken as a "
    "regular language, with real calendar dates, so this is a proof and no guess."};

inline constexpr Code kRedundant{
    "REDUNDANT", "a rule can never be the only one to fail",
    "Other rules that are at least as severe, or the column's width, imply it. It does no harm, "
    "but it makes two findings of one fault, and may not say what was meant."};

inline constexpr Code kDeadEntry{"DEAD_ENTRY", "a list has an entry that other rules forbid",
                                 "The entry is too long for the column, or fails another of its "
                                 "rules, so data that has it will be "
                                 "rejected although the list allows it."};

inline constexpr Code kNeverApplies{"NEVER_APPLIES", "a rule's `when` is never true",
                                    "No row that passes the other rules makes it true, so the rule "
                                    "checks nothing. Most often it compares "
                                    "with a value that the column's list spells differently."};

inline constexpr Code kPadWidth{"PAD_WIDTH",
                                "an expression does not write a field at its column's width",
                                "The argument of leftPad and rightPad is the number of characters "
                                "to add, not the final width. Truncate "
                                "first, and pad by the difference."};

inline constexpr Code kWholeFileString{"WHOLE_FILE_STRING",
                                       "toString() copies the whole file into memory",
                                       "Text stays on disk, but a String counts against an "
                                       "orchestration's 200 MB. Loop over lines() or rows(), "
                                       "or take firstLine() or lastLine() first."};

inline constexpr Code kUnusedAllow{"UNUSED_ALLOW", "an [[allow]] silences nothing",
                                   "The finding that it was written for has gone, or it names the "
                                   "wrong table or column. Left in place, it "
                                   "would hide the next such finding."};

inline constexpr Code kTighter{
    "TIGHTER", "a change rejects something that passed before",
    "All that passes now passed before. Where one row can show it, the finding gives a value that "
    "the engine has confirmed. `diff --allow tighter` lets such changes through."};

inline constexpr Code kLooser{"LOOSER", "a change accepts something that failed before",
                              "All that passed before passes now. A lowered severity is looser, "
                              "and so is a column that is no longer "
                              "sensitive. `diff --allow looser` lets such changes through."};

inline constexpr Code kMixed{
    "MIXED", "a change rejects some things and accepts others, or reads the file differently",
    "A moved boundary, another key, another scale or another separator is mixed too, since the "
    "same bytes would then load as something else."};

inline constexpr Code kUndecided{"UNDECIDED", "flatproof cannot tell what a change does",
                                 "It rests on arithmetic, on several rows, or on a pattern that is "
                                 "too large to analyse. The verdict is "
                                 "`unknown`, and fails the gate: have a person review it."};

inline constexpr Code kFlipped{"FLIPPED", "a sample's record changes between ready and waiting",
                               "`diff` checks each sample under both specs, and lists the records "
                               "whose verdicts differ by the line on "
                               "which they start."};

inline constexpr Code kSilentDamage{
    "SILENT_DAMAGE", "a damaged file still passes",
    "`fuzz` damaged a sample as senders and transfers do. The result would load other values or "
    "other rows, and no rule objects. The finding suggests a rule or a total that would."};

inline constexpr Code kRoundTrip{"ROUND_TRIP",
                                 "a file that was written to the spec is not read back the same",
                                 "`fuzz` made a file that should pass, and it has findings or "
                                 "gives other values. Either the layout is "
                                 "ambiguous, or this is a fault in flatproof."};

inline constexpr Code kCaseFailed{"CASE_FAILED",
                                  "a fixture case does not give the findings that it expects",
                                  "If the spec was meant to change so, `flatproof test --update` "
                                  "rewrites the expectations, for review "
                                  "as a diff."};

inline constexpr Code kUntrippedRule{"UNTRIPPED_RULE", "no fixture case makes a rule fail",
                                     "The rule could be deleted and every case would still pass. "
                                     "`flatproof test --write-missing` writes a "
                                     "case for it."};

inline constexpr Code kSurvivingMutant{"SURVIVING_MUTANT",
                                       "the spec can be weakened, and no fixture case notices",
                                       "`test --mutate` drops each rule, widens each size, list "
                                       "and bound, and moves each boundary by one. It "
                                       "leaves out the mutants that `diff` proves the same. "
                                       "`--write-missing` writes cases for the rest."};

inline constexpr Code kUnmapped{
    "UNMAPPED", "an element that the WSDL requires has no mapping",
    "Workday would refuse every record, so `check` and `send` do not start. Give the element a "
    "column, a value or an expression. `flatproof show SPEC --draft OPERATION` lists what it "
    "takes. As a warning: the rows of a child table are not sent."};

inline constexpr Code kTooWide{"TOO_WIDE", "a column is wider than the element that it is sent to",
                               "The layout and the rules allow more characters or digits than the "
                               "WSDL does. Nothing is cut: a record with such a value waits. Agree "
                               "on the limit with the sender, and state it as a rule."};

inline constexpr Code kLostZeros{
    "LOST_ZEROS", "a zero-filled number is sent as text, without its zeros",
    "`send` sees a number's value, so `021312` in an `integer` column goes to Workday as `21312`. "
    "An identifier is text: take out its `type`, or send the expression `text(column)`."};
inline constexpr Code kSheetConflict{
    "SHEET_CONFLICT", "a vendor's sheet contradicts itself or the sample",
    "A field's start, end, length and picture disagree; fields overlap or leave a gap; or the "
    "sample has other lengths, types or record types than the sheet. `infer` drafts what fits the "
    "neighbours and the sample, and marks the place. Only the sender can say which is right."};

inline constexpr std::array kOfSpecs{
    &kBadSpec,       &kUnknownName,     &kOverlap,         &kGap,
    &kWidthMismatch, &kPastRowEnd,      &kCannotFit,       &kNarrowTotal,
    &kUnreachable,   &kDialectClash,    &kUncheckedTotal,  &kContradiction,
    &kRedundant,     &kDeadEntry,       &kNeverApplies,    &kUnmapped,
    &kTooWide,       &kPadWidth,        &kWholeFileString, &kUnusedAllow,
    &kTighter,       &kLooser,          &kMixed,           &kUndecided,
    &kFlipped,       &kSilentDamage,    &kRoundTrip,       &kCaseFailed,
    &kUntrippedRule, &kSurvivingMutant, &kLostZeros,       &kSheetConflict};

}  // namespace flatproof::codes
