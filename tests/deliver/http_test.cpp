// What `send` does with servers that are not as kind as the mock. All are on loopback.
#include <csignal>
#include <fstream>

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <httplib.h>
#include <nlohmann/json.hpp>

#include "deliver/soap.hpp"
#include "tests/support/workday.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;
using httplib::Request;
using httplib::Response;

class Scripted {
 public:
  using Script = std::function<void(int number, const Request&, Response&)>;

  explicit Scripted(const Script& script,
                    std::unique_ptr<httplib::Server> server = std::make_unique<httplib::Server>())
      : server_(std::move(server)) {
    server_->Post(".*", [this, script](const Request& request, Response& response) {
      script(++requests, request, response);
    });
    server_->set_keep_alive_timeout(1).set_tcp_nodelay(true);
    port = server_->bind_to_any_port("127.0.0.1");
    thread_ = std::thread([this] { server_->listen_after_bind(); });
    while (!server_->is_running()) std::this_thread::yield();
  }
  ~Scripted() {
    server_->stop();
    thread_.join();
  }
  Scripted(const Scripted&) = delete;
  Scripted& operator=(const Scripted&) = delete;

  [[nodiscard]] std::string url() const { return fmt::format("http://127.0.0.1:{}", port); }

  std::atomic<int> requests = 0;
  int port = 0;

 private:
  std::unique_ptr<httplib::Server> server_;
  std::thread thread_;
};

void answer(Response& response, int status, const std::string& body) {
  response.status = status;
  response.set_content(deliver::envelope(body, "urn:com.workday/bsvc"), "text/xml");
}

void relay(Tenant& tenant, const Request& request, Response& response) {
  const deliver::Reply reply = tenant.workday().answer({request.path, request.body});
  response.status = reply.status;
  response.body = reply.body;
}

/// The first call times out at a gateway, and is carried out just before the third.
Scripted::Script with_late_first_call(Tenant& tenant) {
  return [&tenant, late = std::make_shared<Request>()](int number, const Request& request,
                                                       Response& response) {
    if (number == 1) {
      *late = request;
      response.status = 504;
      return;
    }
    if (number == 3) relay(tenant, *late, response);
    relay(tenant, request, response);
  };
}

std::string validation_fault(const std::string& message, const std::string& xpath) {
  return fmt::format(
      "<SOAP-ENV:Fault><faultcode>SOAP-ENV:Client.validationError</"
      "faultcode><detail><wd:Validation_Fault><wd:Validation_Error>"
      "<wd:Message>{}</wd:Message><wd:Xpath>{}</wd:Xpath></wd:Validation_Error></"
      "wd:Validation_Fault></detail></SOAP-ENV:Fault>",
      message, xpath);
}

TEST_CASE("a write is not repeated when a connection that has been used before drops") {
  const Sandbox sandbox;
  Tenant tenant("trouble = [{ kind = 'drop_after', at = 3 }]");
  visits().write(5);
  CHECK(counts(send_to(tenant.url(), {"--calls", "1"})) == "succeeded 2, pending 3");
  CHECK(tenant.objects("Site_Visit").size() == 3);
}

TEST_CASE("a lost call that arrives after it was looked for still counts as the record's") {
  const Sandbox sandbox;
  Tenant tenant;
  const Scripted server(with_late_first_call(tenant));
  journals(GENERATE("Submit_Accounting_Journal", "Import_Accounting_Journal")).write(1);
  CHECK(counts(send_to(server.url())) == "pending 1");
  CHECK(counts(send_to(server.url())) == "succeeded 1");
  CHECK(tenant.objects("Accounting_Journal").at(0).saves == 1);
}

TEST_CASE("a record that is corrected while its lost import is still queued stays one record") {
  const Sandbox sandbox;
  Tenant tenant;
  const Scripted server(with_late_first_call(tenant));
  payroll("Import_Payroll_Input", 9).write(1);
  CHECK(counts(send_to(server.url())) == "pending 1");
  write_file("data.csv", "P1,W1,13\n");
  CHECK(counts(send_to(server.url())) == "succeeded 1");
  const auto held = tenant.objects("Payroll_Input");
  REQUIRE(held.size() == 1);
  CHECK(held[0].data.text_at("Amount") == "13");
}

TEST_CASE("Retry-After is waited out, and a 503 is followed by a read before another write") {
  const Sandbox sandbox;
  Tenant tenant(
      "trouble = [{ kind = 429, at = 1, retry_after = 1 }, { kind = 503, at = 3, retry_after = 0, "
      "soap_body = true }]");
  journals().write(3);
  const auto start = std::chrono::steady_clock::now();
  CHECK(counts(send_to(tenant.url(), {"--calls", "1"})) == "succeeded 3");
  CHECK(std::chrono::steady_clock::now() - start >= std::chrono::seconds(1));
  CHECK_THAT(run({"history", "--ledger", "ledger", "J2"}).out,
             Contains("not_saved") && Contains("read back"));
}

TEST_CASE("a throttle that does not lift stops the run, and leaves nothing in doubt") {
  const Sandbox sandbox;
  Tenant tenant(fmt::format("trouble = [{{ kind = 429, retry_after = {} }}]", GENERATE(0, 3600)));
  visits().write(3);
  const nlohmann::json report = send_to(tenant.url());
  CHECK(counts(report) == "pending 3");
  CHECK(report["findings"].size() == 1);
  CHECK(run({"history", "--ledger", "ledger"}).out == "0 records\n");
}

TEST_CASE("a slow answer is lost at the time limit") {
  const Sandbox sandbox;
  Tenant tenant("trouble = [{ kind = 'delay', at = 1, milliseconds = 1500 }]");
  journals().write(1);
  CHECK(places(send_to(tenant.url(), {"--timeout", "0.7"})) == "TRANSPORT@1");
  CHECK(counts(send_to(tenant.url())) == "succeeded 1");
}

TEST_CASE("a wrong login is tried once, and either kind of right one gets in") {
  const Sandbox sandbox;
  Tenant tenant(fmt::format("login = {{ user = '{}', password = '{}', token = 'abc.def' }}", kUser,
                            kPassword));
  const Scripted counter(
      [&](int, const Request& request, Response& response) { relay(tenant, request, response); });
  journals().write(40);
  setenv("FLATPROOF_PASSWORD", "wrong", 1);
  CHECK_THAT(send_to(counter.url())["findings"][0]["message"],
             Contains("invalid username or password"));
  CHECK(counter.requests == 1);
  write_file("in/data.csv", journals().data(1));
  CHECK(Background({"watch", "spec.toml", "in", "--endpoint", counter.url(), "--ledger", "watched"})
            .wait() == 2);
  CHECK(counter.requests == 2);
  setenv("FLATPROOF_TOKEN", "abc.def", 1);
  CHECK(counts(send_to(tenant.url())) == "succeeded 40");
  unsetenv("FLATPROOF_TOKEN");
  setenv("FLATPROOF_PASSWORD", kPassword, 1);
  CHECK(send_to(tenant.url(), {"--verify"})["summary"]["verified"] == 40);
}

TEST_CASE("watch sends the file that it checked, whatever becomes of it between tries") {
  const Sandbox sandbox;
  Tenant tenant;
  const bool is_renamed = GENERATE(true, false);
  std::ofstream unfinished;
  const Scripted server([&](int number, const Request& request, Response& response) {
    if (number > 1) return relay(tenant, request, response);
    response.status = 404;
    if (is_renamed) return fs::rename("in/data.csv", "elsewhere.csv");
    unfinished.open("in/data.csv");
    unfinished << "P1,W1,12" << std::flush;
  });
  payroll("Submit_Payroll_Input", 1).write(0);
  write_file("in/data.csv", "P1,W1,1250\n");
  Background watcher(
      {"watch", "spec.toml", "in", "--endpoint", server.url(), "--ledger", "ledger"});
  REQUIRE(eventually([] { return read_file("err").contains("Watching in"); }));
  watcher.signal(SIGTERM);
  CHECK(watcher.wait() == 0);
  write_file("data.csv", "P1,W1,1250\n");
  CHECK(counts(send_to(server.url())) == "already_sent 1");
}

TEST_CASE("a redirect is not followed") {
  const Sandbox sandbox;
  Tenant tenant;
  const Scripted server([&](int, const Request& request, Response& response) {
    response.set_redirect(tenant.url() + request.path, 307);
  });
  journals().write(1);
  CHECK_THAT(send_to(server.url())["findings"][0]["message"], Contains("redirect"));
  CHECK(tenant.objects("Accounting_Journal").empty());
}

TEST_CASE("a certificate that no authority has signed gets no request") {
  const Sandbox sandbox;
  const Tenant for_its_login;
  REQUIRE(shell("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key "
                "-out cert -subj /CN=127.0.0.1")
              .status == 0);
  const Scripted server([](int, const Request&, Response&) {},
                        std::make_unique<httplib::SSLServer>("cert", "key"));
  journals().write(1);
  CHECK_THAT(send_to(fmt::format("https://127.0.0.1:{}", server.port))["findings"][0]["message"],
             Contains("certificate"));
  CHECK(server.requests == 0);
}

TEST_CASE("an endpoint is refused unless credentials are safe with it") {
  const auto url_for = [](const std::string& url) {
    return deliver::Endpoint(url, kUser, "Payroll", "v44.1").url_of("Integrations");
  };
  for (const char* url : {"http://example.test/ccx/service/t", "http://127.0.0.1.example.test/",
                          "http://localhost.example.test/"})
    CHECK_THROWS_WITH(url_for(url), Contains("plain HTTP"));
  CHECK_THROWS_WITH(url_for("https://me:secret@example.test/"),
                    Contains("credentials") && !Contains("secret"));
  CHECK_THROWS_WITH(url_for("file:///tmp/x"), Contains("not an https URL"));
  CHECK_THROWS_WITH(url_for("https://example.test/ccx/service/t/Payroll/v30.0"),
                    Contains("not that of the WSDL"));
  for (const char* url : {"https://Example.test", "https://example.test:443/ccx/service/acme/",
                          "https://example.test/ccx/service/acme/Payroll/v44.1?wsdl"})
    CHECK(url_for(url) == "https://example.test:443/ccx/service/acme/Integrations/v44.1");
}

TEST_CASE("an answer that is not Workday's is no success, and loads no entity") {
  const Sandbox sandbox;
  const Tenant for_its_login;
  write_file("private", "kept-from-the-report");
  const std::string fault = deliver::envelope(validation_fault("&x;", ""), "urn:x");
  const std::string body =
      GENERATE_COPY(std::string("<html>Sign in</html>"), std::string(),
                    deliver::envelope("<wd:Other_Response/>", "urn:x"),
                    fmt::format("<!DOCTYPE a [<!ENTITY x SYSTEM 'private'>]>{}",
                                fault.substr(fault.find("?>") + 2)));
  const Scripted server([&](int, const Request&, Response& response) { response.body = body; });
  journals().write(2);
  const nlohmann::json report = send_to(server.url(), {"--calls", "1"});
  CHECK(counts(report) == "pending 2");
  CHECK_THAT(report.dump(), !Contains("kept-from"));
}

TEST_CASE("an XPath finds its cell in each of the spellings that Workday has") {
  const std::string data = "/x:Request[1]/x:Accounting_Journal_Data[1]";
  const std::string line = data + "/x:Journal_Entry_Line_Replacement_Data[2]";
  const auto [message, xpath, place] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"no", line + "/x:Ledger_Account_Reference[1]", "@2:account"},
      {"no", line + "/Ledger_Account_Reference", "@2:account"},
      {"no", line + "/ns2:Ledger_Account_Reference[1]/ns2:ID[1]/@ns2:type", "@2:account"},
      {"no", line + "/x:Debit_Amount[1]", "@2:debit"},
      {"'Debit_Amount' is required", line, "@2:debit"},
      {"no", line, "@2"},
      {"no", data + "/x:Journal_Entry_Line_Replacement_Data[9]/x:Memo[0]", "@1"},
      {"'1000' is closed", "", "@2:account"},
      {"no", "", "@1"},
  }));
  const Sandbox sandbox;
  const Tenant for_its_login;
  const std::string fault = validation_fault(message, xpath);
  const Scripted server(
      [&](int, const Request&, Response& response) { answer(response, 500, fault); });
  journals().write(1);
  CHECK(places(send_to(server.url())) == "VALIDATION" + place);
}

TEST_CASE("an import whose account of itself cannot be trusted is read back, record by record") {
  using Changes = std::vector<std::pair<std::string, std::string>>;
  const Changes changes = GENERATE(
      Changes{{">Completed<", ">Aborted<"}, {"Has_Messages>1", "Has_Messages>0"}},
      Changes{{"Line_Number>2", "Line_Number>4"}}, Changes{{"Line_Number>2", "Line_Number>0"}},
      Changes{{"Import_Process_Message_Data>", "Other>"},
              {"Import_Process_Message_Data>", "Other>"}});
  const Sandbox sandbox;
  Tenant tenant("ids = { Employee_ID = ['W1', 'W3'] }");
  const Scripted server([&](int, const Request& request, Response& response) {
    relay(tenant, request, response);
    for (const auto& [old, now] : changes) {
      if (const std::size_t at = response.body.find(old); at != std::string::npos)
        response.body.replace(at, old.size(), now);
    }
  });
  payroll("Import_Payroll_Input", 3).write(3);
  const nlohmann::json report = send_to(server.url());
  CHECK(counts(report) == "succeeded 2, failed 1");
  CHECK(places(report) == "FAULT@2");
}

TEST_CASE("verify takes Workday's spellings and order, and names the cell that differs") {
  const auto [old, now, place] = GENERATE(table<std::string, std::string, std::string>({
      {">2025-01-31<", ">2025-01-31-08:00<", ""},
      {"<wd:Debit_Amount>1.50<", "<wd:Credit_Amount>0</wd:Credit_Amount><wd:Debit_Amount>1.5<", ""},
      {"<wd:Credit_Amount>1.50<", "<wd:Credit_Amount>1.51<", "READ_BACK_MISMATCH@2:credit"},
      {">6100<", ">6200<", "READ_BACK_MISMATCH@1:account"},
      {">POSTED<", ">CANCELED<", "READ_BACK_MISMATCH@1"},
      {">POSTED<", ">ERROR<", "READ_BACK_MISMATCH@1"},
      {"<wd:Journal_Entry_Line_Data>", "<wd:Journal_Entry_Line_Data/><wd:Journal_Entry_Line_Data>",
       "READ_BACK_MISMATCH@1"},
  }));
  const Sandbox sandbox;
  Tenant tenant;
  const Scripted server(
      [&, old = old, now = now](int number, const Request& request, Response& response) {
        relay(tenant, request, response);
        if (number == 2) response.body.replace(response.body.find(old), old.size(), now);
      });
  journals().write(1);
  CHECK(places(send_to(server.url(), {"--verify"})) == place);
}

TEST_CASE("no credential and no sensitive value is written anywhere, whatever the server echoes") {
  const Sandbox sandbox;
  const Tenant for_its_login;
  const int status = GENERATE(500, 502);
  const Scripted server([&](int, const Request& request, Response& response) {
    std::string echo;
    wsdl::append_escaped(echo,
                         fmt::format("{} w1-secret 'W1-SEC...' 7,531.00 {}", kPassword,
                                     request.body.substr(request.body.find("<wsse:Username>"))));
    answer(response, status, validation_fault(echo, ""));
  });
  Feed feed = payroll(GENERATE("Submit_Payroll_Input", "Import_Payroll_Input"), 1);
  const std::string columns = "'key', 'worker', 'amount'";
  feed.spec.replace(feed.spec.find(columns), columns.size(),
                    "{ name = 'key', sensitive = true }, { name = 'worker', sensitive = true }, { "
                    "name = 'amount', sensitive = true }");
  feed.write(1);
  write_file("data.csv", "K-SECRET,W1-SECRET,7531\n");
  std::string all = send_to(server.url(), {"--results", "results"}).dump() +
                    run({"history", "--ledger", "ledger"}).out;
  write_file("strict.toml", "version = 1\nids.Employee_ID = ['W2']");
  all += run({"send", "spec.toml", "data.csv", "--mock", "--ledger", "rehearsal", "--tenant",
              "strict.toml"})
             .out;
  CHECK_THAT(all, Contains("'X9-XXXXXX' is not a valid ID value"));
  all += run({"send", "spec.toml", "data.csv", "--mock", "--ledger", "rehearsal", "--verify"}).out;
  CHECK_THAT(all, Contains("Read back and the same: 1 record"));
  for (const char* file : {"results", "ledger", "rehearsal", "rehearsal.mock"})
    all += read_file(file);
  for (const char* secret : {"SEC", "secret", "7531", "7,531", "w0rd", kUser})
    CHECK_THAT(all, !Contains(secret));
}

}  // namespace
}  // namespace flatproof::tests
