"""Opens the HTML report in Chromium: on screen, by keyboard and in print."""

import base64
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ["FLATPROOF_BUILD"]) / "flatproof"

JOURNAL = "check rules/journal.toml fixtures/journal/broken.psv"
PAYROLL = "check rules/payroll.toml fixtures/payroll/broken.dat"
SEND = "send rules/journal_load.toml fixtures/load/january.psv --mock"
SEND += " --tenant fixtures/load/tenant.toml"
LINT = "lint fixtures/payroll/misreader.toml"
DIFF = "diff layouts/workers.toml rules/workers.toml"
PHONE = 360

NUMBERS = """version = 1
format = "delimited"
separator = "|"
table = [{ name = "t", columns = ["text", { name = "n", type = "integer" }] }]
"""

# For each character of a ruler: itself, and how far its middle is from its tick's.
OFFSETS = """
const middles = (element) => {
  const found = [], range = new Range();
  const walk = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walk.nextNode()) {
    let at = 0;
    for (const character of walk.currentNode.data) {
      range.setStart(walk.currentNode, at);
      range.setEnd(walk.currentNode, at += character.length);
      const box = range.getBoundingClientRect();
      found.push([character, box.x + box.width / 2, box.y + box.height / 2]);
    }
  }
  return found;
};
return [...document.querySelectorAll('.cell')].flatMap((cell) => {
  const ticks = [...cell.querySelectorAll('.scale')].flatMap(middles);
  return [...cell.querySelectorAll('.text')].flatMap(middles).map(
    ([character, x, y], i) => [character, x - ticks[i][1], y - ticks[i][2]]);
});
"""


def found_on_path(name: str) -> str:
    path = shutil.which(name)
    assert path, f"this test needs {name}"
    return path


class Page(unittest.TestCase):
    browser: Any
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for name in ("layouts", "rules", "fixtures"):
            (cls.folder / name).symlink_to(ROOT / name)
        (cls.folder / "numbers.toml").write_text(NUMBERS)

        options: Any = Options()
        options.binary_location = found_on_path("chromium")
        options.ignore_local_proxy_environment_variables()
        for flag in (
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ):
            options.add_argument(flag)
        if os.geteuid() == 0:  # Chromium refuses to start otherwise
            options.add_argument("--no-sandbox")
        logs = {"performance": "ALL", "browser": "ALL"}
        options.set_capability("goog:loggingPrefs", logs)
        service = Service(found_on_path("chromedriver"))
        cls.browser = WebDriver(options=options, service=service)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, arguments: str, width: int = 1200) -> Path:
        """Shows a command's report, which must ask for nothing but itself."""
        # A new name each time, or the browser would restore the chosen filter.
        page = self.folder / f"{len(os.listdir(self.folder))}.html"
        command = [str(PROGRAM), *arguments.split(), "--format=html", "-o", page.name]
        done = subprocess.run(command, cwd=self.folder, capture_output=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)

        screen = {
            "width": width,
            "height": 800,
            "deviceScaleFactor": 1,
            "mobile": False,
        }
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get_log("performance")
        self.browser.get(page.as_uri())
        log = self.browser.get_log("performance")
        requests = [
            event["params"]["request"]["url"]
            for event in (json.loads(entry["message"])["message"] for entry in log)
            if event["method"] == "Network.requestWillBeSent"
        ]
        self.assertEqual(requests, [page.as_uri()])
        self.assertEqual(self.browser.get_log("browser"), [])  # such as one refused
        return page

    def open_rows(self, rows: str, width: int = 1200) -> Path:
        (self.folder / "rows.psv").write_text(rows, encoding="utf-8")
        return self.open("check numbers.toml rows.psv", width)

    def value_of(self, expression: str) -> Any:
        return self.browser.execute_script(f"return {expression}")

    def visible(self, selector: str) -> list[str]:
        every = f"[...document.querySelectorAll({selector!r})]"
        shown = f"{every}.filter(x => x.checkVisibility()).map(x => x.textContent)"
        return list(self.value_of(shown))

    def press(self, key: str) -> None:
        """After which the focus must be plain to see."""
        keyboard: Any = ActionChains
        keyboard(self.browser).send_keys(key).perform()
        outline = self.value_of("getComputedStyle(document.activeElement).outline")
        self.assertRegex(outline, r"^rgb\(.*solid 2px$")

    def printed(self) -> str:
        """The text that is on the paper, without its white space."""
        a4 = {"paperWidth": 8.27, "marginLeft": 0.75, "marginRight": 0.75}
        pdf = self.browser.execute_cdp_cmd("Page.printToPDF", a4)["data"]
        text = subprocess.check_output(
            ["pdftotext", "-raw", "-", "-"], input=base64.b64decode(pdf)
        )
        return "".join(text.decode().split())

    def test_each_command_gives_a_page_that_fits_a_phone(self) -> None:
        for arguments in (JOURNAL, PAYROLL, SEND, LINT, DIFF):
            with self.subTest(arguments):
                self.open(arguments, PHONE)
                self.assertRegex(self.value_of("document.body.innerText"), "^Failed\n")
                width = self.value_of("document.documentElement.scrollWidth")
                self.assertLessEqual(width, PHONE)

    def test_the_keyboard_filters_and_folds(self) -> None:
        self.open(JOURNAL)
        everything = self.visible("summary")
        self.assertEqual(len(everything), 3)
        self.press(Keys.TAB)
        self.press(Keys.ARROW_RIGHT)  # error
        self.assertEqual(self.visible("summary"), everything)
        for code in ("BALANCED", "ENTITLEMENT", "REQUIRED"):
            self.press(Keys.ARROW_RIGHT)
            [shown] = self.visible("summary")
            self.assertIn(code, shown)
        self.press(Keys.ARROW_RIGHT)  # round to all
        self.assertEqual(self.visible("summary"), everything)

        self.press(Keys.TAB)
        self.press(Keys.ENTER)
        self.assertEqual(len(self.visible("article")), 2)
        self.press(Keys.SPACE)
        self.assertEqual(len(self.visible("article")), 3)

    def test_print_has_what_is_filtered_or_folded(self) -> None:
        self.open(JOURNAL)
        messages = self.visible("article > p:first-child")
        for key in (Keys.TAB, Keys.ARROW_LEFT, Keys.TAB, Keys.ENTER):
            self.press(key)
        self.assertEqual((len(messages), self.visible("article")), (3, []))
        paper = self.printed()
        for message in messages:
            self.assertIn("".join(message.split()), paper)

    def test_print_cuts_nothing_off(self) -> None:
        self.open_rows(f"{'w' * 87}END|x\n" * 3 + f"a|{'y' * 200}\n")
        [message] = self.visible("td:last-child")
        paper = self.printed()
        self.assertEqual(paper.count("END"), 3)
        self.assertIn("".join(message.split()), paper)

        self.open(SEND)
        cells = self.visible("td")
        self.assertIn("succeeded", cells)
        paper = self.printed()
        for cell in cells:
            self.assertIn("".join(cell.split()), paper)

    def test_each_character_is_under_its_tick(self) -> None:
        rows = ["NÚÑEZ 山田太郎 ｱｲ 😀 end|x", "a שלום 12 مرحبا b|x", "e\u0301\t\u202eabc|x"]
        for width in (1200, PHONE):
            self.open_rows("\n".join(rows), width)
            offsets = self.browser.execute_script(OFFSETS)
            shown = "".join(rows).translate(str.maketrans(" \t\u202e", "·\ufffd\ufffd"))
            self.assertEqual("".join(each[0] for each in offsets), shown)
            self.open(PAYROLL, width)
            offsets += self.browser.execute_script(OFFSETS)
            astray = [x for x in offsets if abs(x[1]) > 2 or not 10 < x[2] < 26]
            self.assertEqual(astray, [])

    def test_markup_in_data_stays_text(self) -> None:
        markup = "</span><img src=x onerror=alert(1)>&lt;<!--"
        (self.folder / "<hr>.psv").write_text(f"{markup}|{markup}\n" * 4)
        self.open("check numbers.toml <hr>.psv")
        self.assertEqual(self.value_of("document.querySelector('img, hr')"), None)
        self.assertIn(markup.replace(" ", "·"), self.visible(".text"))
        self.assertIn("<hr>.psv", self.visible("header")[0])
        for place in ("article > p", "td:last-child"):
            self.assertIn("</span><img src=x", self.visible(place)[0])

    def test_a_million_failing_rows_give_a_small_page(self) -> None:
        page = self.open_rows("a|x\n" * 1_000_000)
        self.assertLess(page.stat().st_size, 50_000)
        self.assertLess(self.value_of("document.querySelectorAll('*').length"), 1000)
        self.assertIn("1,000,000 errors", self.visible("header")[0])
        self.assertIn("And 999,950 more.", self.visible(".quiet"))


if __name__ == "__main__":
    unittest.main()
