"""Doors, buttons, statics and guns in the commands, and the sizes of their brushes. Their life
cycles are recorded in tests/conformance/doors.cases."""

import struct

from harness import main
from verifying import SPAWN, WIN, VerifyTest, block, entity, handler

WORLD = entity("worldspawn") + entity("script_multiplayer")
LEVER = entity("target_script_trigger", targetname="lever", scriptname="lever", target="pull")
PULL_WINS = block("game_manager", SPAWN, WIN) + block(
    "lever", handler("trigger pull", 'wm_announce "Pulled"', "trigger game_manager win")
)


def brush(classname, **keys):
    return entity(classname, model="*1", **{"_mins": "0 0 0", "_maxs": "8 8 8", **keys})


class Plays(VerifyTest):
    def save(self, script, entities):
        self.write("a.script", script.encode())
        self.write("a.ent", WORLD + entities)

    def test_objectives_lists_them(self):
        door = {"scriptname": "door", "target": "lever", "allowteams": "axis,cvops"}
        self.save(
            PULL_WINS,
            LEVER
            + brush("func_button", scriptname="button", target="lever")
            + brush("func_door_rotating", **door)
            + brush("func_static", scriptname="pane", target="lever", spawnflags=2)
            + entity("misc_mg42", targetname="gun", target="lever"),
        )
        self.assert_pinned(self.etscript("objectives", "a.script").out, "button", "door", "gun")

    def test_verify_and_bots_press_a_button_behind_a_relay(self):
        entities = (
            LEVER
            + brush("func_button", target="relay")
            + entity("target_relay", targetname="relay", target="delay")
            + entity("target_delay", targetname="delay", target="lever", wait=2)
        )
        found = self.finding(PULL_WINS, "wrong-winner", entities=entities)
        self.assertIn("allies use relay", found["events"])
        rounds = self.etscript("simulate", "a.script", "--rounds", "5").out
        self.assertRegex(rounds, r"Allies[^\n]* 100")

    def test_a_fault_behind_a_second_press_is_found_and_replays(self):
        pull = handler(
            "trigger pull", "accum 0 inc 1", "accum 0 abort_if_less_than 2", "alertentity nothing"
        )
        script = block("game_manager", SPAWN) + block("lever", pull)
        for classname, keys in (
            ("func_button", {}),
            ("func_door_rotating", {}),
            ("func_door", {"health": 10}),
        ):
            with self.subTest(classname):
                entities = LEVER + brush(classname, target="lever", **keys)
                self.replay(self.finding(script, "missing-entity", entities=entities), status=1)

    def test_import_finds_the_press_behind_an_announcement(self):
        self.save(PULL_WINS, LEVER + brush("func_button", scriptname="button", target="lever"))
        lines = [(0, "InitGame: \\c0\\0"), (0, "map: a"), (0, "gametype: Objective")]
        lines += [(60000, 'legacy announce: "^7Pulled"'), (60050, "Exit: Wolf EndRound.")]
        self.write("a.log", "".join(f"{ms:8} {text}\n" for ms, text in lines))
        self.assert_pinned(self.etscript("import", "a.log", "--script", "a.script").out, "button")

    def test_conditions_and_rules_can_name_a_gun(self):
        gun = entity("misc_mg42", targetname="gun", target="lever")
        self.save(PULL_WINS, LEVER + gun)
        self.write("a.events", """
            script a.script
            5s axis destroy gun
            +0 expect gun is destroyed and gun is visible
            6s axis repair gun
            +0 expect health gun == 350 and played axis repair gun
        """)
        self.etscript("test", "a.events")
        rules = "assume never axis mount gun\nassume never allies mount gun\n"
        self.finding(PULL_WINS, "no-ending", entities=LEVER + gun, rules=rules)

    def test_a_refusal_names_the_door(self):
        self.save(PULL_WINS, LEVER + brush("func_door_rotating", allowteams="axis,cvops"))
        log = b"5s allies use *1\n6s allies use *1 disguised\n"
        self.assert_pinned(self.etscript("run", "a.script", "-", stdin=log).out, "disguised")


class Sizes(VerifyTest):
    """A button that slides 200 units, less its lip of 4, at 100 units a second."""

    BUTTON = {"target": "lever", "speed": 100, "angle": 0}
    LOG = "script a.script\n10s allies use func_button\n11.8s expect running\n12.2s expect ended\n"

    def setUp(self):
        super().setUp()
        self.write("a.script", PULL_WINS.encode())
        self.write("a.events", self.LOG)
        self.text = WORLD + LEVER + entity("func_button", model="*1", **self.BUTTON)

    def compiled(self):
        text = self.text.encode() + b"\0"
        models = bytes(40) + struct.pack("<6f4i", 0, 0, 0, 198, 8, 8, *[0] * 4)
        lumps = [(0, 0)] * 17
        lumps[0], lumps[7] = (144, len(text)), (144 + len(text), len(models))
        return b"IBSP" + struct.pack("<35i", 47, *sum(lumps, ())) + text + models

    def test_from_a_bsp(self):
        self.write("a.bsp", self.compiled())
        self.etscript("test", "a.events")

    def test_from_the_bsp_beside_entity_text(self):
        self.write("a.bsp", self.compiled())
        self.write("a.ent", self.text)
        self.etscript("test", "a.events", "--map", "a.ent")

    def test_from_keys(self):
        self.write("a.ent", WORLD + LEVER + brush("func_button", _maxs="200 8 8", **self.BUTTON))
        self.etscript("test", "a.events")

    def test_from_the_brushes_of_a_map(self):
        planes = (
            "0 0 0,0 1 0,0 0 1", "198 0 0,198 0 1,198 1 0", "0 0 0,0 0 1,1 0 0",
            "0 8 0,1 8 0,0 8 1", "0 0 0,1 0 0,0 1 0", "0 0 8,0 1 8,1 0 8",
        )  # fmt: skip
        faces = "".join(
            f"( {points.replace(',', ' ) ( ')} ) common/caulk 0 0 0 0.5 0.5 0 0 0\n"
            for points in planes
        )
        button = entity("func_button", **self.BUTTON).replace("}", f"{{\n{faces}}}\n}}")
        self.write("a.map", WORLD + LEVER + button)
        self.etscript("test", "a.events")

    def test_without_one_it_is_said(self):
        self.write("a.ent", self.text)
        story = self.etscript("run", "a.script", "-", stdin=b"10s allies use func_button\n").out
        self.assert_pinned(story, "_mins")


class LaterStops(VerifyTest):
    def found(self, script, entities):
        self.write("a.script", (block("game_manager", SPAWN) + script).encode())
        self.write("a.ent", WORLD + entities)
        return self.etscript("check", "a.script", "--json", status=None).records("diagnostic")

    def assert_found(self, code, script, entities):
        (found,) = self.found(script, entities)
        self.assertEqual(found["code"], code)
        self.assert_pinned(found["message"])

    def test_a_door_cannot_turn(self):
        script = block("hatch", handler("spawn", "wait 5000", "faceangles 0 90 0 1000"))
        self.assert_found("cannot-turn", script, brush("func_door", scriptname="hatch"))
        self.assertEqual(self.found(script, brush("script_mover", scriptname="hatch")), [])

    def test_a_gun_that_may_be_manned_is_used(self):
        script = block("zone", handler("activate", "alertentity gun"))
        entities = entity("trigger_multiple", scriptname="zone")
        entities += entity("misc_mg42", targetname="gun", spawnflags=2)
        self.assert_found("gun-in-use", script, entities)

    HILL = block("hill", handler("trigger axis_capture", 'wm_announce "Taken"'))

    def hill(self, spawnflags=2, **switch):
        return entity(
            "team_WOLF_checkpoint", scriptname="hill", targetname="hill", spawnflags=spawnflags
        ) + brush("func_invisible_user", scriptname="switch", target="hill", **switch)

    def replay(self, events, status):
        self.write("a.events", "script a.script\n" + events)
        return self.etscript("test", "a.events", status=status).out

    def test_a_flag_behind_a_switch_is_taken_once(self):
        self.assert_found("flag-retaken", self.HILL, self.hill())
        taken = "1s axis use switch\n5s axis use switch\n+0 expect hill is owned by axis\n"
        self.replay(taken, status=0)
        self.assertIn("[flag-retaken]", self.replay(taken + "9s allies use switch\n", status=1))

    def test_a_switch_does_not_take_a_flag_that_has_spawn_pads(self):
        self.assertNotIn("flag-retaken", str(self.found(self.HILL, self.hill(spawnflags=3))))
        self.replay("1s axis use switch\n+0 expect hill is owned by nobody\n", status=0)

    def test_verify_retakes_a_flag_that_the_script_does_not_hear_of(self):
        self.found("", self.hill())
        self.assertIn("[flag-retaken]", self.etscript("verify", "a.script", status=1).out)
        self.found("", self.hill(allowteams="axis"))
        self.etscript("verify", "a.script", status=0)

    NEST = brush(
        "func_constructible", scriptname="nest", targetname="nest", track="n", spawnflags=8,
        constructible_class=2,
    ) + entity("trigger_objective_info", scriptname="site", target="nest", track="n", spawnflags=2)
    SITE = block("site", handler("trigger go", "remove"))
    BUILT = block("nest", handler("built final", "trigger site go"))

    def test_the_trigger_of_a_standing_construction_is_removed(self):
        self.assert_found("removed-too-soon", self.BUILT + self.SITE, self.NEST)
        safe = self.BUILT.replace("built final", "death") + self.SITE
        self.assertEqual(self.found(safe, self.NEST), [])

    def test_verify_tries_a_construction_only_if_its_trigger_can_go(self):
        manager = block("game_manager", SPAWN)
        self.finding(manager + self.BUILT + self.SITE, "removed-too-soon", entities=self.NEST)
        model = self.verified(manager, entities=self.NEST).record("summary")["model"]
        self.assertRegex(str(model), "not tried: `nest`")

    def test_set_on_an_objective_reads_its_images(self):
        entities = brush("func_explosive", targetname="wall") + entity(
            "trigger_objective_info", scriptname="site", target="wall", track="wall", spawnflags=1
        )
        script = block("site", handler("spawn", 'set { customaxisimage "gfx/x" score 5 }'))
        self.assertEqual(self.found(script, entities), [])


if __name__ == "__main__":
    main()
