"""Just past each limit of docs/limits.md, with 1 GB of address space and few seconds to use."""

import os
import resource
import struct
import zipfile

from harness import CliTest, main
from sample import write_map
from verifying import SPAWN, WIN, block, entity, handler

MB = 1024 * 1024
MANAGER = block("game_manager", SPAWN, WIN)
WORLD = entity("worldspawn") + entity("script_multiplayer")


def confine():
    """A sanitizer reserves terabytes, and is several times slower."""
    if not os.environ.get("ETSCRIPT_SANITIZE"):
        resource.setrlimit(resource.RLIMIT_AS, (1024 * MB, 1024 * MB))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def numbered(line, count):
    return "".join(line.replace("$", str(n)) for n in range(count))


def switches(count, bystanders=0, goal=1000):
    """Each switch counts on its own, and each bystander makes every situation larger."""
    press = handler(
        "activate",
        "accum 0 inc 1",
        "trigger global count",
        f"accum 0 trigger_if_equal {goal} game_manager win",
    )
    count_all = handler("trigger count", *(f"accum {n} inc 1" for n in range(8)))
    return (
        MANAGER
        + numbered(block("switch$", press), count)
        + numbered(block("bystander$", count_all), bystanders)
    )


def objects_with_goals(count):
    gold = block("$_gold", handler("trigger stolen", "accum 0 set 1"))
    return numbered(gold + block("$_goal", handler("death", "accum 0 set 1")), count)


class LimitTest(CliTest):
    def setUp(self):
        super().setUp()
        write_map(self)

    def attempt(self, command, content, status):
        """`content` is that of the command's last word: text, or a number of zero bytes."""
        arguments = command.split()
        if isinstance(content, int):
            os.truncate(self.write(arguments[-1], b""), content)
        elif content is not None:
            self.write(arguments[-1], content if isinstance(content, bytes) else content.encode())
        return self.etscript(*arguments, status=status, prepare=confine)

    def expect(self, fact, command, content=None, status=2, also=()):
        """Pins the first line that has the fact, which is mostly the limit."""
        with self.subTest(command, fact=fact):
            result = self.attempt(command, content, status)
            lines = (result.out + result.err).splitlines()
            line = next((line for line in lines if fact in line), lines[0])
            self.assert_pinned(line, fact, *also)


class Files(LimitTest):
    def test_sizes(self):
        for megabytes, command in [
            (8, "check big.script"),
            (16, "run town.script --map big.ent"),
            (256, "run town.script --map big.map"),
            (16, "run town.script big.events"),
            (16, "verify town.script big.rules"),
            (1, "run town.script --actions big.actions"),
            (1, "run town.script --config big.cfg"),
            (1, "run town.script --config big.config"),
            (64, "check town.script --baseline big.baseline"),
            (1, "new big --from big.ini"),
        ]:
            self.expect(f"{megabytes} MB", command, megabytes * MB + 1, also=command.split()[-1:])

    def test_a_stream_without_end(self):
        self.expect("8 MB", "check /dev/zero")
        self.expect("16 MB", "run town.script /dev/zero")

    def test_objective_texts(self):
        self.write("town.objdata", b" " * (MB + 1))
        self.expect("town.objdata", "run town.script", also=["1 MB"])

    def test_the_other_files_of_a_map(self):
        self.write("m/maps/a.script", MANAGER)
        for name in ("scripts/a.arena", "sound/scripts/a.sounds", "sound/maps/a.sps"):
            path = self.write(f"m/{name}", b" " * (MB + 1))
            self.expect(path.name, "check m/maps/a.script", also=["1 MB"])
            path.unlink()

    def test_a_message_to_the_debugger(self):
        header = f"Content-Length: {64 * MB + 1}\r\n\r\n"
        self.assert_pinned(self.etscript("dap", stdin=header, status=2).err, "64 MB")

    def test_the_sizes_of_brushes(self):
        run = "run town.script --map"
        header = struct.pack("<4s3I48x2I72x", b"IBSP", 47, 144, 0, 144, 40 * 65_537)
        self.expect("65536", f"{run} a.bsp", header)
        face = "( 0 0 $ ) ( 0 1 0 ) ( 0 0 1 ) town/wood 0 0 0 1 1 0 0 0\n"
        thing = WORLD + '{\n"classname" "CLASS"\n{\n' + numbered(face, 65) + "}\n}\n"
        self.expect("64", f"{run} a.map", thing.replace("CLASS", "func_door"), also=["func_door"])
        self.write("a.script", MANAGER)
        self.attempt("run a.script --map a.map", thing.replace("CLASS", "func_static"), 0)

    def test_a_package_that_unpacks_to_too_much(self):
        with zipfile.ZipFile(self.folder / "a.pk3", "w", zipfile.ZIP_DEFLATED) as package:
            package.writestr("maps/a.script", b" " * (8 * MB + 1))
        self.expect("a.pk3:maps/a.script", "check a.pk3", also=["8 MB"])

    def test_a_package_that_lies_about_a_size(self):
        with zipfile.ZipFile(self.folder / "a.pk3", "w", zipfile.ZIP_DEFLATED) as package:
            package.writestr("maps/a.script", b" " * (9 * MB))
        lie = (self.folder / "a.pk3").read_bytes().replace(struct.pack("<I", 9 * MB), b"\1\0\0\0")
        self.assertIn("a.pk3:maps/a.script: ", self.attempt("check a.pk3", lie, 2).err)

    def test_maps(self):
        run = "run town.script --map"
        self.expect("60000", f"{run} a.ent", WORLD + '{ "classname" "a" }\n' * 59_999)
        self.expect("64", f"{run} a.ent", "{\n" + numbered("k$ v\n", 65) + "}")
        self.expect("2048", f"{run} a.ent", "{\n" + numbered(f"k$ {'v' * 100}\n", 30) + "}")
        header = struct.pack("<4s3I128x", b"IBSP", 47, 144, 16 * MB + 1)
        self.expect("16 MB", f"{run} a.bsp", header)
        face = "( 0 0 $ ) ( 0 1 0 ) ( 0 0 1 ) common/origin 0 0 0 1 1 0 0 0\n"
        mover = '{\n"classname" "script_mover"\n{\n' + numbered(face, 65) + "}\n}\n"
        self.expect("64", f"{run} a.map", WORLD + mover)

    def test_a_mods_actions(self):
        command = "run town.script --actions a.actions"
        self.expect("500", command, numbered("act$\n", 501))
        self.expect("6", command, "act" + numbered(" p$", 7))

    def test_configs(self):
        config = "run town.script --config a.config"
        self.expect("50,000", config, "init {\n" + "set a 1\n" * 17_000 + "}")
        self.expect("1000", config, numbered("map m$ { }\n", 1001))
        self.expect("256", config, numbered("#define M$ 1\n", 257) + "init { }")
        self.expect("32", config, '#include "a.config"\n' * 33 + "init { }")

    def test_what_a_config_leads_to(self):
        cfg = "run town.script --config a.cfg"
        self.expect("[config-loop]", cfg, "set a 1\nexec a.cfg\nexec a.cfg\n", status=0)
        self.expect("[config-loop]", cfg, 'set a "vstr a; vstr a"\nvstr a\n', status=0)
        self.expect("a.cfg:50001: warning", cfg, "set a 1\n" * 50_002, status=0,
                    also=["50,000"])


class Scripts(LimitTest):
    def test_words(self):
        self.expect("1048576", "check a.script", "a\n" * 600_000)

    def test_braces_may_nest_to_any_depth(self):
        self.expect("[unclosed-brace]", "run a.script", "a {" * 300_000, status=1)

    def test_entities(self):
        self.expect("60,000", "run a.script", numbered("b$ { }\n", 60_001))
        self.expect("60,000", "check a.script")

    def test_trigger_depth(self):
        script = block("a", *(handler(on, "trigger self x") for on in ("spawn", "trigger x")))
        self.expect("[endless-recursion]", "run a.script", script, status=1)

    def test_work_in_a_frame(self):
        doubling = (handler(f"trigger t{n}", *[f"trigger self t{n + 1}"] * 2) for n in range(60))
        script = block("a", handler("spawn", "trigger self t0"), *doubling)
        for command in ("check", "run", "verify", "simulate"):
            self.expect("[trigger-storm]", f"{command} a.script", script, status=1)

    def test_links(self):
        script = MANAGER + numbered(block("b$", handler("trigger x", "trigger global x")), 2100)
        self.expect("200000", "graph a.script", script)
        self.expect("8,000,000", "verify a.script")


class EventLogs(LimitTest):
    def test_each_limit(self):
        wide = "1s expect " + "running and " * 2000 + "running\n"
        for limit, log in [
            ("100000", "case a\n" * 100_001),
            ("100", "config a.cfg\n" * 101),
            ("1000000", wide * 251),
            ("100", "1s expect " + "(" * 101 + "running" + ")" * 101),
            ("5000", "let a0 = 1\n" + "".join(f"let a{n + 1} = a{n} + a{n}\n" for n in range(60))),
            ("1000", numbered("let a$ = 1\n", 1001)),
            ("4096", numbered('1s expect announced "$"\n', 4097)),
            ("600m", "1s allies escort zone for 601m"),
            ("24", "36000:00 gate death"),
        ]:
            self.expect(limit, "run town.script a.events", log)

    def test_escorts_at_once(self):
        log = "1s allies escort zone for 1m\n" * 17
        self.expect("16", "run town.script a.events", log, status=0)

    def stops_without_a_winner(self, limit, script, log):
        self.write("a.script", script)
        log += "end expect winner axis\n"
        self.expect("[past-limit]", "run a.script a.events", log, status=1, also=[limit])
        self.expect("cannot tell who wins", "run a.script a.events", status=1)
        self.etscript("test", "a.events", status=1)
        played = self.etscript("run", "a.script", "a.events", "--json", status=1)
        self.assertIsNone(played.records("result")[0]["winner"])

    def test_charges(self):
        script = MANAGER + block("gate", handler("dynamited", "accum 0 inc 1"))
        self.write("a.script", script)
        self.attempt("test a.events", "1s allies plant gate\n" * 128 + "2s expect running\n", 0)
        self.stops_without_a_winner("128", script, "1s allies plant gate\n" * 129)

    def test_a_limit_is_not_the_error_that_a_test_expects(self):
        self.write("a.script", MANAGER + block("gate", handler("dynamited", "accum 0 inc 1")))
        log = "1s allies plant gate\n" * 129 + "2s expect ended by error\n"
        self.attempt("test a.events", log, 1)

    def test_pauses_close_together(self):
        """The game looks in on a pause every 15 s, and each time finds the next one just begun."""
        log = "".join(f"{1000 + 14900 * n} pause\n+4s unpause\n" for n in range(17))
        self.stops_without_a_winner("16", MANAGER, "set match_timeoutlength 900\n" + log)

    def test_many_objects_find_their_goals(self):
        self.write("a.script", MANAGER + objects_with_goals(200))
        log = "1s allies steal 199_gold\n2s allies secure 199_gold\n"
        self.attempt("test a.events", log + "3s expect accum 199_goal 0 == 1\n", 0)

    def test_too_many_objects_to_match(self):
        script = MANAGER + objects_with_goals(1500)
        self.stops_without_a_winner("2000", script, "1s allies steal 0_gold\n")

    def test_rounds_of_a_match(self):
        self.expect("100", "match town.script a.events", "case a\n" * 101)

    def test_rounds_of_a_report(self):
        self.write("a.events", "case a\n" * 102)
        self.etscript("run", "town.script", "a.events", "--report", "a.html", prepare=confine)
        self.assertIn('"leftOut":2', (self.folder / "a.html").read_text())


class ServerLogs(LimitTest):
    IMPORT = "import --script town.script a.log"
    START = "0 InitGame: \\mapname\\town\n"

    def test_a_long_line(self):
        self.expect("town", "import a.log", "x" * (20 * MB) + "\n" + self.START, status=0)

    def test_many_loads(self):
        self.expect("30000", "import a.log", (self.START + "1 ShutdownGame:\n") * 30_000, status=0)

    def test_a_long_round(self):
        for lines in ("44000000 Repair: 1\n", "1000 Repair: 1\n" * 500_001):
            self.expect("500000", self.IMPORT, self.START + lines, status=None)


class Options(LimitTest):
    def test_each_limit(self):
        self.expect("1000000", "simulate town.script --rounds 1000001")
        self.expect("31", "simulate town.script --bots 32")
        self.expect("50", "simulate town.script --sweep timelimit=1" + ",1" * 50)
        self.expect("41", "new escort " + "a" * 42)


class Searches(LimitTest):
    def stops(self, command, script, *facts):
        """How far it gets depends on the machine, so nothing is pinned."""
        self.assert_names(self.attempt(command, script, 3).out, *facts)

    def test_the_default_memory_with_many_threads(self):
        megabytes = "--max-memory 20" if os.environ.get("ETSCRIPT_SANITIZE") else ""
        command = f"verify --threads 64 --max-seconds 600 {megabytes} a.script"
        self.stops(command, switches(200, 200, goal=15000), "--max-memory")

    def test_memory_that_fills_in_one_step(self):
        command = "verify --max-memory 50 --max-seconds 600 a.script"
        self.stops(command, switches(700, 200), "50 MB", "--max-memory")

    def test_time_that_runs_out_in_one_step(self):
        self.stops("verify --max-seconds 1 a.script", switches(5000), "1 s", "--max-seconds")

    def test_more_threads_than_there_is_room_for(self):
        result = self.attempt("simulate town.script --rounds 50 --threads 256 --json", None, 0)
        self.assertEqual((result.record("batch")["rounds"], result.records("finding")), (50, []))


if __name__ == "__main__":
    main()
