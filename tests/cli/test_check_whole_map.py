"""`check` on a whole map with one slip in it: in the script, the entities, or another file."""

from harness import main, package, told
from mill import PATHS, MillTest, mill_files

# The file, what stands there, what the mapper wrote, the code, and words that the message has.
SPAWNS = [
    ("ent", "team_CTF_bluespawn", "team_CTF_redspawn", "missing-spawn", "team_CTF_bluespawn"),
    ("ent", "info_player_intermission", "info_notnull", "missing-spawn", "connects"),
    ("ent", 'spawnflags 3 origin "-2000', 'spawnflags 1 origin "-2000', "no-active-pad", "Allies"),
    ("ent", '"-2000 50 0"', '"-2000 50000 0"', "pad-outside-map", "origin"),
    ("ent", '"The Wood" spawnflags 2', '"The Wood" spawnflags 3', "odd-spawn-point", "The Wood"),
    ("ent", '"The Mill" spawnflags 1', '"The Mill"', "odd-spawn-point", "The Mill"),
    ("ent", 'spawnflags 1 origin "-50', 'spawnflags 3 origin "-50', "odd-spawn-point", "both"),
    ("ent", "bridge_pads spawnflags 1 }", "bridge_pads }", "flag-switches-no-pad", "bridge_flag"),
    ("ent", "target bridge_pads", "target bridge_pad", "flag-switches-no-pad", "bridge_pads"),
    ("script", "wait 150", "wait 3000", "pads-hidden-late", "cellar_pads"),
]
WIRING = [
    ("script", "constructible_class 3", "", "weak-objective", "wall"),
    ("script", "constructible_class 2 // of the Axis", "", "weak-objective", "axis_post"),
    ("ent", "Wall spawnflags 17", "Wall spawnflags 16", "objective-without-team", "wall"),
    ("ent", "axis_post targetname post", "axis_post targetname hq", "cannot-build", "axis_post"),
    ("ent", "model *4", 'constages "dust" model *4', "stage-skipped", "dust"),
    ("ent", "boat spawnflags 1", "boat spawnflags 2", "stuck-object", "ledger"),
    ("script", "alertentity ledger", "setstate ledger default", "stuck-object", "alertentity"),
    ("ent", "target lever", "target leaver", "dangling-target", "lever"),
    ("ent", "target roll", "target go", "dangling-target", "roll"),
    ("script", "objective wall", "objective wall_zone", "no-match", "wall_zone"),
]
EVENTS = [
    ("script", "    death\n    {\n        wm_announce \"The wall",
     "    dynamited\n    {\n        halt\n    }\n    death\n    {\n        wm_announce \"The wall",
     "event-never-sent", "trigger_objective_info"),
    ("script", "built final", "built stage1", "event-never-sent", "final"),
    ("script", "death\n    {\n        sethqstatus 1", "destroyed\n    {\n        sethqstatus 1",
     "event-never-sent", "death"),
    ("ent", "spawnflags 10", "spawnflags 2", "event-never-sent", "rebirth"),
    ("ent", "health 500 ", "", "event-never-sent", "health"),
    ("ent", "porch spawnflags 1", "porch spawnflags 2", "event-never-sent", "Allies"),
    ("script", "ledger\n{", "boat\n{", "event-never-sent", "captured"),
    ("script", "activate axis", "built final", "event-never-sent", "trigger_multiple"),
]
THE_ROUND = [
    ("script", "        wm_endround\n", "", "no-endround", "Allies"),
    ("script", "        wm_setwinner 0\n", "", "no-default-winner", "wm_setwinner"),
    ("script", "accum 1 bitset 2", "accum 1 bitset 1", "value-never-set", "2"),
]
COPIED_LINES = [
    ("script", "The Allies have a post", "The Axis have a post", "wrong-team-line", "allied_post"),
    ("script", "sethqstatus 1 1", "sethqstatus 0 1", "wrong-team-line", "allied_post"),
    ("script", "factor 0 soldier 0.75", "factor 1 soldier 0.75", "wrong-team-line", "axis_post"),
    ("script", "wm_allied_respawntime", "wm_axis_respawntime", "wrong-team-line", "Allies"),
    ("script", "removeteamvoiceannounce 1", "removeteamvoiceannounce 0", "wrong-team-line", "Axis"),
    ("script", "sethqstatus 0 0", "sethqstatus 1 0", "never-undone", "sethqstatus 0 0"),
    ("script", "setchargetimefactor 0 soldier 1\n", "\n", "never-undone", "soldier 1"),
    ("script", "setstate dust invisible", 'wm_announce "Dust!"', "repeated-message", "2"),
]
SPELLING = [
    ("ent", "health 500", "helth 500", "misspelt-entity", "health"),
    ("ent", "func_door_rotating", "func_door_rotateing", "misspelt-entity", "func_door_rotating"),
    ("ent", "allowteams axis", "allowteams germans", "odd-value", "germans"),
    ("ent", '"500 0 0"', '"500,0,0"', "odd-value", "comma"),
]
TEXTS = [
    ("objdata", 'wm_objective_axis_desc 3 "Keep the ledger."', "", "missing-text", "3", "Axis"),
    ("objdata", "allied_desc 2", "allies_desc 2", "objdata-fault", "wm_objective_allied_desc"),
    ("objdata", '"Hold the bridge."', '"Hold the bridge.', "objdata-fault", "quote"),
    ("objdata", '"Hold the bridge."', "\x93Hold the bridge.\x94", "objdata-fault", "straight"),
    ("objdata", "axis_desc 2", "axis_desc 1", "objdata-fault", "1"),
    ("objdata", "axis_desc 1", "axis_desc 0", "objdata-fault", "8"),
    ("objdata", "description allied", "description allies", "objdata-fault", "allies"),
    ("script", "objectives 3", "objectives 2", "objective-count", "3"),
    ("script", "wm_number_of_objectives 3", "", "objective-count", "wm_number_of_objectives"),
    ("script", "status 3 1 1", "status 4 1 1", "objective-count", "4"),
    ("arena", '"mill"', '"mill.bsp"', "arena-fault", "mill.bsp"),
    ("arena", 'type "wolfmp wolfsw"', "", "arena-fault", "wolfmp"),
    ("arena", "wolfmp wolfsw", "wolfpm", "arena-fault", "wolfmp"),
    ("arena", "}", "", "arena-fault", "'}'"),
]
SOUNDS = [
    ("script", "mill/bell.wav", "mill/bel.wav", "missing-sound", "sound/mill/bell.wav"),
    ("script", "sound/mill/bell", "C:/ET/sound/mill/bell", "missing-sound", "path"),
    ("script", '"mill_wall_attack"', '"mill_wall_atack"', "missing-sound", "mill_wall_attack"),
    ("script", "sound/mill/wheel.wav", "mill_wall_attack", "looping-sound-script", "looping"),
    ("script", "speaker siren", "speaker sirens", "missing-speaker", "siren"),
    ("sounds", "attack.wav", "atack.wav", "missing-sound", "sound/mill/attack.wav"),
    ("sounds", "}", "", "sounds-fault", "mill_wall_attack"),
    ("sounds", "sound sound/mill/attack.wav", "", "sounds-fault", "crashes"),
    ("sps", '"off"', '"yes"', "speakers-fault", "looped"),
    ("sps", '"sound/mill/siren.wav"', "sound/mill/siren.wav", "speakers-fault", "quotes"),
    ("sps", "0 0 64", '"0 0 64"', "speakers-fault", "numbers"),
    ("sps", '"siren"', f'"{"siren" * 7}"', "speakers-fault", "31"),
    ("script", "bell.wav", "bell.mp3", "missing-sound", "sound/mill/bell.mp3"),
    ("ent", "allowteams axis", "noise sound/mill/door.wav", "missing-sound", "sound/mill/door.wav"),
    ("sps", "origin", "orign", "speakers-fault", "origin"),
    ("sps", 'noise "sound/mill/siren.wav"', "", "speakers-fault", "noise"),
]


class OneSlip(MillTest):
    def catch(self, slips):
        for kind, old, new, code, *facts in slips:
            with self.subTest(f"{kind}: {new.strip()[:40] or 'no ' + old.strip()[:40]}"):
                found = self.found_in(self.with_slip(kind, old, new))
                self.assert_pinned(told(*[each for each in found if each["code"] == code]), *facts)

    def test_the_sound_map_draws_nothing_and_is_verified(self):
        self.assertEqual(self.found_in(mill_files()), [])
        self.assertEqual(self.etscript("check", "try1/loose", "--format=line").out, "")
        self.etscript("verify", "try1/mill.pk3")

    def test_spawns(self):
        self.catch(SPAWNS)

    def test_wiring(self):
        self.catch(WIRING)

    def test_events(self):
        self.catch(EVENTS)

    def test_the_round(self):
        self.catch(THE_ROUND)

    def test_copied_lines(self):
        self.catch(COPIED_LINES)

    def test_spelling_in_the_map(self):
        self.catch(SPELLING)

    def test_texts(self):
        self.catch(TEXTS)

    def test_sounds(self):
        self.catch(SOUNDS)


class Files(MillTest):
    def test_a_file_that_the_game_does_not_look_for(self):
        for kind, path in (
            ("arena", "maps/mill.arena"),
            ("objdata", "maps/mill.objdata.txt"),
            ("sounds", "scripts/mill.sounds"),
            ("sounds", "sound/scripts/mill.sound"),
            ("sounds", "sound/scripts/voices.sounds"),
            ("sps", "sound/maps/mill_b1.sps"),
        ):
            with self.subTest(path):
                files = mill_files()
                files[path] = files.pop(PATHS[kind])
                (found,) = self.found_in(files)
                self.assertTrue(found["file"].replace("\\", "/").endswith(path))
                self.assert_pinned(told(found), f"mill.{kind}")

    def test_a_script_that_the_game_does_not_look_for(self):
        for home, path in enumerate(("maps/mill.script.txt", "scripts/mill.script")):
            files = mill_files()
            files[path] = files.pop(PATHS["script"])
            for name, text in files.items():
                self.write(f"{home}/{name}", text)
            self.assertEqual(self.etscript("check", home).codes(), ["misnamed-file"])

    def test_on_a_server_they_may_be_in_any_package_and_need_no_script(self):
        files = self.with_slip("ent", "script_mover scriptname cart", "script_mover")
        del files[PATHS["script"]]
        voices = {PATHS["sounds"]: files.pop(PATHS["sounds"]).replace("}", "")}
        self.write("server/etmain/mill.pk3", package(files))
        self.write("server/etmain/voices.pk3", package(voices))
        codes = self.etscript("check", "server", status=1).codes()
        self.assertEqual(sorted(codes), ["bad-map-entity", "script-missing", "sounds-fault"])

    def test_a_text_in_the_arena_is_no_key(self):
        files = mill_files()
        files[PATHS["arena"]] = '{\nmap "mill"\nlongname "Map"\ntype "wolfmp"\n}\n'
        self.assertEqual(self.found_in(files), [])

    def test_a_file_in_utf16_is_named_as_that(self):
        for kind in "objdata", "arena":
            files = mill_files()
            files[PATHS[kind]] = files[PATHS[kind]].encode("utf-16").decode("latin-1")
            (found,) = self.found_in(files)
            self.assert_names(found["message"], "UTF-16")

    def test_line_ends_letter_case_and_comments_change_nothing(self):
        files = mill_files()
        for kind in "objdata", "arena", "sounds", "sps":
            text = "// M\xfchle\n\n" + files.pop(PATHS[kind]).replace("    ", "\t")
            files[PATHS[kind].replace("mill", "Mill")] = text.replace("\n", "\r\n")
        self.assertEqual(self.found_in(files), [])


class OnPurpose(MillTest):
    def test_what_maps_do_on_purpose(self):
        for kind, old, new in (
            ("script", "sound/mill/bell.wav", "sound/weapons/dynamite/dynamite_timer.wav"),
            ("script", "bell.wav", "bell.ogg"),
            ("script", "sound/mill/bell.wav", "sound\\mill\\bell.wav"),
            ("script", "accum 1 bitset 2", "// accum 1 bitset 2"),
            ("script", "trigger wall_down", "trigger timelimit_hit { halt\n}\ntrigger wall_down"),
            ("ent", "info_player_intermission", "info_player_deathmatch"),
            ("ent", "allowteams axis", '_cs 0 lightmapscale 2 target2 x allowteams "axis,cvops"'),
            ("ent", "{ classname script_mu", "{ classname _decal }\n{ classname script_mu"),
        ):
            with self.subTest(new):
                self.assertEqual(self.found_in(self.with_slip(kind, old, new)), [])

    def test_a_mover_that_the_script_makes_damageable_can_die(self):
        files = self.with_slip("ent", "health 500 spawnflags 10", "spawnflags 10")
        files[PATHS["script"]] = files[PATHS["script"]].replace("stopsound", "setdamagable cart 1")
        self.assertEqual(self.found_in(files), [])

    def test_a_trigger_that_is_hidden_too_early_lets_dynamite_break_its_objective(self):
        self.write("a.events", "0:10 allies damage gate 400\n+1s expect gate is destroyed\n")
        self.write("a.ent", """
            { classname worldspawn }
            { classname func_explosive scriptname gate targetname gate constructible_class 3
              model *1 }
            { classname trigger_objective_info targetname zone target gate track Gate spawnflags 1 }
            """)
        for start, is_exposed in (
            ("wait 200\nsetstate zone invisible", True),
            ("wait 200\nsetstate zone underconstruction", True),
            ("wait 400\nsetstate zone invisible", False),
            ("wait 200\nsetstate zone invisible\nsetstate gate invisible", False),
            ("wait 200\nsetstate zone invisible\nwait 100\nsetstate zone default", False),
        ):
            with self.subTest(start):
                self.write("a.script", f"gate {{\nspawn {{\n{start}\n}}\ndeath {{\nhalt\n}}\n}}")
                found = self.etscript("check", "a.script", "--json").records("diagnostic")
                found = [each for each in found if each["code"] == "trigger-hidden-early"]
                self.assertEqual([each["line"] for each in found], [4] * is_exposed)
                if is_exposed:
                    self.assert_pinned(told(*found), "gate", 400)
                self.etscript("test", "a.script", "a.events", status=0 if is_exposed else 1)

    def test_a_skipped_stage_is_skipped_in_play_too(self):
        self.write("a.script", 'nest {\nbuilt final {\nwm_announce "Done"\n}\n}')
        self.write("a.events", "0:10 axis build nest\n")
        for stages, is_done in ("half", True), ("half;", False):
            self.write("a.ent", f"""
                {{ classname worldspawn }}
                {{ classname func_brushmodel targetname half model *2 }}
                {{ classname func_constructible scriptname nest targetname nest spawnflags 4
                  model *1 constages "{stages}" }}
                {{ classname trigger_objective_info target nest track Nest spawnflags 1 }}
                """)
            self.assertEqual('"Done"' in self.etscript("run", "a.script", "a.events").out, is_done)


if __name__ == "__main__":
    main()
