#include <fmt/core.h>

#include "cli/delivery/commands.hpp"
#include "mock/server.hpp"
#include "value/text.hpp"

namespace flatproof::cli {

Exit serve_mock(const MockOptions& options, const Console& console) {
  mock::Store store("", {});
  mock::Workday workday(options.wsdl_files,
                        options.tenant.empty() ? mock::Tenant() : mock::load_tenant(options.tenant),
                        store);
  mock::Server server(workday, options.port);
  console.out.write(server.url() + "\n");
  console.out.commit();
  for (const std::string& path : workday.paths("mock"))
    console.err.write(fmt::format("serving {}{}\n", server.url(), printable(path)));
  console.err.commit();
  server.run();
  return Exit::passed;
}

}  // namespace flatproof::cli
