#include "mock/workday.hpp"

#include <algorithm>
#include <thread>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "mock/operations.hpp"

namespace flatproof::mock {
namespace {

using deliver::Reply;
using Kind = Trouble::Kind;

constexpr const char* kWorkdaySpace = "urn:com.workday/bsvc";

class Direct : public deliver::Connection {
 public:
  Direct(Workday& workday, std::string version) : workday_(workday), version_(std::move(version)) {}

  Reply post(const std::string& service, std::string_view envelope) override {
    return workday_.answer({fmt::format("/ccx/service/mock/{}/{}", service, version_), envelope});
  }

 private:
  Workday& workday_;
  std::string version_;
};

Reply dropped() { return {Reply::Kind::lost, 0, "the connection was dropped"}; }

Reply refusal(const Trouble& trouble, const std::string& xml_space) {
  const bool is_throttle = trouble.kind == Kind::too_many_requests;
  const char* words = is_throttle ? "Too many requests" : "Service unavailable";
  const Fault fault{Fault::Kind::processing, {{words}}};
  return {Reply::Kind::answered, is_throttle ? 429 : 503,
          trouble.has_soap_body ? deliver::envelope(text_of(fault), xml_space) : words,
          trouble.retry_after};
}

wsdl::XmlDocument parsed(std::string_view body) {
  try {
    return wsdl::XmlDocument(body);
  } catch (const Error& error) {
    throw Fault{Fault::Kind::validation,
                {{fmt::format("The request cannot be read: {}", error.what())}}};
  }
}

const wsdl::Operation* operation_for(const wsdl::Service& service, const Xml& request) {
  const auto found = std::ranges::find(service.operations, request.name,
                                       [](auto& each) -> auto& { return each.request.name; });
  return found == service.operations.end() ? nullptr : &*found;
}

}  // namespace

Workday::Hosted::Hosted(std::string wsdl_text, const wsdl::XmlDocument& document)
    : text(std::move(wsdl_text)), service(document.tree), validator(document) {
  for (const wsdl::Operation& operation : service.operations) {
    if (operation.name.starts_with("Get_")) continue;
    const wsdl::Resource& resource = resources[operation.name] = resource_of(service, operation);
    if (resource.finder) kinds.try_emplace(resource.finder->operation->name, operation.noun());
  }
}

Workday::Workday(const Names& wsdl_files, Tenant tenant, Store& store)
    : tenant_(std::move(tenant)), store_(store), seen_(tenant_.troubles.size()) {
  for (const std::string& path : wsdl_files) {
    try {
      std::string text = wsdl::read_wsdl(path);
      const wsdl::XmlDocument document(text);
      hosted_.emplace_back(std::move(text), document);
    } catch (const Error& error) {
      throw Error(fmt::format("the WSDL {}: {}", path, error.what()), error.help());
    }
  }
  check_tenant();
}

/// A misspelled name would make a rehearsal pass that should not.
void Workday::check_tenant() const {
  for (const TenantRule& rule : tenant_.rules) {
    if (std::ranges::none_of(hosted_, [&](const Hosted& each) {
          return each.service.has_element(rule.parent, rule.element);
        }))
      throw Error(rule.place, "no WSDL of the mock has this element",
                  "write its name, or PARENT/NAME");
  }
  for (const Trouble& trouble : tenant_.troubles) {
    const std::string& name = trouble.operation;
    if (!name.empty() && name != "Get_References" && name != "Get_Import_Processes" &&
        name != "Get_Import_Process_Messages" &&
        std::ranges::none_of(
            hosted_, [&](const Hosted& each) { return each.service.find(name) != nullptr; }))
      throw Error(trouble.place, fmt::format("no WSDL of the mock has the operation `{}`", name));
  }
}

Workday::Route Workday::route(std::string_view path) const {
  const Names steps = absl::StrSplit(std::string(path), '/', absl::SkipEmpty());
  Route route;
  if (steps.size() != 5 || steps[0] != "ccx" || steps[1] != "service") return route;
  // A tenant has Integrations in every version that it has of any service.
  const bool is_integrations = steps[3] == "Integrations";
  route.has_service = is_integrations;
  for (const Hosted& each : hosted_) {
    const bool has_name = each.service.name == steps[3];
    const bool has_version = each.service.version == steps[4];
    route.has_service |= has_name;
    route.has_version |= has_version && (has_name || is_integrations);
    if (has_name && (has_version || route.hosted == nullptr)) route.hosted = &each;
  }
  return route;
}

std::optional<Trouble> Workday::trouble_for(std::string_view operation) {
  const std::scoped_lock lock(mutex_);
  std::optional<Trouble> first;
  for (std::size_t i = 0; i < seen_.size(); ++i) {
    const Trouble& trouble = tenant_.troubles[i];
    if (!trouble.operation.empty() && trouble.operation != operation) continue;
    const std::uint32_t number = ++seen_[i];
    if (!first && (std::ranges::contains(trouble.at, number) ||
                   (trouble.every > 0 && number % trouble.every == 0)))
      first = trouble;
  }
  return first;
}

void Workday::authenticate(const Xml& envelope, std::string_view authorization) const {
  const auto& login = tenant_.login;
  if (!login || (!login->token.empty() && authorization == "Bearer " + login->token)) return;
  const Xml* token = envelope.find("Header/Security/UsernameToken");
  if (token == nullptr || login->user.empty() || token->text_at("Username") != login->user ||
      token->text_at("Password") != login->password)
    throw Fault{Fault::Kind::authentication, {{"invalid username or password"}}, true};
}

Xml Workday::perform(const Route& to, const wsdl::Operation* operation, const Xml& request,
                     bool only_validates) {
  const std::scoped_lock lock(mutex_);
  const Context context{tenant_, store_, only_validates};
  if (to.hosted == nullptr || (operation != nullptr && to.hosted->service.name == "Integrations")) {
    if (auto response = ask_integrations(context, request)) return std::move(*response);
  }
  if (operation == nullptr)
    throw Fault{Fault::Kind::validation,
                {{fmt::format("Element not found={}-{}", request.name, kWorkdaySpace)}}};
  const auto resource = to.hosted->resources.find(operation->name);
  const auto kind = to.hosted->kinds.find(operation->name);
  Xml response =
      resource != to.hosted->resources.end()
          ? save(context, *operation, resource->second, request)
          : get(context, *operation, kind != to.hosted->kinds.end() ? kind->second : "", request);
  response.add_attribute("version", to.hosted->service.version);
  return operation->response ? fitted(response, *operation->response) : Xml();
}

Reply Workday::answer(const Request& request) {
  const Route to = route(request.path);
  if (!to.has_service) return {Reply::Kind::answered, 404, "no such service"};
  const std::string& xml_space = (to.hosted != nullptr ? *to.hosted : hosted_[0]).service.xml_space;
  std::optional<Trouble> trouble;
  Reply reply;
  try {
    wsdl::XmlDocument document = parsed(request.body);
    Xml& envelope = document.tree;
    const Xml* payload = deliver::payload_of(envelope);
    if (payload == nullptr)
      throw Fault{Fault::Kind::validation, {{"The request is no SOAP envelope with a body"}}};
    const wsdl::Operation* operation =
        to.hosted != nullptr ? operation_for(to.hosted->service, *payload) : nullptr;
    trouble = trouble_for(operation != nullptr ? operation->name
                                               : payload->name.substr(0, payload->name.rfind('_')));
    if (trouble && trouble->kind <= Kind::unavailable) return refusal(*trouble, xml_space);
    if (trouble && trouble->kind == Kind::drop_before) return dropped();

    authenticate(envelope, request.authorization);
    if (!to.has_version)
      throw Fault{Fault::Kind::validation, {{"Invalid request service version"}}, true};
    auto complaints = operation != nullptr
                          ? to.hosted->validator.validate(document, operation->request)
                          : std::vector<Complaint>();
    if (!complaints.empty()) throw Fault{Fault::Kind::validation, std::move(complaints)};
    const Xml response = perform(to, operation, *payload, request.only_validates);
    if (!response.name.empty()) append_xml(reply.body, response);
  } catch (const Fault& fault) {
    reply = {Reply::Kind::answered, 500, text_of(fault)};
  }
  if (trouble && trouble->kind == Kind::drop_after) return dropped();
  if (trouble) std::this_thread::sleep_for(trouble->delay);
  reply.body = deliver::envelope(reply.body, xml_space);
  return reply;
}

std::string Workday::wsdl_at(std::string_view path, const std::string& origin) const {
  const Hosted* hosted = route(path).hosted;
  if (hosted == nullptr) return {};
  const std::string& text = hosted->text;
  constexpr std::string_view kAddress = "location=\"";
  const std::size_t start = text.rfind(kAddress);
  if (start == std::string::npos) return text;
  std::string served = text.substr(0, start + kAddress.size());
  wsdl::append_escaped(served, origin + std::string(path));
  return served + text.substr(text.find('"', start + kAddress.size()));
}

Names Workday::paths(std::string_view tenant) const {
  Names all;
  for (const Hosted& each : hosted_)
    all.push_back(
        fmt::format("/ccx/service/{}/{}/{}", tenant, each.service.name, each.service.version));
  return all;
}

void Workday::learn(const std::string& operation, const wsdl::Resource& resource) {
  wsdl::Resource& own = hosted_[0].resources.at(operation);
  own.id_path = resource.id_path;
  own.id_type = resource.id_type;
  if (!own.id_type.empty() && !std::ranges::contains(own.id_types, own.id_type))
    own.id_types.push_back(own.id_type);
}

deliver::Connect Workday::connect(const std::string& version) {
  tenant_.login.reset();
  return [this, version] { return std::make_unique<Direct>(*this, version); };
}

}  // namespace flatproof::mock
