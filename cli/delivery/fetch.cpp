#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "cli/delivery/commands.hpp"
#include "cli/delivery/line.hpp"
#include "cli/files.hpp"
#include "deliver/echo.hpp"
#include "read/header.hpp"
#include "reports/csv.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

/// Only a file that is nothing but a list of IDs may be replaced by one. Rules may name its
/// column, so unless the spec states another heading, it keeps its own.
std::string heading_for(const spec::Extract& extract) {
  std::string heading = extract.id_column ? extract.id_column->name() : extract.id_type;
  const spec::Framing usual;
  const spec::Framing& framing = extract.framing;
  bool is_list = !extract.is_json && !extract.layout && framing.encoding == usual.encoding &&
                 framing.quote == usual.quote && !framing.escape && framing.skip_lines == 0 &&
                 framing.comment.empty();
  std::error_code missing;
  if (is_list && std::filesystem::file_size(extract.path, missing) > 0 && !missing) {
    read::Document document(read::open_file(extract.path), extract.path, framing);
    const read::Header header =
        read_header(document, {.headings = {heading}, .widths = {}, .is_extract = true});
    is_list = header.width == 1;
    if (!extract.id_column && header.names.size() == 1) heading = header.names[0];
  }
  if (!is_list) {
    throw Error(extract.place,
                fmt::format("{} is not a plain list of IDs, so it will not be replaced by one",
                            extract.path),
                "give the extract another `file`, and no settings but `id_type` and `column`");
  }
  return heading;
}

Names ids_of(deliver::Session& session, deliver::Client& client, const std::string& id_type) {
  wsdl::Xml request{"Get_References_Request"};
  request.add("Request_Criteria").add("Reference_ID_Type", id_type);
  const deliver::Answer answer = client.list_from_integrations(request).value();
  if (answer.kind != deliver::Answer::Kind::accepted) {
    throw Error(
        fmt::format(
            "cannot fetch {}: {}", id_type,
            deliver::Echo(session.credentials)(answer.complaints[0].message).text(Reveal::values)),
        "no extract was changed");
  }
  Names ids;
  for (const wsdl::Xml* id : answer.body.find_all("Reference_ID/Reference_ID_Data/ID")) {
    if (!is_blank(id->text)) ids.push_back(id->text);
  }
  if (ids.empty())
    throw Error(fmt::format("the tenant lists no {}", id_type),
                "no extract was changed; check the type's name, and that the user may see it");
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

}  // namespace

Exit fetch(const Job& job, const Destination& from, const Console& console) {
  const spec::Spec spec = spec::load(job.spec);
  std::vector<spec::Extract> wanted = spec.extracts;
  std::erase_if(wanted, [](const spec::Extract& each) { return each.id_type.empty(); });
  if (wanted.empty() || !spec.workday)
    throw Error("there is nothing to fetch",
                "the spec needs a [workday], and an extract with an `id_type`");
  Names headings;
  std::ranges::transform(wanted, std::back_inserter(headings), heading_for);

  const auto service = wsdl::load_service(spec.workday->get("wsdl"), {});
  Line line(from, spec, *service);
  deliver::Session& session = line.open({});
  deliver::Client client(session);
  std::vector<Names> lists;
  lists.reserve(wanted.size());
  for (const spec::Extract& extract : wanted)
    lists.push_back(ids_of(session, client, extract.id_type));
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    std::string text = reports::csv_field(headings[i]) + "\n";
    for (const std::string& id : lists[i]) text += reports::csv_field(id) + "\n";
    write_file(wanted[i].path, text);
    console.out.write(
        printable(fmt::format("{}: {}", wanted[i].path, counted(lists[i].size(), "ID"))) + "\n");
  }
  return Exit::passed;
}

}  // namespace flatproof::cli
