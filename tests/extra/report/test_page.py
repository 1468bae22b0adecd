"""Uses reports as a reader would. With SCREENSHOTS=FOLDER, each test leaves a picture there."""

import random
import re
import subprocess

from browser import BrowserTest, luminance
from harness import ROOT, main
from sample import SCRIPT, WIN, line_of, write_map
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

LOST = WIN + "+1s game_manager trigger cheer\n"
BUSY = """
    game_manager { spawn {
        wm_set_round_timelimit 5
    } }
    lamp { spawn {
        trigger self blink
    } trigger blink {
        accum 0 inc 1
        wait 50
        trigger self blink
    } }
    cart { trigger push {
        accum 1 bitset 2
        accum 1 bitset 6
        globalaccum 2 random 100
        wait 1500
        accum 1 bitreset 2
    } }
    crate { spawn {
        accum 0 set 7
        wait 20000
        remove
    } }
    """
DUAL = ROOT / "maps" / "dual_objective"


class Page(BrowserTest):
    def setUp(self):
        super().setUp()
        write_map(self)

    def open(self, *arguments, stdin="", status=0, scheme="light", width=1440):
        self.etscript(*arguments, "--report", "r.html", stdin=stdin, status=status)
        self.emulate(width, scheme)
        self.browser.get((self.folder / "r.html").as_uri())
        self.wait_for_drawing()

    def wait_for_drawing(self):
        self.browser.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def play(self, log, script="town.script", **options):
        self.open("run", script, "-", stdin=log, **options)

    def press(self, label):
        path = f'//*[self::button or self::label][starts-with(., "{label}")]'
        self.browser.find_element(By.XPATH, path).click()

    def current_line(self):
        """The marked line of the source, which must be in sight."""
        row, panel = self.find(".row.current").rect, self.find(".source .text").rect
        self.assertTrue(panel["y"] <= row["y"] < panel["y"] + panel["height"])
        return int(self.texts(".row.current .number")[0])

    def choose_time(self, text):
        if not self.find(".values").get_property("open"):
            self.find(".values summary").click()
        self.find(".values input").send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

    def values(self):
        script = """return [...document.querySelectorAll(".values dt")].map(
            (name) => [name.firstChild.data, name.nextSibling.textContent])"""
        return dict(self.browser.execute_script(script))

    def is_in_sight(self, selector):
        """Whether it is between the timeline's head and the bottom of the view."""
        box, head, stage = (self.find(each).rect for each in (selector, ".head", ".stage"))
        return (stage["y"] <= head["y"] <= box["y"] - head["height"]
                and box["y"] + box["height"] <= stage["y"] + stage["height"])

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
        stage = self.find(".stage")
        self.assertEqual(stage.get_property("scrollWidth"), stage.get_property("clientWidth"))

    def test_a_simulation_has_its_charts(self):
        self.open("simulate", DUAL.with_suffix(".script"), "--rounds", 200,
                  "--sweep", "bots=2:6,6:2")
        self.assertEqual(len(self.texts(".plot")), 3)
        self.assertIn("2 Axis bots", self.find(".stage").text)
        Select(self.find("select")).select_by_index(1)
        self.assertIn("6 Axis bots", self.find(".stage").text)
        self.assertEqual(self.texts(".trend"), [])

    def test_a_sweep_of_numbers_is_drawn_to_scale(self):
        self.open("simulate", "town.script", "--rounds", 20, "--sweep", "timelimit=10,1,4")
        dots = self.browser.find_elements(By.CSS_SELECTOR, ".plot .axis circle")
        first, second, third = (float(dot.get_attribute("cx")) for dot in dots)
        self.assertGreater(second, first)
        self.assertAlmostEqual(third - second, 2 * (second - first))
        self.assertEqual(self.texts("option"), ["timelimit 1", "timelimit 4", "timelimit 10"])
        self.assertTrue(self.texts(".trend"))
        self.open("simulate", "town.script", "--rounds", 20, "--sweep", "timelimit=0,1,4")
        self.assertEqual(self.texts(".trend"), [], "0 is the script's own limit")

    def test_the_values_at_any_time_are_those_of_run(self):
        self.write("a.script", BUSY)
        dice = random.Random(1)
        log = "".join(f"+{dice.randrange(1, 9)}s cart trigger push\n" for _ in range(50))
        self.play(log, "a.script")
        seen = set()
        for ms in [0, 30000, *dice.sample(range(0, 300000, 50), 40)]:
            self.choose_time(f"{ms // 60000}:{ms % 60000 / 1000}")
            result = self.etscript("run", "a.script", "-", f"--until={ms}", "--json",
                                   stdin=log).record("result")
            true = {f"{a['entity']} accum {a['index']}": a["value"] for a in result["accums"]}
            true["globalaccum 2"] = result["globalaccums"][2]
            shown = self.values()
            del shown["Set to win"]
            self.assertLessEqual(true.keys(), shown.keys())
            for name, text in shown.items():
                if text == "removed":
                    self.assertNotIn(name, true)
                else:
                    low, *_, high = text.split(" to ") * 2
                    self.assertTrue(int(low) <= true.get(name, 0) <= int(high), (ms, name, text))
                seen.add((name, re.sub(r"-?\d+", "N", text)))
        self.assertLessEqual({("crate accum 0", "removed"), ("lamp accum 0", "N to N")}, seen)
        self.assertNotIn(("cart accum 1", "N to N"), seen)

    def test_a_draw_at_the_limit_is_shown_as_one(self):
        self.open("run", DUAL.with_suffix(".script"))
        self.assertEqual(self.texts('[data-row="Set to win"] .label'), ["Draw"])

    def test_a_click_on_a_wait_selects_it_among_many_starts(self):
        self.write("a.script", "a { trigger slow {\nwait 20000\n} trigger quick {\n} }")
        self.play("1s a trigger slow\n" + "+100ms a trigger quick\n" * 190, "a.script")
        for offset in range(-300, 300, 60):
            for down, words in ((0, "waits at line 2"), (-15, "starts")):
                webdriver.ActionChains(self.browser, duration=0).move_to_element_with_offset(
                    self.find(".bar.wait"), offset, down).click().perform()
                self.assertIn(words, self.find(".detail").text)

    def test_up_and_down_keep_the_time(self):
        self.play(WIN)
        self.choose_time("0:35")
        self.find(".lanes").send_keys(Keys.DOWN * 20)
        self.assertIn("0:35 Bit 2 of gate accum 0: removed", self.find(".detail").text)
        self.find(".lanes").send_keys(Keys.UP * 20)
        self.assertIn("0:35 Set to win: Axis", self.find(".detail").text)
        self.assertEqual(self.texts(".values summary"), ["All values at 0:35"])

    def test_each_line_of_the_story_selects_itself_and_scrolls_there(self):
        self.play(WIN + "+1s expect running\n", width=600)
        for line in self.browser.find_elements(By.CSS_SELECTOR, ".story li"):
            self.browser.execute_script("arguments[0].scrollIntoView()", line)
            self.wait_for_drawing()
            words = line.find_element(By.TAG_NAME, "span").text
            line.find_element(By.TAG_NAME, "button").click()
            self.assertIn(words, self.find(".detail").text)
            self.assertTrue(self.is_in_sight(".ring" if self.texts(".ring") else ".name"), words)

    def test_escape_leads_back_from_the_source(self):
        for width in (1440, 390):
            self.play(LOST, width=width)
            self.find(".lanes").send_keys(Keys.ENTER)
            self.assertEqual(self.current_line(), line_of("wait 1500"))
            self.browser.switch_to.active_element.send_keys(Keys.ESCAPE)
            self.assertEqual(self.browser.switch_to.active_element, self.find(".lanes"))
            self.assertEqual(self.find(".source").is_displayed(), width == 1440)

    def test_a_findings_log_is_at_the_top_and_can_be_copied(self):
        self.open("verify", "town.script", "--set=g_userTimeLimit=2", "-", status=1,
                  stdin="never gold is secured")
        self.assertLess(self.find(".log").rect["y"], 450)
        self.browser.execute_script(
            "navigator.clipboard.writeText = async (text) => { window.copied = text; }")
        self.press("Copy the log")
        copied = self.browser.execute_script("return window.copied")
        self.assertEqual([copied], self.texts(".log pre"))
        self.assertIn("set g_userTimeLimit 2\n", copied)

    def test_a_tab_is_found_as_it_was_left(self):
        self.play(LOST)
        self.find(".lanes").send_keys(Keys.HOME, Keys.DOWN * 20, Keys.END)

        def state():
            return (self.find(".detail").text, self.texts(".tick"), self.current_line(),
                    self.find(".stage").get_property("scrollTop"))

        before = state()
        self.press("Trigger graph")
        self.press("The round")
        self.assertEqual(state(), before)

    def test_on_a_phone_text_keeps_its_size_and_its_distance(self):
        boxes = """return [...document.querySelectorAll(".plot text, .lanes text")].map(
            (e) => [e.textContent, e.getBoundingClientRect().toJSON()])"""
        for command in (["simulate", DUAL.with_suffix(".script"), "--rounds=50",
                         "--sweep=timelimit=5,6,30"], ["run", DUAL.with_suffix(".events")]):
            self.open(*command, width=390)
            texts = self.browser.execute_script(boxes)
            self.assertGreater(len(texts), 10)
            for index, (text, box) in enumerate(texts):
                self.assertGreaterEqual(box["height"], 11, text)
                self.assertTrue(0 <= box["left"] < box["right"] <= 390, text)
                for other, near in texts[:index]:
                    apart = max(box["left"] - near["right"], near["left"] - box["right"])
                    self.assertTrue(abs(box["y"] - near["y"]) > 9 or apart >= 6, (text, other))
        self.play(LOST, width=390)
        detail = self.find(".detail")
        self.assertEqual(detail.get_property("scrollHeight"), detail.get_property("clientHeight"))


if __name__ == "__main__":
    main()
