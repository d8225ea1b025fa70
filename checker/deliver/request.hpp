#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "deliver/staging.hpp"
#include "wsdl/mapping.hpp"

namespace flatproof::deliver {

using wsdl::Xml;

/// Where an element of a request came from.
struct Origin {
  std::uint64_t row = 0;             // as `RecordRows` counts
  const wsdl::Part* part = nullptr;  // null for the record as a whole
  std::optional<wsdl::SourceId> source{};
};

/// What names an object in Workday.
struct ObjectId {
  std::string type{};
  std::string id{};
};

/// One record as the request that would send it alone.
class Request {
 public:
  Request(const wsdl::Mapping& mapping, const StagedRecord& record);

  [[nodiscard]] const wsdl::Mapping& mapping() const { return *mapping_; }
  [[nodiscard]] const Xml& xml() const { return xml_; }

  /// The record's own values; null unless it is one object.
  [[nodiscard]] const Xml* data() const;

  /// Of an element of `xml`. The root stands for the record.
  [[nodiscard]] const Origin& origin(const Xml& element) const { return origins_[element.tag]; }
  /// Of an element that holds a value from the file; nothing for one that only gives an ID's type.
  [[nodiscard]] std::optional<wsdl::SourceId> source_of(const Xml& element) const {
    return element.name == "type" || element.name == "parent_type" ? std::nullopt
                                                                   : origin(element).source;
  }

  /// A digest that the order of rows and the spelling of numbers do not change.
  [[nodiscard]] std::string content() const;

  /// The object that the mapping itself says to update, if it does.
  [[nodiscard]] std::optional<ObjectId> stated_reference() const;

  /// The ID that the mapping gives it; empty if none.
  [[nodiscard]] const std::string& stated_id() const;

  /// What is sent. With `update`, it changes that object; else it is `Add_Only` where it can be.
  /// `id` is given to an object that the mapping leaves without one.
  [[nodiscard]] Xml to_send(const std::optional<ObjectId>& update, const std::string& id) const;

 private:
  using Rows = std::span<const StagedRow>;

  bool add_part(Xml& parent, const wsdl::Part& part, Rows rows);
  bool add_parts(Xml& parent, const wsdl::Part& group, Rows rows);
  void add_reference(Xml& parent, const wsdl::Part& part, const StagedRow& row,
                     const ObjectId& object);
  [[nodiscard]] const std::string& value(wsdl::SourceId source, const StagedRow& row) const;
  std::uint32_t tag(const StagedRow& row, const wsdl::Part& part,
                    std::optional<wsdl::SourceId> source);

  const wsdl::Mapping* mapping_;
  Xml xml_;
  std::vector<Origin> origins_;  // by tag
};

}  // namespace flatproof::deliver
