"""What `check` finds in a script alone, and what it must leave alone."""

from harness import main
from marked import MarkedTest, block


class FatalLines(MarkedTest):
    def test_arguments(self):
        self.verify_lines("""
            wait                                //! error missing-argument
            wait random 100                     //! error missing-argument MAX
            trigger gate                        //! error missing-argument
            accum 10 set 1                      //! error bad-accum-index
            globalaccum -1 set 1                //! error bad-accum-index
            accum 0 dec 1                       //! error bad-argument 'inc -1'
            accum 0 abort_if_equals 1           //! error bad-argument 'abort_if_equal'
            accum 0 random 0                    //! error bad-argument
            accum 0 trigger_if_equal 1 gate     //! error missing-argument
            globalaccum 0 set_to_dynamitecount a //! error bad-argument
            cvar fs_basepath inc 1              //! error bad-argument
            wm_setwinner 2                      //! error bad-argument
            wm_set_defending_team -1            //! error bad-argument
            wm_number_of_objectives 9           //! error bad-argument
            wm_objective_status 1 0 3           //! error bad-argument
            wm_announce_icon 15 "Down!"         //! error bad-argument
            wm_voiceannounce 0 SYS_NeedLT       //! error bad-argument 'SYS_NeedFieldops'
            sethqstatus 2 1                     //! error bad-argument
            setstate gate visible               //! error bad-argument 'default'
            setstate gate gone                  //! error bad-argument default invisible
            followspline accum 10 road 80       //! error bad-accum-index
            followpath 0 road 80 length         //! error missing-argument
            playanim 5 5                        //! error bad-argument
            startanimation 0 0 20               //! error bad-argument
            setglobalfog 0 100 (1 1 1) 400      //! error bad-argument
            fadeallsounds up 0                  //! error bad-argument
            mu_fade 1 100                       //! error bad-argument
            constructible_class 4               //! error bad-argument
            constructible_health 0              //! error bad-argument
            constructible_duration -1           //! error bad-argument
            set { origin }                      //! error missing-argument
            delete { targetnam gate }           //! error bad-argument 'targetname'
            wait random 1000 1040               //! error wait-random-crash
            wait random 1010 1040               //! warning wait-random-crash sv_fps
            """)

    def test_a_line_that_nothing_reaches_is_still_an_error(self):
        self.verify(block("gate", trigger__never="wm_announce //! error missing-argument"))

    def test_create_only_while_the_map_loads(self):
        create = "create { classname info_notnull targetname spot }"
        late = create + " //! error spawning-is-over"
        self.verify(block(
            "game_manager",
            spawn=f"{create}\ntrigger self early\nwait 50\n{late}\ntrigger self late",
            trigger__early=create,
            trigger__late=late,
            death=late,
        ))

    def test_create_needs_what_its_class_needs(self):
        self.verify(block("game_manager", spawn="""
            create { classname script_mover scriptname a }  //! error bad-map-entity script_mover
            create { classname target_speaker }             //! error bad-map-entity 'noise'
            create { classname Info_notnull }       //! warning creates-nothing 'info_notnull'
            create { targetname spot }              //! warning creates-nothing classname
            cvar g_gametype abort_if_not_equal 3
            create { classname func_fakebrush }             //! error bad-map-entity 'origin'
            """))

    def test_tables_overflow(self):
        def shaders(count):
            return "".join(f"remapshader old{i} new\n" for i in range(count))

        self.verify_lines(shaders(30))
        self.verify_lines(shaders(30) + "remapshader last new //! error table-full")

    def test_a_cycle_is_an_error_only_if_nothing_can_end_it(self):
        self.verify(
            block("a", trigger__go="trigger b go")
            + block("b", trigger__go="trigger a go //! error endless-recursion")
        )
        for guard in ("wait 50", "accum 0 inc 1\naccum 0 abort_if_greater_than 5"):
            self.verify(block("a", trigger__go=guard + "\ntrigger self go"))

    def test_a_guard_that_the_cycle_never_changes(self):
        guard = "accum 0 abort_if_equal 0\naccum 1 inc 1\n"
        again = guard + "trigger self go //! error endless-recursion"
        self.verify(block("a", death="accum 0 set 1", trigger__go=again))
        again = guard + "trigger self count\ntrigger self go"
        self.verify(block("a", trigger__count="accum 0 inc -1", trigger__go=again))

    def test_one_case_of_a_switch_that_starts_the_switch_again(self):
        switch = """
            accum 0 trigger_if_equal 1 a reset
            accum 0 trigger_if_equal 2 a go     //! error endless-recursion
            """
        self.verify(block("a", trigger__reset="accum 0 set 0", trigger__go=switch))

    def test_a_cycle_that_the_load_runs_into_is_reported_once(self):
        self.verify(block(
            "a", spawn="trigger self go", trigger__go="trigger self go //! error endless-recursion"
        ))

    def test_a_storm_of_triggers(self):
        levels = {f"trigger__t{i}": f"trigger self t{i + 1}\n" * 10 for i in range(8)}
        self.write("a.script", block("a", spawn="trigger self t0", trigger__t8="", **levels))
        record = self.etscript("check", "a.script", "--json", status=1).record("diagnostic")
        self.assertEqual(record["code"], "trigger-storm")

    def test_junk_after_the_last_block_is_a_warning(self):
        gate = block("gate", death="wm_endround")
        self.verify(gate + "} //! warning stray-brace")
        self.verify(gate + "the end //! warning missing-open-brace")


class Dialects(MarkedTest):
    def test_words_of_others_are_named(self):
        self.verify_lines("""
            spawnbot guard                  //! error foreign-action 2.60 Legacy
            killplayer                      //! error foreign-action ETJump
            wm_mapdescription "A yard"      //! error foreign-action 'Castle Wolfenstein'
            """)

    def test_et260(self):
        self.verify_lines("""
            spawnbot guard
            delete { targetname a }         //! error foreign-action Legacy 2.60
            printaccum 8                    //! error bad-accum-index
            wm_announce_icon 8 "Down!"      //! error bad-argument
            globalaccum 9 set 1             //! warning stray-write
            playanim 5 4
            set { targetname other }
            wbgu 50                         //! error unknown-action
            """, "--dialect", "et260")

    def test_a_block_without_its_brace_loads_only_in_et260(self):
        script = "marker %s\nspawn\n{\n}\n}\n" + block("gate", death="wm_endround")
        self.verify(script % "//! error missing-open-brace")
        self.verify(script % "", "--dialect", "et260")

    def test_a_second_ending_matters_only_in_et260(self):
        script = block("game_manager", trigger__timelimit_hit="wm_endround //! %s")
        self.verify(script % "note endround-at-timelimit")
        self.verify(script % "warning endround-at-timelimit", "--dialect", "et260")


class Arguments(MarkedTest):
    def test_misread_arguments(self):
        self.verify_lines("""
            wm_setwinner allies                 //! warning team-by-name Axis
            wm_setwinner axis                   //! note team-by-name
            wm_setwinner 1;                     //! warning misread-number
            wait 1.5                            //! warning misread-number 1
            wait l00                            //! warning misread-number 0
            wm_axis_respawntime 7.5             //! warning misread-number '7 ms'
            faceangles 0 22.5 0 100             //! note misread-number
            wm_announce The gate is down!       //! warning unquoted-message 'The'
            wm_teamvoiceannounce 2 "a"          //! warning odd-value
            setchargetimefactor 2 medic 0.5     //! warning stray-write
            setchargetimefactor 1 medik 0.5     //! warning odd-value 'medic'
            gotomarker top 100 wiat             //! warning surplus-argument 'wait'
            wait 50 wm_endround                 //! warning surplus-argument wm_endround
            alertentity side door               //! warning surplus-argument
            accum 0 bitset 32                   //! warning bit-out-of-range 0
            cvar score set 1                    //! warning cvar-no-effect
            cvar score inc 2                    //! warning cvar-no-effect 1
            cvar g_speed inc 1                  //! warning writes-server-cvar
            set { orign "0 0 0" }               //! warning ignored-key 'origin'
            cvar timelimit inc 1                //! note writes-server-cvar
            constructible_constructxpbonus 7.5  //! note misread-number
            set { description a }               //! warning ignored-key 'message'
            set { description a message a }     //! note ignored-key
            remove gate                         //! note ignored-argument
            """)

    def test_sound_lines_draw_nothing(self):
        self.verify_lines("""
            wm_announce Breach!
            wm_announce "The gate is down!"// a comment may touch a quote
            wait 100//or a number
            accum 0 bitset 31
            accum 0 abort_if_not_bitset 31
            cvar g_gametype abort_if_equal 5
            gotomarker top 100.5 accel wait relative bottom
            playsound sound/a.wav looping volume 96
            playsound sound/a.wav looping forever
            wm_set_main_objective 1 -1
            setchargetimefactor 1 lieutenant .75
            wait random 100 150
            """)

    def test_bytes_that_are_not_read_as_they_look(self):
        self.verify_lines("""
            alertentity café                    //! warning non-ascii
            alertentity alarm//ring             //! warning comment-in-word
            wm_announce "Größe"                 //! warning argument-split 'Gr'
            wm_announce "Die Größe"
            """)
        self.verify("gate {\ndeath {wm_endround //! warning misplaced-brace\n}\n}")
        self.verify("gate {\ndeath {z //! note misplaced-brace\n}\n}")
        self.verify_lines("wm_announce \"" + "a " * 600 + "\" //! warning text-cut")


class Accums(MarkedTest):
    def test_accums_belong_to_their_block(self):
        self.verify(
            block("gate", death="accum 1 set 1\nglobalaccum 2 set 1")
            + block("lamp", activate="""
                accum 1 abort_if_equal 1        //! warning accum-never-written
                accum 2 abort_if_not_equal 1    //! warning accum-never-written globalaccum
                globalaccum 2 abort_if_equal 1
                globalaccum 3 wait_while_equal 0 //! warning accum-never-written
                """)
        )


class Triggers(MarkedTest):
    def test_triggers_that_reach_nothing(self):
        self.verify(
            block("game_manager", trigger__win="wm_endround", trigger__stage1="wait 50")
            + block("gate", death="""
                trigger game_manger win             //! warning missing-block 'game_manager'
                trigger game_manager won            //! warning misspelt-trigger 'win'
                trigger game_manager cleanup        //! note missing-handler
                trigger global cleanup              //! note missing-handler
                trigger GAME_MANAGER STAGE1
                trigger game_manager stage2         //! note missing-handler
                accum 0 set 1
                accum 0 trigger_if_equal 1 self go  //! warning missing-block 'gate'
                """)
        )

    def test_handlers_that_never_run(self):
        self.verify("""
            gate
            {
                death { wait 50
                }
                death { wait 50             //! note duplicate-handler
                }
                trigger a { wait 50
                }
                trigger A { wait 100        //! warning duplicate-handler
                }
                built { wait 50
                }
                built final { wait 100      //! warning shadowed-handler
                }
                decayed finall { wait 50    //! warning event-never-sent 'final'
                }
                pain 50 { wait 50
                }
                pain 20 { wait 100
                }
            }
            GATE                            //! warning duplicate-block
            {
                spawn { wait 50
                }
            }
            """)

    def test_lines_after_a_self_trigger_are_lost_only_if_it_always_waits(self):
        def truck(roll, mark=""):
            caller = "trigger truck roll\nstopsound" + mark
            return block("truck", activate=caller, trigger__roll=roll)

        self.verify(truck("wait 50", " //! warning unreachable-code"))
        self.verify(truck("gotomarker depot 80"))
        self.verify(truck("accum 0 inc 1\naccum 0 abort_if_equal 1\nwait 50"))

    def test_a_wait_in_death_is_judged_by_what_is_at_stake(self):
        def gate(severity, last):
            death = f"wait 500 //! {severity} wait-after-death\n{last}"
            return block("gate", spawn="constructible_class 3", death=death)

        self.verify(gate("note", "stopsound"))
        self.verify(gate("warning", "wm_endround"))

    def test_a_wait_after_remove(self):
        self.verify_lines("remove\nwait 50\nstopsound")
        self.verify_lines("remove\nwait 100 //! warning wait-after-remove\nstopsound")


class Round(MarkedTest):
    def manager(self, lines, **more):
        return block("game_manager", spawn="wm_set_round_timelimit 20\n" + lines, **more)

    def test_a_winner_left_at_minus_one(self):
        self.verify(self.manager("wm_setwinner -1 //! warning no-default-winner"))
        self.verify(self.manager("wm_setwinner -1\nwait 500\nwm_setwinner 0"))
        self.verify(self.manager(
            "wm_setwinner -1 //! note no-default-winner", trigger__lead="wm_setwinner 1"
        ))
        self.write("yard_lms.script", self.manager("wm_setwinner -1"))
        self.assertEqual(self.etscript("check", "yard_lms.script", "--json").records("diagnostic"),
                         [])

    def test_the_defender_is_who_wins_on_time(self):
        self.verify(self.manager("wm_set_defending_team 1\nwm_setwinner 1"))
        self.verify(self.manager("wm_setwinner 1 //! warning defender-mismatch"))
        self.verify(self.manager(
            "wm_set_defending_team 1\nwm_setwinner 0 //! warning defender-mismatch"
        ))

    def test_there_is_no_defender_where_play_decides_who_wins_on_time(self):
        leads = {"trigger__lead": "wm_setwinner 0", "trigger__catch_up": "wm_setwinner 1"}
        self.verify(self.manager("wm_setwinner 1", **leads))

    def test_a_winner_that_comes_too_late(self):
        self.verify_lines("wm_endround\nwm_setwinner 1 //! warning winner-too-late")
        self.verify_lines("wm_setwinner 1\nwait 1500\nwm_endround")
        self.verify(self.manager(
            "", trigger__timelimit_hit="wait 50\nwm_setwinner 1 //! warning winner-too-late"
        ))


if __name__ == "__main__":
    main()
