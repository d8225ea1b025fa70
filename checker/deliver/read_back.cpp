#include "deliver/read_back.hpp"

#include <algorithm>
#include <numeric>

#include "deliver/blame.hpp"
#include "value/text.hpp"

namespace flatproof::deliver {
namespace {

using Indexes = std::vector<std::size_t>;

constexpr std::size_t kOnePage = 100;

const Xml* reference_in(const Xml& item) {
  const auto found = std::ranges::find_if(
      item.children, [](const Xml& each) { return each.find("ID/type") != nullptr; });
  return found == item.children.end() ? nullptr : &*found;
}

Held held_in(const Xml& item, const wsdl::Finder& finder) {
  const Xml* reference = reference_in(item);
  const Xml* data = item.find(finder.data->name);
  Held held{reference != nullptr ? workday_id_in(*reference) : "", data != nullptr ? *data : Xml()};
  for (const Xml& child : held.data.children) {
    if (!child.name.ends_with("Status_Reference")) continue;
    for (const Xml* id : child.find_all("ID")) {
      if (id->text_at("type") != "WID") held.status = to_upper(id->text);
    }
  }
  return held;
}

bool is_named(const Xml& item, const ObjectId& object) {
  const Xml* reference = reference_in(item);
  return reference != nullptr && std::ranges::any_of(reference->children, [&](const Xml& id) {
           return id.text == object.id && id.text_at("type") == object.type;
         });
}

class Search {
 public:
  Search(Client& client, const wsdl::Finder& finder, const std::vector<ObjectId>& wanted)
      : client_(client), finder_(finder), wanted_(wanted), found_{Answer{Answer::Kind::accepted}} {
    found_.held.resize(wanted.size());
  }

  Found run() {
    const std::size_t most = std::min<std::size_t>(kOnePage, finder_.reference->most);
    for (std::size_t first = 0; first < wanted_.size(); first += most) {
      Indexes some(std::min(most, wanted_.size() - first));
      std::ranges::iota(some, first);
      if (!ask(std::move(some))) break;
    }
    return std::move(found_);
  }

 private:
  /// An ID that Workday lacks fails the whole call, so the others must be asked for again.
  bool ask(Indexes some) {
    while (!some.empty()) {
      Xml request{finder_.operation->request.name};
      Xml& references = request.add("Request_References");
      for (const std::size_t i : some)
        references.children.push_back(
            wsdl::reference(finder_.reference->name, wanted_[i].type, wanted_[i].id));
      std::optional<Answer> answer = client_.read(*finder_.operation, std::move(request));
      if (answer && answer->kind == Answer::Kind::accepted) return take(answer->body, some);
      const auto is_unknown = [&](std::size_t i) {
        return std::ranges::any_of(answer->complaints, [&](const Complaint& each) {
          return each.message.contains("Invalid ID value") && quotes(each.message, wanted_[i].id);
        });
      };
      if (!answer || answer->kind != Answer::Kind::invalid ||
          std::erase_if(some, is_unknown) == 0) {
        found_.answer = std::move(answer);
        return false;
      }
    }
    return true;
  }

  bool take(const Xml& response, const Indexes& some) {
    const auto items = response.find_all("Response_Data/" + finder_.item->name);
    return std::ranges::all_of(some, [&](std::size_t i) {
      const auto item = std::ranges::find_if(
          items, [&](const Xml* each) { return some.size() == 1 || is_named(*each, wanted_[i]); });
      if (item != items.end()) found_.held[i] = held_in(**item, finder_);
      return item != items.end() || some.size() == 1 || ask({i});
    });
  }

  Client& client_;
  const wsdl::Finder& finder_;
  const std::vector<ObjectId>& wanted_;
  Found found_;
};

}  // namespace

Found read_back(Client& client, const wsdl::Finder& finder, const std::vector<ObjectId>& wanted) {
  return Search(client, finder, wanted).run();
}

std::string workday_id_in(const Xml& reference) {
  const auto ids = reference.find_all("ID");
  const auto wid = std::ranges::find(ids, "WID", [](const Xml* id) { return id->text_at("type"); });
  if (wid != ids.end()) return (*wid)->text;
  return ids.empty() ? "" : ids[0]->text_at("type") + "=" + ids[0]->text;
}

ObjectId object_of(const std::string& workday_id) {
  const std::size_t mark = workday_id.find('=');
  return {mark == std::string::npos ? "WID" : workday_id.substr(0, mark),
          workday_id.substr(mark + 1)};
}

}  // namespace flatproof::deliver
