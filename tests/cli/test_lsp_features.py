"""What a mapper gets from the language server."""

import textwrap

from harness import ROOT, main, package
from lsp_client import EditorTest, Refused

MAP = """
    { classname worldspawn }
    { classname script_multiplayer scriptname game_manager }
    { classname script_mover scriptname gate targetname yard_gate model *1 }
    { classname path_corner_2 targetname gate_top }
    { classname info_train_spline_main targetname road_1 }
    { classname team_WOLF_objective description "The Yard" spawnflags 1 }
    { classname target_script_trigger scriptname gate target shut }
    { classname team_WOLF_checkpoint scriptname flag }
"""
SCRIPT = textwrap.dedent("""\
    game_manager
    {
        spawn
        {
            wait 200
            wm_setwinner 0
            trigger gate open
            accum 1 trigger_if_equal 0 GATE "open"
            accum 01 set 1
            LINE
        }
    }

    gate
    {
        // Lets the tank in.
        trigger open
        {
            accum 1 set 1
            print "it is open"
        }

        trigger shut
        {
            trigger self open
        }
    }

    flag
    {
        trigger open
        {
        }

        trigger axis_capture
        {
        }
    }
    """)


class YardTest(EditorTest):
    def open_with(self, line, **how):
        self.open(SCRIPT.replace("LINE", line), **how)

    def lines(self, locations):
        return [location["range"]["start"]["line"] + 1 for location in locations]

    def underlined(self):
        """The words under each error and warning."""
        found = self.diagnostics()
        return [self.text_in(each["range"]) for each in found if each["severity"] < 3]


class Diagnostics(YardTest):
    def test_they_are_those_of_check(self):
        self.write("yard.ent", MAP)
        self.open_with("alertentity yard_gat\nwm_endrond\ntrigger gate opne")
        self.write("yard.script", self.text)
        checked = self.etscript("check", "yard.script", "--json", status=1).records("diagnostic")
        self.assertGreaterEqual(len(checked), 2)
        self.assertCountEqual(
            [(each["line"], each["column"], each["code"], each["message"]) for each in checked],
            [(each["range"]["start"]["line"] + 1, each["range"]["start"]["character"] + 1,
              each["code"], each["message"].split("\n")[0]) for each in self.diagnostics()],
        )

    def test_they_follow_the_typing_and_go_when_the_file_is_closed(self):
        self.open_with("wm_endroun")
        self.assertEqual(self.underlined(), ["wm_endroun"])
        end = self.text.index("wm_endroun") + len("wm_endroun")
        self.replace(end, end, "d")
        self.assertEqual(self.underlined(), [])
        self.replace(end, end, "x")
        self.assertEqual(self.diagnostics()[0]["severity"], 1)
        self.notify("textDocument/didClose", textDocument={"uri": self.uri})
        self.assertEqual(self.diagnostics(), [])

    def test_columns_are_right_after_any_letters(self):
        for line_end in "\n", "\r\n":
            lines = 'wm_announce "Die Brücke"\n/* ü 桥 😀 */ trigger gate opne'
            self.open_with(lines, line_end=line_end)
            self.assertEqual(self.underlined(), ["opne"])

    def test_the_map_is_found_and_followed_as_it_changes(self):
        name = "Мои карты 100%/yard"
        self.open_with("alertentity yard_door", name=name + ".script")
        self.assertEqual(self.underlined(), [])
        for text, expected in (MAP, ["yard_door"]), (MAP.replace("yard_gate", "yard_door"), []):
            self.write(name + ".ent", text)
            self.notify("workspace/didChangeWatchedFiles", changes=[])
            self.assertEqual(self.underlined(), expected)

    def test_the_maps_other_files_count_and_are_followed(self):
        self.write("sound/scripts/yard.sounds", "yard_go\n{\nsound sound/go.wav\n}\n")
        self.open_with("wm_teamvoiceannounce 0 yard_og", name="maps/yard.script")
        self.assertEqual(self.underlined(), ["yard_og"])
        self.write("sound/scripts/yard.sounds", "yard_og\n{\nsound sound/go.wav\n")
        self.notify("workspace/didChangeWatchedFiles", changes=[])
        (fault,) = [each for each in self.diagnostics() if each["severity"] < 3]
        self.assertEqual(fault["code"], "sounds-fault")
        self.assertIn("yard.sounds:1: ", fault["message"])

    def test_the_map_may_be_a_package(self):
        bsp = (ROOT / "tests/fuzz/seeds/bsp/yard.bsp").read_bytes()
        self.write("yard.pk3", package({"maps/yard.bsp": bsp}))
        self.open_with("alertentity nothing_at_all")
        self.assertIn("nothing_at_all", self.underlined())

    def test_a_broken_map_is_named_and_the_script_still_checked(self):
        self.write("yard.ent", "{ classname worldspawn }\noops")
        self.open_with("wm_endrond")
        self.assertIn("yard.ent:2", self.diagnostics()[0]["message"])
        self.assertIn("wm_endrond", self.underlined())

    def test_a_fault_of_the_map_leads_to_its_entity(self):
        path = self.write("my maps/yard.ent", MAP + "    { classname script_mover model *2 }\n")
        self.open_with("", name="my maps/yard.script")
        fault = self.diagnostics()[0]
        self.assertIn("yard.ent:9: ", fault["message"])
        place = fault["relatedInformation"][0]["location"]
        self.assertEqual((place["uri"], self.lines([place])), (path.as_uri(), [9]))

    def test_options_choose_the_game_and_the_map(self):
        self.write("other.ent", MAP)
        self.start("--dialect", "et260", "--map", "other.ent")
        self.open_with("alertentity yard_door", name="untitled:Untitled-1")
        self.assertEqual(self.underlined(), ["yard_door"])
        self.open_with("delete { targetname yard_gate }")
        self.assertEqual(self.underlined(), ["delete"])

    def test_a_mods_actions_are_known_and_offered(self):
        self.start("--actions", "etjump")
        self.open_with("damageplayer 5\n‸")
        self.assertEqual(self.underlined(), [])
        self.assertIn("killplayer", [item["label"] for item in self.ask("completion")])
        self.assertIn("nowhere", self.etscript("lsp", "--actions", "nowhere", status=2).err)

    def test_past_the_limits_it_says_so(self):
        self.open("//" + "x" * 8 * 1024 * 1024)
        self.assert_pinned(self.diagnostics()[0]["message"], "8 MB")
        self.assertIsNone(self.ask("documentSymbol"))


class QuickFixes(YardTest):
    def actions(self, **context):
        span = {"start": self.cursor, "end": self.cursor}
        return self.ask("codeAction", range=span, context=context)

    def edits(self, action):
        return action["edit"]["changes"][self.uri]

    def writing(self, *texts):
        """The actions whose edits write these texts, one each, apart from blanks."""
        return [
            action
            for action in self.actions()
            if [" ".join(edit["newText"].split()) for edit in self.edits(action)] == [*texts]
        ]

    def choose(self, *texts):
        (action,) = self.writing(*texts)
        self.assert_pinned(action["title"])
        self.apply(self.edits(action))

    def test_a_misspelt_trigger_is_mended(self):
        self.open_with("‸/* é😀 */ trigger gate opne")
        self.assertTrue(self.writing("open")[0]["isPreferred"])
        self.assertEqual(self.actions(only=["refactor"]), [])
        self.choose("open")
        self.assertEqual(self.text, SCRIPT.replace("LINE", "/* é😀 */ trigger gate open"))
        self.assertEqual(self.actions(), [])

    def test_one_slip_is_mended_everywhere(self):
        self.open_with("‸wm_anounce a\nwm_endrond\nwm_anounce b")
        self.assertNotIn("etscript: ignore", str(self.actions()))
        self.choose("wm_announce", "wm_announce")
        self.assertEqual(self.underlined(), ["wm_endrond"])

    def test_a_missing_handler_is_added_with_the_files_line_ends(self):
        self.open_with("trigger gate ‸opens", line_end="\r\n")
        self.choose("trigger opens { }")
        self.assertIn("}\r\n\r\n    trigger opens\r\n    {\r\n    }\r\n}\r\n\r\nflag", self.text)
        self.assertEqual(self.underlined(), [])

    def test_a_warning_can_be_silenced(self):
        for directive in "ignore", "ignore-file":
            self.open_with("trigger gate ‸opne")
            self.choose(f"// etscript: {directive} misspelt-trigger")
            self.assertEqual(self.underlined(), [])


class Completion(YardTest):
    def offers(self, **params):
        return {item["label"]: item for item in self.ask("completion", **params)}

    def test_each_argument_gets_what_fits_it(self):
        self.write("yard.ent", MAP)
        for line, expected in {
            "trigger ‸": "flag game_manager gate global self",
            "trigger gate ‸": "open shut",
            "trigger Gate sh‸": "open shut",
            "trigger global ‸": "axis_capture open shut",
            "trigger self ‸": "",
            "accum 0 trigger_if_equal 1 ‸": "flag game_manager gate",
            "accum 0 trigger_if_equal 1 flag ‸": "axis_capture open",
            "alertentity ‸": "yard_gate",
            "create { classname func_static targetname new }\nsetstate ‸": "new yard_gate",
            "setstate yard_gate ‸": "default invisible underconstruction",
            "gotomarker ‸": "gate_top yard_gate",
            "gotomarker gate_top 50 ‸": "accel deccel relative turntotarget wait",
            "followspline accum 1 ‸": "road_1",
            "wm_setwinner ‸": "-1 0 1",
            "wm_objective_status 1 0 ‸": "0 1 2",
            "wait ‸": "random",
            "playsound a.wav\nplaysound ‸": "a.wav",
            "create { classname target_relay target ‸ }": "gate_top road_1 yard_gate",
            "wait 5 // trigger ‸": "",
            "/* a\n‸ */": "",
            'wm_announce "the ‸"': "",
        }.items():
            with self.subTest(line):
                self.open_with(line)
                self.assertEqual(" ".join(self.offers()), expected)

    def test_actions_are_those_of_the_game_in_use(self):
        self.open_with("wm_‸")
        self.assertEqual(self.offers()["wm_setwinner"]["detail"], "wm_setwinner TEAM")
        self.assertIn("create", self.offers())
        self.assertNotIn("spawnbot", self.offers())
        self.apply([self.offers()["wm_endround"]["textEdit"]])
        self.assertEqual(self.text, SCRIPT.replace("LINE", "wm_endround"))

    def test_accum_commands(self):
        self.open_with("accum 1 ‸")
        self.assertLessEqual({"bitset", "set_to_dynamitecount"}, set(self.offers()))
        self.open_with("globalaccum 1 ‸")
        self.assertNotIn("set_to_dynamitecount", self.offers())

    def test_a_name_with_blanks_gets_its_quotes(self):
        self.write("yard.ent", MAP)
        for typed in "‸", "Th‸", '"‸"', '"The Y‸', '"Th‸ere"':
            self.open_with("setautospawn " + typed)
            self.apply([self.offers()["The Yard"]["textEdit"]])
            self.assertEqual(self.text, SCRIPT.replace("LINE", 'setautospawn "The Yard"'))

    def test_without_a_map_names_come_from_other_lines(self):
        self.open_with("setstate wall invisible\nalertentity ‸")
        self.assertEqual(list(self.offers()), ["wall"])

    def test_blocks_and_handlers_that_are_still_to_be_written(self):
        self.write("yard.ent", MAP)
        for script, expected in {
            "‸\ngate\n{\n}\n": "flag game_manager",
            "gate\n{\ntrigger ‸\nspawn\n{\ntrigger self rise\n}\n}\n": "rise shut",
            "flag\n{\ntrigger axis_capture\n{\n}\ntrigger ‸": "allied_capture",
            "gate\n{\nbuilt ‸\n}\n": "final stage1 stage2 stage3",
        }.items():
            with self.subTest(script):
                self.open(script)
                self.assertEqual(" ".join(self.offers()), expected)
        self.open("gate\n{\n\tsp‸\n}\n")
        self.assertIn("spawn", self.offers())
        self.assertNotIn("wait", self.offers())

    def test_it_works_amid_lost_braces(self):
        for before in "gate\n{\nspawn\n{\n", "wall\n{\nspawn\n{\nwait 1\n}\ngate\n{\nspawn\n{\n":
            self.open(before + "trigger flag ‸\nflag\n{\ntrigger rise\n{\n}\n}\n")
            self.assertEqual(list(self.offers()), ["rise"])

    def test_a_new_handler_gets_its_braces_once(self):
        snippets = {"completion": {"completionItem": {"snippetSupport": True}}}
        self.start(abilities={"textDocument": snippets})
        for after, expected in ("\n}", "spawn\n{\n\t$0\n}"), ("\n{\n}\n}", "spawn"):
            self.open("gate\n{\nsp‸" + after)
            self.assertEqual(self.offers()["spawn"]["textEdit"]["newText"], expected)

    def test_a_blank_opens_the_list_only_where_a_word_must_follow(self):
        blank = {"triggerKind": 2, "triggerCharacter": " "}
        for line, opens in ("trigger ‸", True), (" ‸", False), ("gotomarker a 5 ‸", False):
            self.open_with(line)
            self.assertEqual(bool(self.offers(context=blank)), opens, line)

    def test_the_signature_follows_the_cursor(self):
        self.open_with("wm_objective_status 1 ‸")
        shown = self.ask("signatureHelp")
        parameters = shown["signatures"][0]["parameters"]
        self.assertEqual(parameters[shown["activeParameter"]]["label"], "TEAM")


class Hover(YardTest):
    def shown(self, words):
        self.point_at(words)
        hover = self.ask("hover")
        return hover and hover["contents"]["value"]

    def test_actions_events_and_names(self):
        self.write("yard.ent", MAP)
        self.open_with("setstate yard_gate invisible // comment")
        self.assert_pinned(self.shown("wm_setwinner"), "wm_setwinner TEAM")
        self.assert_pinned(self.shown("spawn"), "spawn")
        self.assertIn('script_mover  scriptname "gate"', self.shown("yard_gate"))
        self.assertIn("// Lets the tank in.\ntrigger open\n{\n    accum 1", self.shown("open"))
        self.assertIsNone(self.shown("comment"))

    def test_a_scripts_text_stays_text(self):
        self.open("a\n{\nspawn\n{\ntrigger self x\n}\ntrigger x\n{\n```\n[link](http://a)\n}\n}")
        self.assertRegex(self.shown("x"), r"(?s)^````etscript\n.*\n````\s*$")

    def test_an_editor_without_markdown_gets_plain_text(self):
        self.start(abilities={})
        self.open_with("")
        self.assertNotIn("`", self.shown("wait") + self.shown("open"))


class Navigation(YardTest):
    def references(self, words, declarations=True):
        self.point_at(words)
        return self.lines(self.ask("references", context={"includeDeclaration": declarations}))

    def test_definitions(self):
        entities = self.write("yard.ent", MAP)
        self.open_with("gotomarker gate_top 5")
        for words, uri, lines in (
            ("gate open", self.uri, [14]),
            ("open", self.uri, [17]),
            ('open"', self.uri, [17]),
            ("gate_top", entities.as_uri(), [4]),
            ("flag", entities.as_uri(), [8]),
        ):
            self.point_at(words)
            found = self.ask("definition")
            self.assertEqual((found[0]["uri"], self.lines(found)), (uri, lines), words)

    def test_references_keep_blocks_apart(self):
        self.open_with("")
        self.assertEqual(self.references("open"), [7, 8, 17, 25])
        self.assertEqual(self.references("open", declarations=False), [7, 8, 25])
        self.assertEqual(self.references("gate\n"), [7, 8, 14])
        self.assertEqual(self.references("1 trigger_if"), [8, 9])
        self.assertEqual(self.lines(self.ask("documentHighlight")), [8, 9])

    def test_a_global_trigger_leads_to_every_handler(self):
        self.open_with("trigger global ‸open")
        self.assertEqual(self.lines(self.ask("definition")), [17, 31])

    def test_the_outline_is_nested_or_flat_as_the_editor_wishes(self):
        self.open_with("")
        gate = self.ask("documentSymbol")[1]
        self.assertEqual([self.text_in(each["selectionRange"]) for each in gate["children"]],
                         ["trigger open", "trigger shut"])
        self.start(abilities={})
        self.open_with("")
        flat = [(each["name"], each.get("containerName")) for each in self.ask("documentSymbol")]
        self.assertEqual(flat[2:4], [("gate", None), ("trigger open", "gate")])


class Rename(YardTest):
    def rename(self, words, name):
        self.point_at(words)
        edits = self.ask("rename", newName=name)["changes"][self.uri]
        self.apply(edits)
        return self.lines(edits)

    def test_a_trigger_in_one_block(self):
        self.open_with("")
        self.point_at('pen"')
        self.assertEqual(self.text_in(self.ask("prepareRename")["range"]), "open")
        self.assertEqual(self.rename("open", "rise"), [7, 8, 17, 25])
        self.assertIn('GATE "rise"', self.text)

    def test_a_global_trigger_in_every_block(self):
        self.open_with("trigger global open")
        self.assertEqual(self.rename("open", "rise"), [7, 8, 10, 17, 25, 31])

    def test_a_block_with_the_entities_that_the_script_makes(self):
        self.open_with("create { classname target_script_trigger scriptname gate target open }")
        self.assertEqual(self.rename("gate\n", "door"), [7, 8, 10, 14])
        self.assertEqual(self.rename("open", "rise"), [7, 8, 10, 17, 25])
        self.assertEqual(self.told("window/showMessage"), [])

    def test_it_says_what_is_left_to_do_in_the_map(self):
        self.write("yard.ent", MAP)
        self.open_with("")
        self.rename("shut", "fall")
        self.rename("gate\n", "door")
        target, scriptname = (each["message"] for each in self.told("window/showMessage"))
        self.assert_pinned(target, "target_script_trigger", "target", "shut", "fall")
        self.assert_pinned(scriptname, "script_mover", "scriptname", "gate", "door")

    def test_a_slip_may_take_the_name_that_was_meant(self):
        self.open_with("trigger gate opne")
        self.assertEqual(self.rename("opne", "open"), [10])

    def test_what_would_change_the_round_is_refused(self):
        self.open_with("trigger global axis_capture")
        for words, name, *facts in (
            ("open", "SHUT", 23),
            ("open", "axis_capture", 35),
            ("gate\n", "flag", 29),
            ("gate\n", "Self", "Self"),
            ("game_manager", "boss", "game_manager"),
            ("axis_capture", "taken", "axis_capture"),
            ("1 trigger_if", "2"),
            ("open", "x" * 64, 63),
            *(("open", name) for name in ("", "a b", "tür", "{a", '"a', "//a")),
        ):
            with self.subTest(name):
                with self.assertRaises(Refused) as refusal:
                    self.rename(words, name)
                self.assert_pinned(str(refusal.exception), *facts)

    def test_the_shipped_map_passes_its_tests_with_its_triggers_renamed(self):
        self.write("yard.ent", (ROOT / "maps/dual_objective.ent").read_bytes())
        self.open((ROOT / "maps/dual_objective.script").read_text())
        renamed, sent_by_the_game = 0, []
        for index, block in enumerate(self.ask("documentSymbol")):
            for child in range(len(block["children"])):
                handler = self.ask("documentSymbol")[index]["children"][child]
                self.cursor = handler["selectionRange"]["end"]
                try:
                    edit = self.ask("rename", newName=f"t{renamed}")
                except Refused as refusal:
                    sent_by_the_game.append(handler["name"].removeprefix("trigger "))
                    self.assert_names(str(refusal), sent_by_the_game[-1])
                    continue
                if edit:
                    self.apply(edit["changes"][self.uri])
                    renamed += 1
        self.assertGreater(renamed, 10)
        self.assertLessEqual(
            set(sent_by_the_game),
            {"timelimit_hit", "axis_capture", "allied_capture", "stolen", "returned", "captured"},
        )
        self.write("yard.script", self.text)
        self.etscript("test", "yard.script", ROOT / "maps/tests/dual_objective.events")


if __name__ == "__main__":
    main()
