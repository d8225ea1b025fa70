#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "deliver/database.hpp"
#include "value/phrase.hpp"
#include "wsdl/xml.hpp"

namespace flatproof::mock {

struct Object {
  std::string wid{};
  std::string kind{};      // what its operation saves
  std::string id{};        // empty if it has none, or if that is not kept
  std::string id_types{};  // with a space before and after each
  wsdl::Xml data{};
  bool is_in_error = false;
  std::int64_t saves = 0;
};

struct ImportNote {
  std::size_t line;
  std::string severity;
  std::string text;
};

/// What the mock has been sent. For one thread at a time.
class Store {
 public:
  /// With an empty path, nothing outlasts the process. Elements that `unkept` names are not stored.
  Store(const std::string& path, Names unkept);

  void clear();
  void transaction(const std::function<void()>& work) { database_.transaction(work); }

  /// An object whose ID types are not known answers to any.
  [[nodiscard]] std::optional<Object> find(const std::string& id_type, const std::string& id);

  /// Gives a new object its WID.
  void save(Object& object);

  [[nodiscard]] std::size_t count(const std::string& kind);
  [[nodiscard]] std::vector<Object> list(const std::string& kind, std::size_t first,
                                         std::size_t end);
  [[nodiscard]] Names ids_of_type(const std::string& id_type);

  struct Import {
    bool has_ended;
    bool only_validates;
    std::vector<ImportNote> notes;
  };

  /// Returns its WID.
  std::string start_import(const Import& import, std::uint32_t polls);

  /// With `counts`, it comes one poll nearer to its end.
  [[nodiscard]] std::optional<Import> find_import(const std::string& wid, bool counts);

 private:
  deliver::Database database_;
  Names unkept_;

  // By import. Messages quote values, so where any are unkept their words stay out of the file.
  std::map<std::string, std::vector<ImportNote>> worded_notes_;
};

}  // namespace flatproof::mock
