"""Uses reports as a reader would. With SCREENSHOTS=FOLDER, each test leaves a picture there."""

import os
import re
import shutil
import subprocess

from harness import ROOT, CliTest, main
from sample import SCRIPT, WIN, line_of, write_map
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

LOST = WIN + "+1s game_manager trigger cheer\n"
DUAL = ROOT / "maps" / "dual_objective"


def luminance(colour):
    """Of "rgb(r, g, b)", as the accessibility guidelines reckon it."""
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


class Page(CliTest):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update"):
            options.add_argument("--" + flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        super().setUp()
        write_map(self)

    def tearDown(self):
        if "SCREENSHOTS" in os.environ:
            self.browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{self._testMethodName}.png")
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, *arguments, stdin="", status=0, scheme="light", width=1440):
        self.etscript(*arguments, "--report", "r.html", stdin=stdin, status=status)
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})
        self.browser.get((self.folder / "r.html").as_uri())

    def play(self, log, script="town.script", **options):
        self.open("run", script, "-", stdin=log, **options)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """Read in one go, since the page may be drawn again at any time."""
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def press(self, label):
        path = f'//*[self::button or self::label][starts-with(., "{label}")]'
        self.browser.find_element(By.XPATH, path).click()

    def current_line(self):
        """The marked line of the source, which must be in sight."""
        row, panel = self.find(".row.current").rect, self.find(".source .text").rect
        self.assertTrue(panel["y"] <= row["y"] < panel["y"] + panel["height"])
        return int(self.texts(".row.current .number")[0])

    def test_a_lost_ending_is_explained_and_the_timeline_opens_at_it(self):
        self.play(LOST)
        self.assertIn("wm_endround never runs", self.find(".trouble h3").text)
        self.assertEqual(self.texts(".excerpt.stopped code"), ["wait 1500"])
        self.assertEqual(self.texts(".excerpt.culprit code"), ["wait 100"])
        self.assertEqual(self.texts(".excerpt.lost code"), ["wm_endround"])
        self.assertIn("1:01", self.texts(".tick"))
        self.assertGreater(self.find(".bar.cut").rect["width"], 100)
        self.assertLess(self.find(".cross.grave").rect["y"], 900)
        self.assertEqual(self.current_line(), line_of("wait 1500"))

    def test_a_finding_of_verify_opens_where_it_goes_wrong(self):
        self.write("town.script", SCRIPT.replace("wm_setwinner 1", "wait 3000\nwm_setwinner 1"))
        self.open("verify", "town.script", status=1)
        self.assertEqual(self.texts("h2"), ["A wrong winner"])
        self.assertIn("Time is up while", self.find(".detail").text)
        self.assertIn("10:00", self.texts(".tick"))
        self.assertEqual(self.current_line(), line_of("wm_setwinner 1"))
        self.press("Summary")
        self.assertIn("Violated", self.find("h2").text)

    def test_a_sound_round_shows_no_trouble_and_marks_what_never_ran(self):
        self.play(WIN)
        self.assertEqual(self.texts("h2"), ["Allies win at 1:01.550."])
        self.assertEqual(self.texts(".trouble, .cross"), [])
        self.assertIn("accum 0 inc 1", [text.strip() for text in self.texts(".row.missed code")])
        self.assertIn("wm_endround", [text.strip() for text in self.texts(".row.ran code")])

    def test_a_fatal_error_shows_its_chain(self):
        self.write("a.script", "a { death {\ntrigger a go\n} trigger go {\naccum 0 random 0\n} }")
        self.play("5s a death", "a.script", status=1)
        self.assertEqual(self.texts(".trouble .excerpt code"), ["trigger a go", "accum 0 random 0"])
        self.assertEqual(self.current_line(), 4)

    def test_a_script_that_does_not_load(self):
        self.write("a.script", "a\n{\nspawn\n{\nwiat 5\n}\n}\n")
        self.play("", "a.script", status=1)
        self.assertIn("wiat", self.find(".trouble").text)
        self.press("Trigger graph")
        self.assertIn("No handler here triggers another", self.find(".graph").text)

    def test_the_keyboard_alone_walks_the_timeline_to_the_source(self):
        self.play(WIN)
        for _ in range(20):
            if self.browser.switch_to.active_element == self.find(".lanes"):
                break
            self.browser.switch_to.active_element.send_keys(Keys.TAB)
        lanes = self.browser.switch_to.active_element
        lanes.send_keys(Keys.DOWN, Keys.DOWN, Keys.RIGHT)
        self.assertIn("0:40 allies steal gold", self.find(".detail").text)
        whole = self.texts(".tick")
        lanes.send_keys("+++")
        self.assertNotIn("0:00", self.texts(".tick"))
        lanes.send_keys("0", Keys.UP, Keys.END, Keys.ENTER)
        self.assertEqual(self.texts(".tick"), whole)
        self.assertEqual(self.current_line(), line_of("wm_setwinner 1"))
        self.assertEqual(self.browser.switch_to.active_element, self.find(".source .text"))

    def test_the_mouse_selects_and_links_lead_to_lines(self):
        self.play(WIN)
        wait = self.browser.find_elements(By.CSS_SELECTOR, '[data-row="game_manager"] .bar')[-1]
        webdriver.ActionChains(self.browser).click(wait).perform()
        self.assertEqual(self.current_line(), line_of("wait 1500"))
        self.browser.find_element(By.LINK_TEXT, f"line {line_of('wm_endround')}").click()
        self.assertEqual(self.current_line(), line_of("wm_endround"))

    def test_a_weighted_sum_and_its_team_bits_can_be_watched(self):
        self.open("run", DUAL.with_suffix(".events"))
        score = '[data-row="game_manager accum 4"]'
        self.assertEqual(self.texts(score + " .label"), ["4", "5", "-3", "0"])
        self.assertIn("the score", self.texts(score + " .note")[0])
        self.assertEqual(self.texts('[data-row="bit 3"] .label'),
                         ["axis_gain_flag", "allies_gain_flag"])
        shown = len(self.texts("[data-row]"))
        self.press("Minor entities")
        self.assertGreater(len(self.texts("[data-row]")), shown)

    def test_each_case_has_its_own_coverage(self):
        self.play('case "quiet"\n5s cart trigger push\ncase "won"\n' + WIN)
        self.assertIn("wm_endround", "".join(self.texts(".row.missed code")))
        self.press("won")
        self.assertNotIn("wm_endround", "".join(self.texts(".row.missed code")))

    def test_the_graph_can_be_cut_down_to_the_ending(self):
        self.open("run", DUAL.with_suffix(".events"))
        self.press("Trigger graph")
        Select(self.find("select")).select_by_visible_text("game_manager")
        self.find(".box.ends").send_keys("")
        self.assertIn("_win", self.texts(".row.current code")[0])
        self.play(WIN)
        self.press("Trigger graph")
        self.assertIn("gatedeath", self.texts(".box"))
        self.press("Only what leads")
        self.assertNotIn("gatedeath", self.texts(".box"))

    def test_graphviz_reads_the_graph_and_names_stay_text(self):
        self.write("a.script", b'"\\N<b>&amp;\xe9" { spawn {\nwm_endround\n} }\n')
        dot = self.etscript("graph", "a.script").out.encode()
        picture = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, check=True)
        self.assertIn(r"\N&lt;b&gt;&amp;amp;é spawn", picture.stdout.decode())

    def test_markup_in_a_script_stays_text(self):
        markup = "</script><img><!--<script>"
        self.write("a.script", f'{markup} {{ spawn {{\nwm_announce "{markup}"\nwm_endround\n}} }}')
        self.play(f'case "{markup}"\n', "a.script")
        self.assertIn(f'"{markup}"', self.texts(".story span"))
        self.assertIn(markup, self.texts("nav button"))
        self.press("Trigger graph")
        self.assertEqual(self.texts(".box .note"), [markup])
        self.assertEqual(self.texts("img"), [])

    def test_a_long_round_draws_no_more_than_fits(self):
        self.play("".join(f"+{n % 7 + 1}00ms cart trigger push\n" for n in range(1400)))
        self.assertLess(len(self.texts(".lanes *")), 1000)

    def test_text_stands_out_in_light_and_dark(self):
        def ground_and_inks():
            inks = [self.find(each).value_of_css_property("color") for each in
                    ("h2", "small", "a", ".comment, .string", ".excerpt.lost code")]
            ground = luminance(self.find("body").value_of_css_property("background-color"))
            for ink in map(luminance, inks):
                self.assertGreater((max(ink, ground) + 0.05) / (min(ink, ground) + 0.05), 4.5)
            return ground

        self.play(LOST, scheme="dark")
        self.assertLess(ground_and_inks(), 0.1)
        self.press("Light or dark")
        self.assertGreater(ground_and_inks(), 0.8)

    def test_a_narrow_window_does_not_scroll_sideways(self):
        self.play(LOST, width=420)
        self.assertLessEqual(self.find("html").get_property("scrollWidth"), 420)

    def test_a_simulation_has_its_charts(self):
        self.open("simulate", DUAL.with_suffix(".script"), "--rounds", 200,
                  "--sweep", "bots=2:6,6:2")
        self.assertEqual(len(self.texts(".plot")), 3)
        self.assertIn("2 Axis bots", self.find("main").text)
        Select(self.find("select")).select_by_index(1)
        self.assertIn("6 Axis bots", self.find("main").text)


if __name__ == "__main__":
    main()
