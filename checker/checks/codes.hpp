#pragma once

#include <array>

#include "value/finding.hpp"

// The findings that need no rule: of a file's form, and of its records.
namespace flatproof::codes {

inline constexpr Code kFieldCount{
    "FIELD_COUNT", "a delimited row has too few or too many fields",
    "Each row needs one field for each column of its table, or of the header row. Too many usually "
    "means a separator inside a value that has no quotes; too few, a line break inside one. No "
    "field of such a row can be trusted, so none is checked."};

inline constexpr Code kRowLength{
    "ROW_LENGTH", "a fixed-width row is too short or too long",
    "A row must be as long as its table's `row_length`, which by default is where the last column "
    "ends. If the sender trims or adds spaces at the end of rows, set `loose_padding = true`. If "
    "rows run together with no line ends, set `line_end = \"none\"`."};

inline constexpr Code kUnknownRow{
    "UNKNOWN_ROW", "a row belongs to no table",
    "The row matches no table's `starts_with` or `when`. It may be a record that the layout lacks, "
    "or a damaged one, so every record of the file waits. For title lines use `skip_lines`, and "
    "for comment lines `comment`."};

inline constexpr Code kUnexpectedRow{
    "UNEXPECTED_ROW", "a row is out of order",
    "The row belongs to a table that the `structure` does not allow at this point: a row before it "
    "is missing, or it is surplus itself. Every record of the file waits, and the totals of the "
    "groups around it are not judged."};

inline constexpr Code kTruncated{
    "TRUNCATED", "the file ends too soon",
    "The `structure` needs more rows, most often a trailer. A transfer was cut off or the sender "
    "failed part way, so every record waits. Ask for the file again."};

inline constexpr Code kHeaderMismatch{
    "HEADER_MISMATCH", "the header row does not name the layout's columns",
    "Columns are matched by name, ignoring case and outer spaces. A missing, repeated or unknown "
    "name is an error, and every record waits; `heading` gives a column another name in the file, "
    "and `extra_columns = true` lets unknown ones through. Another order is a warning, because a "
    "reader that goes by position would break on it."};

inline constexpr Code kUnclosedQuote{
    "UNCLOSED_QUOTE", "a quoted field never ends",
    "A field opens with the quote character and nothing closes it, so a reader would swallow the "
    "rows that follow. flatproof goes on at the next line, and every record waits. If the file "
    "never quotes its values, set `quote = \"\"`."};

inline constexpr Code kEscapeMisread{
    "ESCAPE_MISREAD", "a quote or an escape changes where a field ends",
    "A quote stands inside a value, or an escape character swallows a separator, and readers "
    "disagree on what such a row holds. The finding points at the character and names the setting "
    "that reads the row, if one does."};

inline constexpr Code kOffByOne{
    "OFF_BY_ONE", "a fixed-width row is shifted against the layout",
    "One column is too wide or too narrow and the later ones have moved, so the row passes once "
    "one boundary is moved. If every row is shifted alike, the layout is the likelier culprit: "
    "this is said once, with the corrected `at`, and every record waits. Positions taken from a "
    "sheet that counts from 0 do this, as does a sender that pads by bytes while the layout counts "
    "characters."};

inline constexpr Code kCollapsedField{
    "COLLAPSED_FIELD", "an empty field has vanished from a delimited row",
    "The row passes once an empty field is put back, so the columns after it had moved left. Code "
    "that splits on the separator and drops empty parts does this. The finding names the column, "
    "or the candidates where several fit."};

inline constexpr Code kEncoding{
    "ENCODING", "the bytes are not text in the layout's encoding",
    "The file was saved in another encoding, or a column boundary cuts a character in two. Set "
    "`encoding` to any name that iconv knows, such as \"windows-1252\", \"utf-16\" or \"ibm037\", "
    "or have the file saved as UTF-8."};

inline constexpr Code kWrongSeparator{
    "WRONG_SEPARATOR", "the file uses another separator",
    "The first rows fit the layout when they are split on another character. A spreadsheet saves "
    "with semicolons in many countries. Rows are counted but not checked, and every record waits."};

inline constexpr Code kEmptyFile{
    "EMPTY_FILE", "the file has no rows",
    "Checking nothing is never a pass, so an empty file is an error. A file that holds only its "
    "header row is a warning; `structure = \"TABLE+\"` makes that an error too."};

inline constexpr Code kEmptyRow{
    "EMPTY_ROW", "there are empty lines between rows",
    "Blank lines, and lines of only separators, are skipped and counted. At the end of a file they "
    "pass in silence. Elsewhere they get one warning a file, since many readers take them for "
    "rows, unless the layout has `skip_empty_rows = true`."};

// The engine gives this one too, for rows of one record that disagree.
inline constexpr Code kValueMismatch{
    "VALUE_MISMATCH", "a field is not what the layout says it must be",
    "The field differs from its `constant` or its `equals`, is not aligned as the layout says, or "
    "differs from the other rows of its record in one of the record's `columns`. A blank fails "
    "`constant` and `equals` unless the column has `may_be_blank = true`."};

// A reader's check of the trailer can give this one too.
inline constexpr Code kTrailerMismatch{"TRAILER_MISMATCH",
                                       "a control total disagrees with the rows",
                                       "A column whose `equals` holds a count or a sum states "
                                       "another figure than the rows give. Rows were "
                                       "lost, added or changed on the way, so every record waits, "
                                       "unless the total belongs to one record. A "
                                       "total is not judged when one of its amounts cannot be "
                                       "read: that has a finding of its own. Of a "
                                       "reader, it means that the trailer is read from the wrong "
                                       "positions, is compared with the wrong count, "
                                       "or is not compared at all."};

inline constexpr Code kReaderMismatch{"READER_MISMATCH",
                                      "the reader would get something else than the layout says",
                                      "The expression in `[reader]`, or the program of "
                                      "`--reader-command`, takes another column, keeps "
                                      "padding, ignores implied decimals, or sees rows that it "
                                      "should not or misses some. Nothing would "
                                      "fail: the wrong value would be loaded."};

inline constexpr Code kReaderThrows{
    "READER_THROWS", "the reader would fail on a value that the spec allows",
    "toNumber() and the typed column readers throw on a blank or a malformed value, and their "
    "WithDefault forms cover only a missing one. columnValue throws on a name that the CSV lacks. "
    "One such row ends the loop. Tighten the spec, or test the value before converting it. For "
    "`--reader-command`, the program crashed, hung, refused a sound file or printed something "
    "unreadable."};

inline constexpr Code kHeaderAsData{
    "HEADER_AS_DATA", "the reader would load a header or a trailer as a row",
    "rows() leaves out the first line only if the CSV Format has Header Row selected and is passed "
    "to asCSV. lines() leaves out nothing: use dropFirstAndLastLines, after removeEmptyLines."};

inline constexpr Code kUnverified{"UNVERIFIED",
                                  "the reader does something that flatproof cannot vouch for",
                                  "Either flatproof does not model a call, or Workday does not "
                                  "document what happens. flatproof never "
                                  "guesses. Try it in Orchestrate on a short sample, then record "
                                  "the outcome as the reason of an [[allow]]."};

inline constexpr Code kKey{"KEY", "a record's key is blank",
                           "Every column of `key` in [record] must be filled. A child row with a "
                           "blank key belongs to no known record, so every record waits."};

inline constexpr Code kDuplicate{
    "DUPLICATE", "two records have the same key",
    "The key in [record] names one record in a file. The later record waits; where child rows come "
    "in a file of their own, so does the first, since the children could be either's. For `send`, "
    "the ledger says that this key has been sent with other content: change that record in "
    "Workday, or give this one a new key."};

inline constexpr Code kMissingRow{
    "MISSING_ROW", "a child row has no parent",
    "A row in a file of child rows has a key that no record has. Its own record may be there under "
    "another key and would go without it, so every record waits."};

// The engine gives this one too, for a cell of child rows.
inline constexpr Code kBuild{
    "BUILD", "a cell cannot be converted",
    "A value that is sent to Workday must fit its element: no more digits or places than the WSDL "
    "allows, no character that XML lacks, and in a list of references only ID types that the "
    "element takes. A value that `convert` writes must fit its column and its encoding. Nothing is "
    "rounded, and nothing is cut unless the column has `truncate`. A cell that holds child rows "
    "must be a JSON list of objects, and a derived column's expression must be one that can be "
    "worked out."};

inline constexpr Code kOrchestrateLimit{
    "ORCHESTRATE_LIMIT", "a file or a map is too large for an orchestration",
    "Workday allows an orchestration 200 MB of strings in memory, which its maps of one column "
    "share; a joining dataset of 500 MB, for a [[derive]] of several columns; and 2 GB on disk. "
    "The sizes given are the least that the data needs."};

inline constexpr std::array kAll{&kFieldCount, &kRowLength,       &kUnknownRow,    &kUnexpectedRow,
                                 &kTruncated,  &kHeaderMismatch,  &kUnclosedQuote, &kEscapeMisread,
                                 &kOffByOne,   &kCollapsedField,  &kEncoding,      &kWrongSeparator,
                                 &kEmptyFile,  &kEmptyRow,        &kKey,           &kDuplicate,
                                 &kMissingRow, &kReaderMismatch,  &kReaderThrows,  &kHeaderAsData,
                                 &kUnverified, &kOrchestrateLimit};

}  // namespace flatproof::codes
