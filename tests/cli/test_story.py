"""What `run` tells of vehicles and of repeats, and the parts of a trace."""

from harness import CliTest, main
from road import STUCK, WON, line_of, write_road


class Story(CliTest):
    def test_a_vehicle_starts_and_stops_for_a_reason(self):
        write_road(self, STUCK + "0:30 allies destroy barrier\n0:31 allies enter pusher\n")
        text = self.etscript("run", "road.script", "road.events").out
        self.assert_pinned(text, "the barrier stands", line_of("abort_if_not_bitset 0"), "0:12.000")
        self.assertEqual((text.count("starts to move"), text.count("stops")), (2, 2))

    def test_lines_that_come_in_turn_are_counted(self):
        write_road(self, "+5s axis build barrier\n+5s allies destroy barrier\n" * 20)
        text = self.etscript("run", "road.script", "road.events").out
        self.assert_pinned(text, "19 more times")

    def test_the_rest_of_a_turn_is_not_lost(self):
        self.write("a.script", "bell { trigger a { }\ntrigger b { }\ntrigger c { } }")
        self.write("a.events", "".join(f"+1s bell trigger {name}\n" for name in "abababac"))
        self.assert_pinned(self.etscript("run", "a.script", "a.events").out, "0:07.000", "0:08.000")

    def test_an_entity_that_keeps_losing_handlers_is_told_of_a_few_times(self):
        handlers = "".join(f"trigger t{n} {{ wait 5000\naccum 0 inc 1\n}}\n" for n in range(9))
        self.write("a.script", f"bell {{\n{handlers}}}")
        self.write("a.events", "".join(f"+1s bell trigger t{n}\n" for n in range(9)))
        self.assert_pinned(self.etscript("run", "a.script", "a.events").out, "--trace")
        records = self.etscript("run", "a.script", "a.events", "--json").records("discarded")
        self.assertEqual(len(records), 8)


class Trace(CliTest):
    def traced(self, *options):
        write_road(self, WON)
        return self.etscript("run", "road.script", "road.events", "--trace", *options)

    def test_from_a_time(self):
        whole = self.traced("--json").records("action")
        late = self.traced("--json", "--from", "12s").records("action")
        self.assertEqual(late, [each for each in whole if each["ms"] >= 12000])
        self.assertLess(0, len(late))
        self.assert_pinned(self.traced("--from", "0:20").out, "wm_endround")

    def test_only_an_entity(self):
        whole = self.traced("--json").records("action")
        own = self.traced("--json", "--only", "SAFE").records("action")
        self.assertEqual(own, [each for each in whole if each["entity"] == "safe"])
        self.assertEqual(len(own), 3)

    def test_a_watched_number_or_condition(self):
        changes = self.traced("--json", "--watch", "accum truck 3").records("watch")
        line = line_of("accum 3 inc 1")
        self.assertEqual([(r["value"], r["line"]) for r in changes], [(n, line) for n in (1, 2, 3)])
        self.assert_pinned(self.traced("--watch", "safe_zone is visible").out, "false", "true")

    def test_names_that_find_nothing(self):
        write_road(self, WON)
        self.assert_unusable(["run", "road.script", "--only", "trukc"], "truck")
        self.assert_unusable(["run", "road.script", "--watch", "accum trukc 1"], "truck")

    def test_a_trace_that_would_end_before_it_begins(self):
        write_road(self, WON)
        self.assert_unusable(["run", "road.script", "--from", "2:00", "--until", "1:00"], "--until")


if __name__ == "__main__":
    main()
