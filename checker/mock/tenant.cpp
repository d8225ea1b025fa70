#include "mock/tenant.hpp"

#include <fmt/core.h>

#include "engine/load.hpp"
#include "plan/extracts.hpp"
#include "spec/read_value.hpp"
#include "spec/spec.hpp"

namespace flatproof::mock {
namespace {

using spec::Node;

std::string text_at(const Node& node, std::string_view key) {
  const Node* entry = node.find(key);
  return entry != nullptr ? entry->text() : "";
}

Objection read_objection(const Node& node) {
  return node.choice<Objection>({{"validation", Objection::validation},
                                 {"fault", Objection::fault},
                                 {"critical", Objection::critical},
                                 {"error", Objection::error},
                                 {"warning", Objection::warning}});
}

std::shared_ptr<const TextSet> read_ids(const Node& node, Names& files) {
  if (node.kind != Node::Kind::table) {
    auto ids = std::make_shared<TextSet>();
    for (const Node& id : node.list()) ids->insert(id.text_or_number());
    return ids;
  }
  spec::Extract extract = spec::read_extract(node, node.key);
  files.push_back(extract.path);
  plan::ExtractFiles reader({}, engine::read_by_layout);
  return reader.values(extract, reader.id_column(extract));
}

TenantRule read_rule(const Node& node) {
  node.allow_only({"element", "required", "matches", "refuses", "message", "answer"});
  const std::string& path = node.get("element").name();
  const std::size_t slash = path.find('/');
  TenantRule rule{node.get("element").place,
                  slash == std::string::npos ? "" : path.substr(0, slash), path.substr(slash + 1),
                  node.flag("required")};
  if (const Node* pattern = node.find("matches")) rule.must_match = spec::read_pattern(*pattern);
  if (const Node* pattern = node.find("refuses"))
    rule.must_not_match = spec::read_pattern(*pattern);
  if (!rule.is_required && !rule.must_match && !rule.must_not_match)
    node.fail("a rule needs `required`, `matches` or `refuses`");
  if (const Node* answer = node.find("answer")) rule.answer = read_objection(*answer);
  rule.message = text_at(node, "message");
  return rule;
}

Trouble read_trouble(const Node& node) {
  using Kind = Trouble::Kind;
  constexpr std::uint32_t kDay = 86'400;
  node.allow_only({"kind", "operation", "at", "every", "retry_after", "milliseconds", "soap_body"});
  Node kind = node.get("kind");
  if (kind.kind == Node::Kind::integer) kind.kind = Node::Kind::text;
  Trouble trouble{node.place,
                  kind.choice<Kind>({{"429", Kind::too_many_requests},
                                     {"503", Kind::unavailable},
                                     {"delay", Kind::delay},
                                     {"drop_before", Kind::drop_before},
                                     {"drop_after", Kind::drop_after}}),
                  text_at(node, "operation")};
  if (const Node* at = node.find("at")) {
    for (const Node& number : at->one_or_list()) trouble.at.push_back(number.integer(1, ~0U));
  }
  const Node* every = node.find("every");
  trouble.every =
      every != nullptr ? every->integer(1, ~0U) : static_cast<std::uint32_t>(trouble.at.empty());
  if (const Node* seconds = node.find("retry_after"))
    trouble.retry_after = std::chrono::seconds(seconds->integer(0, kDay));
  if (trouble.kind == Kind::delay)
    trouble.delay = std::chrono::milliseconds(node.get("milliseconds").integer(0, kDay * 1000));
  trouble.has_soap_body = node.flag("soap_body");
  return trouble;
}

}  // namespace

Tenant load_tenant(const std::string& path) {
  const Node document = spec::parse_toml(spec::read_source(path), path);
  spec::check_version(document);
  document.allow_only({"version", "login", "ids", "rule", "trouble", "unbalanced", "import_polls"});
  Tenant tenant{.files = {path}};
  if (const Node* login = document.find("login")) {
    login->allow_only({"user", "password", "token"});
    tenant.login = {text_at(*login, "user"), text_at(*login, "password"), text_at(*login, "token")};
  }
  if (const Node* ids = document.find("ids")) {
    for (const Node& type : ids->entries()) tenant.ids[type.key] = read_ids(type, tenant.files);
  }
  for (const Node& rule : document.list_at("rule")) tenant.rules.push_back(read_rule(rule));
  for (const Node& trouble : document.list_at("trouble"))
    tenant.troubles.push_back(read_trouble(trouble));
  if (const Node* answer = document.find("unbalanced")) tenant.unbalanced = read_objection(*answer);
  if (const Node* polls = document.find("import_polls"))
    tenant.import_polls = polls->integer(0, ~0U);
  return tenant;
}

}  // namespace flatproof::mock
