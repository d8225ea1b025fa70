#include <iconv.h>

#include <fmt/core.h>

#include "spec/draft.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

std::string read_encoding(const Node& node) {
  std::string name = to_lower(node.name());
  if (name == "utf-8" || name == "utf8") return "utf-8";
  // A suffix such as //IGNORE would have iconv drop bytes in silence.
  iconv_t converter = iconv_open("UTF-8", name.substr(0, name.find('/')).c_str());
  const bool known = reinterpret_cast<std::intptr_t>(converter) != -1;
  if (known) iconv_close(converter);
  if (!known || name.contains('/')) {
    node.fail(fmt::format("unknown encoding `{}`", node.scalar),
              "usual ones are utf-8, windows-1252, utf-16 and ibm037 (EBCDIC); "
              "`iconv -l` lists them all");
  }
  return name;
}

std::optional<char> read_mark(const Node& node) {
  const std::string& text = node.text();
  if (text.empty()) return std::nullopt;
  if (text.size() > 1 || text[0] == '\n' || text[0] == '\r') {
    node.fail(fmt::format("`{}` must be one ASCII character, or \"\" for none", node.key));
  }
  return text[0];
}

void read_line_end(const Node& node, Framing& framing) {
  const std::string& text = node.text();
  framing.may_have_line_ends = equal_ignoring_case(text, "optional");
  if (text.empty() || equal_ignoring_case(text, "none") || framing.may_have_line_ends) {
    framing.line_end = LineEnd::none;
  } else if (text != "\n" && text != "\r\n" && text != "\r") {
    if (to_lower(text) != to_upper(text)) {
      node.fail(
          fmt::format("unknown line end `{}`", text),
          R"(LF, CRLF and CR need no key; give "none", "optional", or the characters themselves)");
    }
    framing.line_end = LineEnd::custom;
    framing.custom_line_end = text;
    return;
  }
  if (framing.format == Format::delimited && framing.line_end != LineEnd::usual) {
    node.fail("only fixed-width rows can do without line ends");
  }
}

void read_dialect(const Node& document, Framing& framing, const Mistakes& mistakes) {
  if (const Node* node = document.find("quote")) framing.quote = read_mark(*node);
  if (const Node* node = document.find("escape")) framing.escape = read_mark(*node);
  if (framing.escape == framing.quote) framing.escape.reset();  // That is how doubling is spelled.

  const Node* separator = document.find("separator");
  if (separator != nullptr) {
    framing.separator = separator->text();
    if (framing.separator == "\\t" || equal_ignoring_case(framing.separator, "tab")) {
      framing.separator = "\t";
    }
    if (framing.separator.empty() || framing.separator.find_first_of("\r\n") != std::string::npos) {
      separator->fail("`separator` cannot be empty or hold a line end");
    }
  }
  for (const auto& [key, mark] : {std::pair("quote", framing.quote), {"escape", framing.escape}}) {
    if (mark && framing.separator.contains(*mark)) {
      mistakes.add(Error((separator != nullptr ? *separator : document.get(key)).place,
                         fmt::format("the separator and the {} are the same character", key),
                         fmt::format("give `{0}` another character, or set {0} = \"\"", key),
                         Error::Kind::clash));
    }
  }
  if (const Node* node = document.find("row_end_mark")) framing.row_end_mark = node->text();
  if (const Node* node = document.find("continuation")) framing.continuation = node->text();
  if (framing.quote && !framing.row_end_mark.empty()) {
    document.get("row_end_mark").fail("`row_end_mark` needs quote = \"\"");
  }
  framing.trims = document.flag("trim");
  framing.header_row = document.flag("header_row");
  framing.allows_extra_columns = document.flag("extra_columns");
}

}  // namespace

Framing read_framing(const Node& document, Format format, const Mistakes& mistakes) {
  Framing framing;
  framing.format = format;
  refuse_unless(format == Format::fixed, document, {"row_length", "line_end_in_length"},
                "fixed-width layouts");
  refuse_unless(format == Format::delimited, document,
                {"separator", "quote", "escape", "header_row", "trim", "extra_columns",
                 "row_end_mark", "continuation", "loose_lines"},
                "delimited layouts");
  if (const Node* node = document.find("encoding")) framing.encoding = read_encoding(*node);
  if (const Node* node = document.find("line_end")) read_line_end(*node, framing);
  if (const Node* node = document.find("skip_lines")) framing.skip_lines = node->integer(0, 10'000);
  if (const Node* node = document.find("comment")) framing.comment = node->text();
  framing.keeps_empty_rows = document.flag("keep_empty_rows");
  framing.expects_empty_rows = document.flag("skip_empty_rows");
  if (framing.keeps_empty_rows && framing.expects_empty_rows)
    document.get("skip_empty_rows").fail("empty rows cannot be both kept and skipped");
  framing.loose_padding = document.flag("loose_padding");
  framing.allows_ctrl_z = document.flag("ctrl_z");

  if (format == Format::delimited) {
    read_dialect(document, framing, mistakes);
  } else {
    framing.separator.clear();
    framing.quote.reset();
    framing.line_end_in_length = document.flag("line_end_in_length");
  }
  if (const Node* node = document.find("units")) {
    framing.units =
        node->choice<Units>({{"characters", Units::characters}, {"bytes", Units::bytes}});
  }
  return framing;
}

}  // namespace flatproof::spec
