#include "compose/document.hpp"

#include "compose/assembler.hpp"
#include "read/encoding.hpp"
#include "write/writer.hpp"

namespace flatproof::compose {

Document retotalled(const plan::Plan& plan, spec::LayoutId layout, const Document& rows) {
  Assembler assembler(plan, layout);
  for (const Row& row : rows) assembler.append(row);
  assembler.close_to(0);
  Document right;
  assembler.take([&](const Row& row) { right.push_back(row); });
  return right;
}

std::string text_of(const plan::Plan& plan, spec::LayoutId layout, const Document& rows) {
  const write::Writer writer(plan.spec, layout);
  std::string text = writer.preamble();
  for (const Row& row : rows) {
    writer.append(row, text);
    text += writer.line_end();
  }
  return text;
}

Names encoded(const plan::Plan& plan, Names texts) {
  for (spec::LayoutId id = 0; id < texts.size(); ++id)
    texts[id] = read::encoder(plan.spec.layouts[id].framing.encoding)(texts[id]);
  return texts;
}

Names bytes_of(const plan::Plan& plan, const Load& load) {
  Names texts;
  for (spec::LayoutId id = 0; id < load.size(); ++id) texts.push_back(text_of(plan, id, load[id]));
  return encoded(plan, std::move(texts));
}

const std::vector<Finding>& Judge::findings_in(const Names& files) {
  std::vector<engine::Input> load;
  for (const std::string& bytes : files)
    load.push_back({std::to_string(load.size() + 1), read::open_memory(bytes)});
  findings_.all.clear();
  checker_.check(load);
  return findings_.all;
}

}  // namespace flatproof::compose
