#include "value/text.hpp"

#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"
#include "value/datum.hpp"
#include "value/key.hpp"

namespace flatproof::tests {
namespace {

TEST_CASE("blank means any white space") {
  CHECK(is_blank(" \t\u00A0\u3000"));
  CHECK_FALSE(is_blank(" 0"));
  CHECK_FALSE(is_blank("£"));
  CHECK(trim("\u00A0a b ") == "a b");
}

TEST_CASE("letter case is Unicode's") {
  CHECK(equal_ignoring_case("PRÉNOM", "prénom"));
  CHECK(to_upper("straße ü\xFF") == "STRAßE Ü\xFF");
}

TEST_CASE("nothing that a terminal obeys gets through") {
  CHECK(printable("a\x1B[2J\xC2\x9B\xFF\r\n") == "a\\x1B[2J\\u009B\\xFF\\r\\n");
  CHECK(printable(std::string{'\xE2', '\x80', '\xAE'}) == "\\u202E");
  CHECK(display_width("日本é") == 5);
}

TEST_CASE("our UTF-8 decoder agrees with simdjson's validator") {
  holds(3000, [] {
    const std::string text = *text_of({"a", "é", "日", "😀", "\x80", "\xBF", "\xC0", "\xC2", "\xE0",
                                       "\xED", "\xA0", "\xF0", "\xF4", "\x90"},
                                      0.06);
    RC_ASSERT((valid_utf8_size(text) == text.size()) == is_utf8(text));
  });
}

TEST_CASE("keys are equal only when their text is") {
  holds(2000, [] {
    const auto text =
        rc::gen::nonEmpty(text_of({"a", "a", "aaaaaaa", "b", std::string(1, '\0')}, 0.1));
    const std::vector<std::string> texts{*text, *text};
    const Padded padded(texts);
    const Key first(padded.cells()[0]);
    RC_ASSERT(first.text() == texts[0]);
    RC_ASSERT(first == Key(texts[0]));
    RC_ASSERT(first.hash() == Key(texts[0]).hash());
    RC_ASSERT((first == Key(padded.cells()[1])) == (texts[0] == texts[1]));
  });
}

TEST_CASE("a message shows data as values or as shapes, and a secret only as a shape") {
  const Message message("{} and {} in row {}", Datum("Ab-1", false), Datum("123-45", true), 7);
  CHECK(message.text(Reveal::values) == "Ab-1 and 999-99 in row 7");
  CHECK(message.text(Reveal::shapes) == "Xx-9 and 999-99 in row 7");
}

}  // namespace
}  // namespace flatproof::tests
