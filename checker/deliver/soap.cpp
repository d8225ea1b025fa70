#include "deliver/soap.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "value/error.hpp"

namespace flatproof::deliver {
namespace {

using Kind = Answer::Kind;
using wsdl::escaped;
using wsdl::Xml;

constexpr std::string_view kSecurity = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-";

Answer interpret_fault(const Xml& fault) {
  const std::string& code = fault.text_at("faultcode");
  const std::string& words = fault.text_at("faultstring");
  Answer answer{Kind::unknown};
  for (const Xml* error : fault.find_all("detail/Validation_Fault/Validation_Error")) {
    const std::string& message =
        error->text_at(error->text_at("Message").empty() ? "Detail_Message" : "Message");
    answer.complaints.push_back({message.empty() ? words : message, error->text_at("Xpath")});
  }
  if (const bool is_of_login = code.contains("authenticationError");
      is_of_login || words.contains("Invalid request service version")) {
    return {.kind = Kind::turned_away,
            .complaints = {{"Workday says: " + words}},
            .refuses_login = is_of_login};
  }
  if (!answer.complaints.empty() || code.contains("validationError")) {
    answer.kind = Kind::invalid;
  } else if (code.contains("processingError") || code.contains("Client") ||
             fault.find("detail/Processing_Fault") != nullptr) {
    answer.kind = Kind::failed;
  }
  if (!answer.complaints.empty()) return answer;
  const std::string& detail = fault.text_at("detail/Processing_Fault/Detail_Message");
  answer.complaints.push_back(
      {words.contains(detail) ? words : fmt::format("{} {}", words, detail)});
  if (answer.complaints[0].message.empty())
    answer.complaints[0].message = "a fault with no message";
  return answer;
}

Answer interpret_status(int status) {
  constexpr int kUnauthorized = 401;
  constexpr int kRequestTimeout = 408;
  const bool is_redirect = status / 100 == 3;
  // A 302 or a 303 can follow a POST that has been carried out.
  const bool did_nothing = (status / 100 == 4 && status != kRequestTimeout) ||
                           (is_redirect && status != 302 && status != 303);
  return {.kind = did_nothing ? Kind::turned_away : Kind::unknown,
          .complaints = {{fmt::format(
              "the answer is HTTP {}{}", status,
              is_redirect ? ", a redirect, which is never followed"
                          : (status == 200 ? ", but not Workday's response" : ""))}},
          .refuses_login = status == kUnauthorized};
}

}  // namespace

std::string envelope(std::string_view body, const std::string& xml_space,
                     const Credentials& credentials) {
  const std::string header =
      credentials.user.empty() || !credentials.token.empty()
          ? ""
          : fmt::format(
                R"(<SOAP-ENV:Header><wsse:Security SOAP-ENV:mustUnderstand="1" xmlns:wsse="{0}wssecurity-secext-1.0.xsd">)"
                R"(<wsse:UsernameToken><wsse:Username>{1}</wsse:Username>)"
                R"(<wsse:Password Type="{0}username-token-profile-1.0#PasswordText">{2}</wsse:Password>)"
                "</wsse:UsernameToken></wsse:Security></SOAP-ENV:Header>",
                kSecurity, escaped(credentials.user), escaped(credentials.password));
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>)"
      R"(<SOAP-ENV:Envelope xmlns:SOAP-ENV="http://schemas.xmlsoap.org/soap/envelope/" xmlns:wd="{}">)"
      "{}<SOAP-ENV:Body>{}</SOAP-ENV:Body></SOAP-ENV:Envelope>",
      escaped(xml_space), header, body);
}

Xml* payload_of(Xml& document) {
  const auto body = std::ranges::find(document.children, "Body", &Xml::name);
  if (document.name != "Envelope" || body == document.children.end()) return nullptr;
  const auto first = std::ranges::find(body->children, false, &Xml::is_attribute);
  return first == body->children.end() ? nullptr : &*first;
}

Answer interpret(const Reply& reply, std::string_view expected) {
  if (reply.kind != Reply::Kind::answered)
    return {reply.kind == Reply::Kind::unsent ? Kind::turned_away : Kind::unknown, {{reply.body}}};
  const bool is_ok = reply.status / 100 == 2;
  // Any other status is a gateway's or a throttle's, whatever its body says.
  if (!is_ok && reply.status != 500 && reply.status != 400) return interpret_status(reply.status);
  if (is_ok && expected.empty() && reply.body.empty()) return {Kind::accepted};
  Xml document;
  try {
    document = wsdl::parse_xml(reply.body);
  } catch (const Error&) {
    return interpret_status(reply.status);
  }
  Xml* payload = payload_of(document);
  if (payload != nullptr && payload->name == "Fault") return interpret_fault(*payload);
  if (!is_ok || document.name != "Envelope" ||
      (payload != nullptr ? payload->name : "") != expected)
    return interpret_status(reply.status);
  return {Kind::accepted, {}, payload != nullptr ? std::move(*payload) : Xml()};
}

}  // namespace flatproof::deliver
