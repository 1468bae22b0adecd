"""What `check` finds once it has the map, and the bug reports' faults in tests/faults."""

from harness import ROOT, CliTest, main
from marked import GATE, MANAGER, MarkedTest, block

LEVER = "{ classname func_invisible_user model *2 scriptname gate }\n"
YARD = GATE + LEVER + """
{ classname misc_gamemodel targetname sign scriptname board }
{ classname team_CTF_bluespawn targetname pads }
{ classname target_relay targetname relay target exit }
{ classname target_teleporter targetname exit }
{ classname path_corner_2 targetname top origin "0 0 64" }
{ classname info_notnull targetname gate_cam2 }
{ classname info_train_spline_main targetname road }
{ classname team_WOLF_objective description "Old Keep" spawnflags 1 }
"""


class Names(MarkedTest):
    def test_names_that_stop_the_server(self):
        self.verify_lines("""
            alertentity pads
            alertentity pad                 //! error missing-entity 'pads'
            alertentity board               //! error missing-entity 'sign'
            alertentity sign                //! error unusable-entity
            alertentity relay               //! error needs-activator
            gotomarker top 10 wait
            gotomarker sign 10 wait
            gotomarker road 10 wait         //! error missing-entity
            gotomarker top 10 wait relative tpo //! error missing-entity 'top'
            followspline 0 road 10 wait
            followspline 0 top 10 wait      //! error missing-entity
            followpath 0 raod 10 wait       //! error missing-entity 'road'
            setposition nowhere             //! error missing-entity
            attachtotag board tag
            attachtotag boart tag           //! error missing-entity 'board'
            attatchtotrain nowhere 10       //! error missing-entity
            setautospawn "Old Keep" 0
            setautospawn "Old Kep" 0        //! error missing-entity 'Old Keep'
            setautospawn "the Old Keep" 0   //! error missing-entity 'Old Keep'
            construct sign                  //! error wrong-class
            settankammo sign 1              //! error wrong-class
            setmodelfrombrushmodel sign     //! error missing-entity
            accum 0 set_to_dynamitecount a  //! error missing-entity
            """, entities=YARD)

    def test_names_that_match_nothing(self):
        self.verify_lines("""
            setstate sign invisible
            setstate PADS invisible
            setstate sing invisible         //! warning no-match 'sign'
            setstate board invisible        //! warning no-match 'sign'
            kill gate_cmm                   //! warning no-match 'gate_cmm'
            kill truck                      //! warning no-match
            delete { targetname sign }
            delete { targetname sign classname light } //! warning no-match
            setautospawn "Old Keep" 1       //! warning enemy-autospawn
            """, entities=YARD)

    def test_a_name_that_is_not_near_enough_is_not_offered(self):
        self.write("yard.script", block("gate", activate="kill gate_cmm"))
        self.write("yard.ent", "{ classname worldspawn }\n" + YARD)
        found = self.etscript("check", "yard.script", "--json").records("diagnostic")
        self.assertEqual([each["code"] for each in found], ["no-match"])
        self.assertNotIn("gate_cam2", found[0]["message"])

    def test_created_entities_count_and_deleted_ones_do_not(self):
        self.verify(
            block("game_manager", spawn="""
                create { classname target_relay targetname extra scriptname extra }
                delete { targetname pads }
                """)
            + block("extra", trigger__go="wm_announce //! error missing-argument")
            + block("gate", death="""
                alertentity extra
                alertentity pads //! error missing-entity
                trigger extra go
                """),
            entities=YARD + MANAGER,
        )

    def test_the_load_sees_only_earlier_entities(self):
        self.verify(
            block("game_manager", spawn="""
                setstate sign invisible     //! warning too-early
                setstate pads default
                alertentity pads            //! error missing-entity 'pads'
                wait 200
                setstate sign default
                alertentity pads
                """),
            entities=MANAGER + YARD,
        )

    def test_a_misspelt_wait_does_not_make_the_lines_after_it_too_early(self):
        self.verify(
            block("game_manager", spawn="""
                wiat 200                    //! error unknown-action
                setstate sign invisible
                alertentity pads
                alertentity nothing         //! error missing-entity
                """),
            entities=MANAGER + YARD,
        )

    def test_a_map_sends_triggers_too(self):
        self.verify(
            "gate {\ntrigger open { halt\n}\ntrigger shut { halt //! note unused-handler\n}\n}",
            entities="{ classname target_script_trigger scriptname gate target open }",
        )


class Weighing(MarkedTest):
    def test_a_fault_in_a_block_that_no_entity_uses_is_a_warning(self):
        self.verify("""
            lamp                            //! warning block-without-entity
            {
                spawn
                {
                    glow                    //! warning unknown-action
                    setstate lamp           //! warning missing-argument
                    alertentity nothing     //! warning missing-entity
                }
            }
            empty { }                       //! note block-without-entity
            gate { }
            """, entities=GATE)

    def test_broken_braces_count_if_an_entity_looks_past_them(self):
        lamp = "lamp\n{\nspawn\n{ //! %s unclosed-brace\nwait 50\n}\n"
        gate = block("gate", activate="wait 50")
        self.verify(gate + lamp.replace("spawn", " spawn") % "warning", entities=GATE)
        self.verify(lamp.replace("spawn", " spawn") % "error" + gate, entities=GATE)

    def test_junk_at_the_end_counts_if_an_entity_has_no_block(self):
        gate = block("gate", pain="wait 50")
        self.verify(gate + "} //! warning stray-brace", entities=GATE)
        self.verify(gate + "} //! error stray-brace 'board'", entities=YARD)
        self.verify(gate + "the end //! error missing-open-brace 'board'", entities=YARD)

    def test_a_wait_in_death_depends_on_the_class(self):
        mover = "{ classname script_mover model *1 scriptname gate health 10 spawnflags %d }"
        mark = " //! warning wait-after-death"
        self.verify(block("gate", death="wait 50\nwm_endround"), entities=GATE)
        self.verify(block("gate", death=f"wait 100{mark}\nwm_endround"), entities=GATE)
        self.verify(block("gate", death=f"wait 50{mark}\nwm_endround"), entities=mover % 0)
        self.verify(block("gate", death="wait 5000\nwm_endround"), entities=mover % 8)


class Et260(MarkedTest):
    def test_only_a_switch_sends_the_team(self):
        script = "gate {\nactivate axis { wait 50 %s\n}\n}"
        area = "{ classname trigger_multiple model *1 scriptname gate }"
        switch = area.replace("trigger_multiple", "func_invisible_user")
        self.verify(script % "//! warning event-never-sent", "--dialect=et260", entities=area)
        self.verify(script % "", "--dialect=et260", entities=switch)
        self.verify(script % "", entities=area)


class FatalMaps(MarkedTest):
    def test_each_is_reported_at_its_entity(self):
        self.verify("game_manager { }", entities=MANAGER + """
            { classname script_multiplayer }                    //! error bad-map-entity
            { classname script_mover model *1 }                 //! error bad-map-entity scriptname
            { classname func_door model a.md3 }                 //! error bad-map-entity func_door
            { classname team_WOLF_checkpoint }                  //! error bad-map-entity scriptname
            { classname func_constructible model *2 }           //! error bad-map-entity
            { classname trigger_objective_info }                //! error bad-map-entity 'track'
            { classname trigger_objective_info track a target b } //! error bad-map-entity
            { classname trigger_heal target nothing }           //! error bad-map-entity
            { classname func_debris targetname a target none }  //! error bad-map-entity
            { classname info_notnull damageparent none }        //! error bad-map-entity
            { classname target_relay target nothing }
            """)


class FromTheField(CliTest):
    CASES = {
        "after-blocking-self-trigger": (24, "warning", "unreachable-code"),
        "alertentity-no-target": (23, "error", "missing-entity"),
        "allowteams-number": (16, "warning", "odd-value"),
        "autospawn-other-team": (12, "warning", "enemy-autospawn"),
        "block-without-entity": (19, "warning", "block-without-entity"),
        "empty-announce": (23, "error", "missing-argument"),
        "empty-string": (23, "error", "empty-string"),
        "endround-in-timelimit-hit": (21, "note", "endround-at-timelimit"),
        "foreign-action": (23, "error", "foreign-action"),
        "missing-open-brace": (19, "error", "missing-open-brace"),
        "no-defending-team": (8, "warning", "defender-mismatch"),
        "setstate-no-target": (23, "warning", "no-match"),
        "stray-brace-at-end": (34, "error", "stray-brace"),
        "too-many-objectives": (10, "error", "table-full"),
        "trigger-no-handler": (23, "warning", "misspelt-trigger"),
        "wait-after-death": (18, "warning", "wait-after-death"),
        "writes-server-cvar": (24, "warning", "writes-server-cvar"),
    }

    def findings(self, script):
        entities = script.with_name("map.ent")
        options = ["--map", entities] if entities.exists() else []
        records = self.etscript("check", script, "--json", *options, status=None).records()
        self.assertEqual(records[-1]["files"], 1)
        return [(r["line"], r["severity"], r["code"]) for r in records if r["type"] == "diagnostic"]

    def test_each_is_found_and_its_mended_script_is_silent(self):
        for folder in sorted((ROOT / "tests" / "faults").iterdir()):
            with self.subTest(folder.name):
                self.assertIn(self.CASES[folder.name], self.findings(folder / "bad.script"))
                self.assertEqual(self.findings(folder / "good.script"), [])


if __name__ == "__main__":
    main()
