#include "mock/store.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "deliver/digest.hpp"
#include "deliver/soap.hpp"

namespace flatproof::mock {
namespace {

using deliver::Database;
using deliver::digest;
using wsdl::Xml;

// Objects are found by a digest of their ID, since the ID itself may be one of the unkept values.
constexpr Database::Format kFormat{"mock's state", 0x46504D4B, 1, R"(
  CREATE TABLE object (wid TEXT UNIQUE, kind TEXT, id TEXT, id_types TEXT, data TEXT,
                       is_in_error INTEGER, saves INTEGER, id_digest TEXT);
  CREATE INDEX object_by_id ON object (id_digest);
  CREATE TABLE import (wid TEXT PRIMARY KEY, polls INTEGER, only_validates INTEGER);
  CREATE TABLE note (import TEXT, line INTEGER, severity TEXT, text TEXT);
  CREATE INDEX note_by_import ON note (import))"};

using deliver::stored;

Object object_in(const Database::Rows& row) {
  const auto text = [&](int column) { return std::string(row.text(column)); };
  Xml document = wsdl::parse_xml(deliver::envelope(row.text(4), "urn:stored"));
  return {text(0),
          text(1),
          text(2),
          text(3),
          std::move(*deliver::payload_of(document)),
          row.number(5) != 0,
          row.number(6)};
}

bool holds_text(const Xml& element, const std::string& text) {
  return element.text == text || std::ranges::any_of(element.children, [&](const Xml& each) {
           return holds_text(each, text);
         });
}

void drop(Xml& element, const Names& names) {
  std::erase_if(element.children,
                [&](const Xml& each) { return std::ranges::contains(names, each.name); });
  for (Xml& child : element.children) {
    // The ID inside a reference goes or stays with the reference, whatever else is named ID.
    if (child.find("ID/type") == nullptr) drop(child, names);
  }
}

}  // namespace

Store::Store(const std::string& path, Names unkept)
    : database_(path, kFormat), unkept_(std::move(unkept)) {}

void Store::clear() {
  transaction([&] {
    for (const char* sql : {"DELETE FROM object", "DELETE FROM import", "DELETE FROM note"})
      database_.run(sql);
  });
}

std::optional<Object> Store::find(const std::string& id_type, const std::string& id) {
  const std::string key = id_type == "WID" ? id : digest(id);
  auto rows = id_type == "WID" ? database_.query("SELECT * FROM object WHERE wid = ?", {key})
                               : database_.query(
                                     "SELECT * FROM object WHERE id_digest = ? AND (id_types = '' "
                                     "OR instr(id_types, ' ' || ? || ' '))",
                                     {key, id_type});
  return rows.next() ? std::optional(object_in(rows)) : std::nullopt;
}

void Store::save(Object& object) {
  if (!unkept_.empty()) drop(object.data, unkept_);
  std::string data;
  append_xml(data, object.data);
  // It rests on nothing but the object, so that the order of calls does not show in any report.
  for (int twin = 0; object.wid.empty(); ++twin) {
    const std::string wid =
        digest(fmt::format("{} {} {}", object.kind, twin, object.id.empty() ? data : object.id));
    if (!database_.query("SELECT 1 FROM object WHERE wid = ?", {wid}).next()) object.wid = wid;
  }
  const bool keeps_id = unkept_.empty() || holds_text(object.data, object.id);
  database_.run(
      R"(INSERT INTO object VALUES (?1, ?2, ?3, ?4, ?5, ?6, 1, ?7) ON CONFLICT (wid) DO UPDATE
                   SET id = ?3, data = ?5, is_in_error = ?6, saves = saves + 1, id_digest = coalesce(nullif(?7, ''), id_digest))",
      {object.wid, object.kind, keeps_id ? object.id : "", object.id_types, data,
       stored(object.is_in_error ? 1 : 0), object.id.empty() ? "" : digest(object.id)});
}

std::size_t Store::count(const std::string& kind) {
  auto rows = database_.query("SELECT count(*) FROM object WHERE kind = ?", {kind});
  return rows.next() ? rows.number(0) : 0;
}

std::vector<Object> Store::list(const std::string& kind, std::size_t first, std::size_t end) {
  std::vector<Object> objects;
  auto rows = database_.query("SELECT * FROM object WHERE kind = ? ORDER BY rowid LIMIT ? OFFSET ?",
                              {kind, stored(end - first), stored(first)});
  while (rows.next()) objects.push_back(object_in(rows));
  return objects;
}

Names Store::ids_of_type(const std::string& id_type) {
  Names ids;
  auto rows = database_.query(
      "SELECT id FROM object WHERE id != '' AND instr(id_types, ' ' || ? || ' ')", {id_type});
  while (rows.next()) ids.emplace_back(rows.text(0));
  return ids;
}

std::string Store::start_import(const Import& import, std::uint32_t polls) {
  std::string wid;
  if (auto last = database_.query("SELECT max(rowid) FROM import"); last.next())
    wid = digest(fmt::format("import {}", last.number(0)));
  database_.run("INSERT INTO import VALUES (?, ?, ?)",
                {wid, stored(polls), stored(import.only_validates ? 1 : 0)});
  for (const ImportNote& note : import.notes)
    database_.run("INSERT INTO note VALUES (?, ?, ?, ?)",
                  {wid, stored(note.line), note.severity,
                   unkept_.empty() ? std::string_view(note.text) : "The words were not kept."});
  if (!unkept_.empty()) worded_notes_[wid] = import.notes;
  return wid;
}

std::optional<Store::Import> Store::find_import(const std::string& wid, bool counts) {
  std::optional<Import> import;
  if (auto row = database_.query("SELECT polls, only_validates FROM import WHERE wid = ?", {wid});
      row.next())
    import = {row.number(0) == 0, row.number(1) != 0, {}};
  if (!import) return std::nullopt;
  if (counts && !import->has_ended)
    database_.run("UPDATE import SET polls = polls - 1 WHERE wid = ?", {wid});
  if (const auto worded = worded_notes_.find(wid);
      worded != worded_notes_.end() && import->has_ended) {
    import->notes = worded->second;
    return import;
  }
  auto rows = database_.query(
      "SELECT line, severity, text FROM note WHERE import = ? ORDER BY rowid", {wid});
  while (import->has_ended && rows.next())
    import->notes.push_back({static_cast<std::size_t>(rows.number(0)), std::string(rows.text(1)),
                             std::string(rows.text(2))});
  return import;
}

}  // namespace flatproof::mock
