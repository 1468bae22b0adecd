"""Each job of the studio, as a user does it."""

import random
import zipfile

from browser import luminance
from harness import ROOT, main, package
from sample import ENTITIES, SCRIPT, WIN, line_of, write_map
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from studio_client import tga
from studio_page import PAGE, StudioPage

SERVER = ROOT / "examples" / "server"
PLACED = (ENTITIES
          .replace('"worldspawn"',
                   '"worldspawn" "mapcoordsmins" "-1000 1000" "mapcoordsmaxs" "1000 -1000"')
          .replace('"track" "the Gate"', '"track" "the Gate" "origin" "-500 500 0"')
          .replace('"message" "the Gold"', '"message" "the Gold" "origin" "600 -200 0"')
          .replace('"scriptname" "flag"', '"scriptname" "flag" "origin" "0 -600 0"'))
PICTURE = tga([[(200, 0, 0)] * 2, [(0, 0, 200)] * 2])
MISSPELT = SCRIPT.replace("wm_endround", "wm_endrund")
# The flag's handler discards the one that waits to end the round.
LOSING = SCRIPT.replace("accum 0 random 1000", "trigger game_manager cheer")
MARKUP = "<img src=x onerror=alert(1)></script><b id=bold>"


class Town(StudioPage):
    def setUp(self):
        super().setUp()
        write_map(self)

    def open_town(self, script=SCRIPT, entities=PLACED):
        self.write("town_b2.pk3", package({"maps/town.script": script, "maps/town.ent": entities,
                                           "levelshots/town_cc.tga": PICTURE}))
        self.open("town_b2.pk3")

    def download_script(self, name="town.script"):
        self.press("Download")
        self.press(name, "//dialog")
        return self.downloaded(name).read_bytes()


class Opening(Town):
    def test_the_page_is_one_small_file(self):
        self.assertLess(PAGE.stat().st_size, 4_000_000)

    def test_a_package_has_the_problems_that_check_finds(self):
        self.open_town(MISSPELT)
        found = self.etscript("check", "town_b2.pk3", "--json", status=1).records("diagnostic")
        self.assertEqual(sorted(self.texts(".where small")), sorted(each["code"] for each in found))
        self.press(f"line {line_of('wm_endround')}")
        self.see(".cm-activeLine", "wm_endrund")

    def test_a_package_of_some_megabytes_is_read_whole(self):
        noise = random.Random(1).randbytes(2_000_000).hex()
        lines = "".join(f"// {noise[at:at + 200]}\n" for at in range(0, len(noise), 200))
        self.open_town(entities=lines + PLACED)
        self.tab("Play")
        self.see(".board", "Gate", "Gold")

    def test_a_script_is_dropped_and_then_its_map(self):
        self.drop("town.script")
        self.see(".title", "without a map")
        self.drop("town.ent")
        self.see(".title", "town.ent")

    def test_a_script_and_a_map_of_another_name_belong_together(self):
        self.write("town_b3.ent", ENTITIES)
        self.open("town.script", "town_b3.ent")
        self.see(".title", "town_b3.ent")

    def test_its_package_joins_an_edited_script_as_its_map(self):
        self.open("town.script")
        self.type_at_start("// mine", Keys.ENTER)
        self.write("town (1).pk3", package({"maps/town.script": SCRIPT, "maps/town.ent": PLACED}))
        self.drop("town (1).pk3")
        self.see(".title", "town.ent")
        self.see(".cm-line", "// mine")

    def test_a_script_that_is_dropped_again_keeps_its_map_and_asks_about_changes(self):
        self.open("town.script", "town.ent")
        self.type_at_start("// mine", Keys.ENTER)
        self.write("town.script", "// from Notepad\n" + SCRIPT)
        self.browser.execute_script("window.confirm = () => (window.asked = true)")
        self.drop("town.script")
        self.see(".cm-line", "from Notepad")
        self.see(".title", "town.ent")
        self.assertTrue(self.browser.execute_script("return window.asked"))

    def test_files_as_people_save_them(self):
        self.write("-my map.zip", package({"-my town.script": SCRIPT}))
        self.open("-my map.zip")
        self.write("short.cfg", "set g_userTimeLimit 3\n")
        self.drop("short.cfg")
        self.see(".page-notice", "short.cfg")
        self.write("a.events", "# T\xfcr\r\n0:10 gate death\r\n".encode("utf-16"))
        self.drop("a.events")
        self.see(".scoreboard", "over", "3:00")
        self.tab("Event log")
        self.see(".cm-line", "Tür")

    def test_a_servers_folder_is_dropped(self):
        self.drop(SERVER)
        self.see(".problems li", "cup.config", "script-hash")
        found = self.etscript("check", SERVER, "--json", status=1).records("diagnostic")
        self.assertEqual(sorted(self.texts(".where small")), sorted(each["code"] for each in found))
        Select(self.find(".title select")).select_by_visible_text("yard_b3")
        self.see(".title", "yard_b3.ent")

    def test_a_folder_is_chosen(self):
        self.write("mine/maps/town.script", SCRIPT)
        self.write("mine/maps/town.ent", ENTITIES)
        self.choose("Open a folder…", "mine")
        self.see(".title", "town.ent")

    def test_a_broken_package_is_named(self):
        self.write("broken.pk3", b"PK and no more")
        self.drop("broken.pk3")
        self.see("[role=alert]", "broken.pk3")

    def test_an_example_is_sound(self):
        self.start("Dual objective")
        self.assertEqual(self.wait_for_check(), "Nothing found")
        self.tab("Verify")
        self.start("Run the tests")
        self.see(".card.good", "0 failed")
        self.start("Verify")
        self.see(".verdict.good", "Verified")

    def test_a_table_is_filled_in_and_changed_later(self):
        self.start("From a table")
        self.fill("The map's name", "harbour")
        self.fill("Only after", "rdaio", 2)
        self.see(".decision", "rdaio", "radio")
        self.assertEqual(self.field("Only after", 2).get_attribute("aria-invalid"), "true")
        self.fill("Only after", "radio", 2)
        self.press("Write the script")
        self.assertEqual(self.wait_for_check(), "Nothing found")
        self.click(".cm-content")
        self.keys(Keys.END, holding=Keys.CONTROL)
        self.keys("// my own line")
        self.tab("Table")
        self.fill("Minutes", "7")
        self.tab("Play")
        self.see(".scoreboard", "of 7:00")
        self.press("Download")
        self.press("All files")
        zipfile.ZipFile(self.downloaded("harbour.zip")).extractall(self.folder / "out")
        script = (self.folder / "out/harbour/harbour.script").read_text()
        self.assert_names(script, "wm_set_round_timelimit 7", "// my own line")
        self.etscript("test", "out")

    def test_the_form_keeps_a_tables_comments(self):
        self.write("dock.ini", "; mine\n[round]\nminutes = 9 ; short\n\n; the one\n[gate]\n"
                   "verb = destroy\nteam = both\n")
        self.open("dock.ini")
        self.tab("Table")
        self.fill("Minutes", "8")
        self.assertIn(b"; mine\n[round]\nminutes = 8 ; short\n\n; the one\n[gate]\n",
                      self.download_script("dock.ini"))


class Editing(Town):
    def test_a_fix_changes_nothing_else_in_the_file(self):
        def saved(text):
            return ("// Tr\xe4ger\n" + text).replace("\n", "\r\n").encode("latin-1")

        self.open_town(saved(MISSPELT))
        self.see(".cm-line", "Träger")
        self.see(".cm-lintRange-error", "wm_endrund")
        self.click(".problems li.error .row button")
        self.until(lambda: not self.texts(".problems li.error"))
        self.assertEqual(self.download_script(), saved(SCRIPT))

    def test_completion_and_help(self):
        self.open_town()
        self.type_at_start(*[Keys.DOWN] * 3, Keys.END, Keys.ENTER, "wm_setw")
        self.see(".cm-tooltip-autocomplete li", "wm_setwinner")
        self.click(".cm-tooltip-autocomplete li")
        self.see(".cm-activeLine", "wm_setwinner")
        self.keys(Keys.END, Keys.ENTER, "wait ")
        self.see(".cm-lsp-signature-tooltip", "wait")

    def test_a_part_is_added(self):
        self.open("town.script", "town.ent")
        self.press("Add a part")
        Select(self.field("Part")).select_by_value("gate")
        self.fill("Its name in the script", "side_wall\n")
        self.see("dialog", "side_wall_prefab.map")
        self.keys(Keys.ESCAPE)
        self.tab("Play")
        self.see(".markers b", "Side wall")

    def test_work_survives_a_reload_and_other_work(self):
        self.open_town()
        self.type_at_start("// kept", Keys.ENTER)
        self.tab("Play")
        self.play("Gate", "Allies destroy")
        self.see(".saving", "Kept")
        self.browser.refresh()
        self.see(".markers li", "Gate", "destroyed")
        self.press("Open")
        self.start("Escort")
        self.see(".title", "escort")
        self.press("Open")
        self.start("town_b2.pk3")
        self.tab("Script")
        self.see(".cm-line", "// kept")

    def test_looking_in_one_tab_does_not_hide_the_work_of_another(self):
        self.open_town()
        self.see(".saving", "Kept")
        first = self.browser.current_window_handle
        self.browser.switch_to.new_window()
        self.browser.get(PAGE.as_uri())
        self.type_at_start("// second", Keys.ENTER)
        self.see(".saving", "Kept")
        self.browser.close()
        self.browser.switch_to.window(first)
        self.tab("Play")
        self.see(".saving", "Kept")
        self.browser.refresh()
        self.see(".cm-line", "// second")

    def test_closing_asks_if_the_browser_cannot_keep_the_work(self):
        asks = "return !dispatchEvent(new Event('beforeunload', { cancelable: true }))"
        self.open_town()
        self.type_at_start("// a")
        self.until(lambda: not self.browser.execute_script(asks))
        self.browser.execute_script("IDBObjectStore.prototype.put = () => { throw Error('full') }")
        self.keys("b")
        self.see(".saving.error")
        self.assertTrue(self.browser.execute_script(asks))
        self.download_script()
        self.assertFalse(self.browser.execute_script(asks))

    def test_text_stays_text(self):
        script = (SCRIPT.replace("^1The gate ^7has fallen!", MARKUP)
                  .replace("bitset 2", f'bitset 2 // {MARKUP}\nsetstate "{MARKUP}" default'))
        self.open_town(script, PLACED.replace("the Gate", f"Gate{MARKUP}")
                       .replace('"model" "*1"', f'"model" "*1" "target" "```{MARKUP}"'))
        self.see(".problems", MARKUP)
        name = self.browser.find_element(By.XPATH, '//*[@class="cm-line"]/span[.="gate"]')
        self.until(lambda: ActionChains(self.browser).move_to_element_with_offset(name, 3, 0)
                   .move_by_offset(1, 1).pause(0.5).perform() or self.texts(".cm-tooltip-hover"))
        self.see(".cm-tooltip-hover", MARKUP)
        self.tab("Play")
        self.play("Gate", "Allies destroy")
        self.see(".tale", MARKUP)
        self.click(".chosen .chip")
        self.see("dialog h2", MARKUP)
        self.assertEqual(self.texts("body img:not(.cm-widgetBuffer), #bold"), [])


class Playing(Town):
    def setUp(self):
        super().setUp()
        self.open_town()
        self.tab("Play")
        self.see(".board .pin")

    def win(self):
        self.play("Gate", "Allies destroy")
        self.play("Gold", "Allies steal")
        self.play("Gold", "Allies secure")

    def test_things_stand_on_the_picture_where_the_map_has_them(self):
        board, pin = self.find(".board").rect, self.find('.pin[aria-label^="Gate"]').rect
        for side, size in (("x", "width"), ("y", "height")):
            self.assertAlmostEqual((pin[side] + pin[size] / 2 - board[side]) / board[size], 0.25, 2)
        corner = "return [...arguments[0].getContext('2d').getImageData(0, 0, 1, 1).data]"
        self.assertEqual(self.browser.execute_script(corner, self.find("canvas")), [200, 0, 0, 255])

    def test_a_round_is_won_undone_and_saved_as_a_test(self):
        self.click('.pin[aria-label^="Gold"]')
        self.see(".refusals", "steal", "hidden")
        self.win()
        self.see(".scoreboard", "over", "Allies win")
        self.press("Undo")
        self.see(".scoreboard", "Axis win")
        self.press("Redo")
        self.tab("Event log")
        self.press("Save as a test")
        test = self.downloaded("town_round1.events").rename(self.folder / "a.events")
        self.assertIn("winner allies", test.read_text())
        self.etscript("test", test)

    def test_the_slider_goes_back_in_time(self):
        self.win()
        self.find("input[type=range]").send_keys(Keys.HOME, *[Keys.RIGHT] * 2)
        self.see(".clock", "0:02")
        self.see(".markers li", "Gate", "standing")

    def test_the_log_is_edited(self):
        self.tab("Event log")
        self.type_at_start("0:01 allies destroy")
        self.see("[role=alert]", "1")
        self.keys(" gate")
        self.until(lambda: self.find('.pin[aria-label="Gate: destroyed"]'))

    def test_why_leads_to_a_line_or_to_further_plays(self):
        self.click('.pin[aria-label^="Gold"]')
        self.click(".chosen .chip")
        self.see(".causes", "setstate gold invisible")
        self.click(".causes li:last-child a")
        self.see(".cm-activeLine", "setstate gold invisible")
        self.tab("Play")
        self.click('.pin[aria-label^="Gate"]')
        self.click(".chosen .chip")
        self.press("Play that")
        self.until(lambda: self.find('.pin[aria-label="Gate: destroyed"]'))
        self.tab("Values")
        self.click('.values [title^="gate accum 0 bit 2"]')
        self.see(".causes", "bitset 2")

    def test_a_dropped_log_is_played_and_has_a_timeline(self):
        self.write("a.events", "script elsewhere.script\n" + WIN)
        self.drop("a.events")
        self.see(".scoreboard", "over", "Allies win")
        self.press("Timeline")
        self.until(lambda: "Allies win" in self.browser.execute_script(
            "return document.querySelector('.report')?.shadowRoot.lastChild.textContent ?? ''"))

    def test_by_keyboard_alone(self):
        for _ in range(60):
            self.keys(Keys.TAB)
            if self.browser.switch_to.active_element.accessible_name.startswith("Gate"):
                break
        self.keys(Keys.ENTER)
        while self.browser.switch_to.active_element.text != "Allies destroy":
            self.assertTrue(self.texts(".chosen :focus"))
            self.keys(Keys.TAB)
        self.keys(Keys.ENTER)
        self.see(".chosen", "destroyed")
        self.keys("z", holding=Keys.CONTROL)
        self.see(".chosen", "standing")

    def test_every_tab_fits_a_phone_in_the_dark(self):
        self.emulate(390, "dark")
        self.win()
        for name in ("Script", "Verify", "Compare", "Simulate", "Server log", "Play"):
            self.tab(name)
            self.assertLessEqual(self.find("html").get_property("scrollWidth"), 390, name)
        self.assertLess(luminance(self.find("body").value_of_css_property("background-color")), 0.1)
        self.browser.execute_script("scrollTo(0, 700)")
        top = "return arguments[0].getBoundingClientRect().top"
        self.assertEqual(self.browser.execute_script(top, self.find(".scoreboard")), 0)


class Engines(Town):
    def test_a_finding_plays_out_on_the_map(self):
        self.open_town(LOSING)
        self.tab("Verify")
        self.start("Verify")
        self.see(".verdict.bad")
        found = self.etscript("verify", "town_b2.pk3", "--json", status=1).records("finding")
        self.assertEqual(self.texts(".job .card.bad:not(.verdict) h2"),
                         [each["title"] for each in found])
        self.press("Watch it")
        self.see(".tale .now", "discarded")
        self.press("Undo")
        self.until(lambda: not self.texts(".banner"))

    def test_a_verdict_is_taken_down_when_the_script_changes(self):
        self.start("Escort")
        self.tab("Verify")
        self.start("Verify")
        self.see(".verdict.good")
        self.tab("Script")
        self.type_at_start("x")
        self.tab("Verify")
        self.assertEqual(self.texts(".verdict"), [])

    def test_a_long_job_shows_progress_and_is_cancelled(self):
        self.start("King of the hill")
        self.tab("Simulate")
        self.fill("Rounds", "1000000")
        self.start("Simulate")
        self.see(".working", "of 1000000")
        self.press("Cancel")
        self.fill("Rounds", "20")
        self.start("Simulate")
        self.until(lambda: self.find(".report"))

    def test_two_versions_are_compared(self):
        self.open_town()
        self.type_at_start("// only a comment", Keys.ENTER)
        self.tab("Compare")
        self.start("Compare")
        self.see(".verdict.good")
        self.write("old.script", SCRIPT.replace("timelimit 10", "timelimit 12"))
        self.drop("old.script")
        self.see(".verdict.bad")
        self.see(".job", "12", "10")

    def test_a_server_log_gives_the_match(self):
        self.drop(SERVER / "legacy" / "games.log")
        self.see(".job", "depot", "4:30")
        self.drop(SERVER)
        self.see(".verdict", "Team B")
        self.press("Watch")
        self.see(".scoreboard", "4:30", "Allies win")


if __name__ == "__main__":
    main()
