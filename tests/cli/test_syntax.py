"""The compiler's syntax errors: where they point, and how it reads on after each."""

from harness import main, told
from marked import MarkedTest

GOOD = """\
gate
{
    spawn
    {
        wait 50
    }
    trigger open
    {
        wm_announce "Open"
    }
    death
    {
        trigger game_manager win
    }
}
game_manager
{
    trigger win
    {
        wm_endround
    }
}
"""


class OneSlip(MarkedTest):
    def errors(self, text):
        self.write("a.script", text)
        records = self.etscript("check", "a.script", "--json", status=1).records("diagnostic")
        return [(record["line"], record["column"], record["code"]) for record in records]

    def with_line(self, number, text):
        lines = GOOD.split("\n")
        lines[number - 1] = text
        return "\n".join(lines)

    def test_a_lost_closing_brace_is_traced_to_where_it_opened(self):
        openings = {6: (4, 5), 10: (8, 5), 14: (12, 5), 15: (2, 1), 21: (19, 5), 22: (17, 1)}
        for lost, opened in openings.items():
            with self.subTest(lost=lost):
                found = self.errors(self.with_line(lost, ""))
                self.assertEqual(found, [(*opened, "unclosed-brace")])

    def test_a_lost_opening_brace_is_reported_at_its_header(self):
        for lost, header in {2: (1, 1), 4: (3, 5), 8: (7, 5), 12: (11, 5), 19: (18, 5)}.items():
            with self.subTest(lost=lost):
                found = self.errors(self.with_line(lost, ""))
                self.assertEqual(found, [(*header, "missing-open-brace")])

    def test_each_other_slip_draws_one_error_at_its_cause(self):
        for old, new, expected in [
            ("gate\n{", "gate{\n", (1, 1, "missing-open-brace")),
            ("spawn\n    {", "spawn{\n", (3, 5, "unknown-event")),
            ("death\n    {", "death{\n", (11, 5, "unknown-event")),
            ("open\n    {", "open{\n", (7, 13, "misplaced-brace")),
            ("wm_endround\n    }", "wm_endround}\n", (20, 9, "unknown-action")),
            ("spawn\n    {", "spawn\n    { {", (4, 7, "stray-brace")),
            ("50\n    }", "50 }\n", (4, 5, "unclosed-brace")),
            ("50\n    }", "50\n    } }", (7, 5, "handler-outside-block")),
            ("}\ngame_manager", "} }\ngame_manager", (15, 3, "stray-brace")),
            ("}\ngame_manager", "}\nthe manager\ngame_manager", (16, 1, "missing-open-brace")),
            ('Open"', "Open", (9, 21, "unclosed-string")),
            ("wait 50", "set x origin 0", (5, 9, "missing-open-brace")),
            ("wait", "Wait", (5, 9, "unknown-action")),
        ]:
            with self.subTest(new=new):
                self.assertEqual(self.errors(GOOD.replace(old, new, 1)), [expected])

    def test_the_caret_stands_under_the_word_whatever_the_indentation(self):
        self.write("a.script", b"gate\r\n{\r\n\tdeath\r\n\t{\r\n\t\twm_anounce x\r\n\t}\r\n}\r\n")
        out = self.etscript("check", "a.script", status=1).out
        _, error, source, caret, fix, *_ = out.splitlines()
        self.assertRegex(error, r"^a.script:5:3: error: .*wm_announce.* \[unknown-action\]$")
        self.assertEqual(source, "    5 |         wm_anounce x")
        self.assertEqual(caret, "      |         ^~~~~~~~~~")
        self.assert_names(fix, "wm_announce", "wm_anounce")
        self.assert_pinned(out)

    def test_an_unclosed_brace_shows_both_ends(self):
        self.write("a.script", self.with_line(6, ""))
        out = self.etscript("check", "a.script", status=1).out
        lines = out.splitlines()
        self.assertRegex(lines[1], r"^a.script:4:5: error: .*spawn.* \[unclosed-brace\]$")
        self.assertEqual(lines[2:4], ["    4 |     {", "      |     ^"])
        self.assertRegex(lines[4], "^a.script:7:5: note: ")
        self.assertEqual(lines[5:7], ["    7 |     trigger open", "      |     ^~~~~~~"])
        self.assert_pinned(out)


class Recovery(MarkedTest):
    def test_every_error_is_found_in_one_pass(self):
        self.verify("""
            gate
            {
                spawn
                {                                   //! error unclosed-brace
                    wiat 50                         //! error unknown-action 'wait'
                death
                {
                    accum 12 set 1                  //! error bad-accum-index
                }
            }
            lamp                                    //! error missing-open-brace
                spawn
                {
                    setstate lamp                   //! error missing-argument STATE
                }
            }
            }                                       //! error stray-brace
            truck
            {
                rebrith                             //! error unknown-event 'rebirth'
                {
                    wm_camo 1                       //! error foreign-action 'Eastern Front'
                }
            }
            """)

    def test_an_unknown_action_does_not_hide_the_rest_of_its_block(self):
        self.verify_lines("""
            wm_anounce "Down!"      //! error unknown-action
            wm_setwinner allies     //! warning team-by-name
            """)

    def test_a_handler_that_takes_the_brace_of_a_create(self):
        self.verify("""
            game_manager
            {
                spawn               //! error missing-open-brace
                    create
                    {
                        classname info_notnull
                    }
                    create
                    {
                        classname info_notnull
                    }
                    wait 50
                }
                trigger win
                {
                    wm_endround
                }
            }
            gate
            {
                death
                {
                    wait            //! error missing-argument
                }
            }
            """)

    def test_each_brace_that_touches_a_word_is_shown(self):
        self.verify("""
            gate
            {
                spawn{              //! error unknown-event
                    wait 50
                }
                death{              //! warning misplaced-brace
                    wait 50
                }
            }
            """)

    def test_what_the_game_accepts_is_no_error(self):
        self.verify("""
            entity gate
            { {
                SPAWN { }
                death { wait 50
                } }
            lamp { trigger "two words"
                { "wait" 50 /* a
                              comment */
                }
            }
            """)

    def test_the_games_limits_are_exact(self):
        def handlers(count):
            return "gate\n{\n" + "".join(f"trigger t{i} {{ }}\n" for i in range(count))

        self.verify(handlers(196) + "}")
        self.verify(handlers(196) + "death { } //! error too-many-handlers\n}")
        self.verify_lines("wait 50\n" * 195)
        self.verify_lines("wait 50\n" * 195 + "wait 50 //! error too-many-actions")

    def test_a_flood_of_errors_is_cut_short(self):
        self.write("a.script", "".join(f"b{i} {{ spawn {{\nx{i}\n}} }}\n" for i in range(1500)))
        records = self.etscript("check", "a.script", "--json", status=1).records("diagnostic")
        self.assertEqual((len(records), records[-1]["code"]), (1001, "too-many-errors"))
        self.assert_pinned(told(records[-1]))


if __name__ == "__main__":
    main()
