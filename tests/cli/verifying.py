"""What the tests of `verify` share: pieces of scripts and maps, and ways to ask for a verdict."""

from harness import CliTest, told

SPAWN = "spawn {\n wm_set_round_timelimit 5\n wm_setwinner 0\n }\n"
WIN = "trigger win {\n wm_setwinner 1\n wm_endround\n }\n"


def block(name, *handlers):
    return f"{name} {{\n{''.join(handlers)}}}\n"


def handler(header, *lines):
    return header + " {\n" + "".join(f" {line}\n" for line in lines) + "}\n"


def entity(classname, **keys):
    pairs = {"classname": classname, **keys}
    return "{\n" + "".join(f'"{key}" "{value}"\n' for key, value in pairs.items()) + "}\n"


def target(name):
    """A dynamite objective of the Axis."""
    return entity(
        "func_explosive", scriptname=name, targetname=name, constructible_class=3
    ) + entity(
        "trigger_objective_info", target=name, targetname=f"{name}_zone", track=name, spawnflags=1
    )


def counters(count):
    """A script whose situations are too many to search: each switch counts on its own."""
    tests = [f"trigger switch{n} check" for n in range(count)]
    return block("game_manager", SPAWN, WIN) + "".join(
        block(
            f"switch{n}",
            handler("activate", "accum 0 inc 1", *tests),
            handler("trigger check", "accum 0 trigger_if_equal 1000 game_manager win"),
        )
        for n in range(count)
    )


class VerifyTest(CliTest):
    def verify(self, script, *options, entities=None, rules=None, status=1):
        self.write("a.script", script.encode())
        if entities is not None:
            self.write("a.ent", entity("worldspawn") + entity("script_multiplayer") + entities)
        if rules is not None:
            self.write("a.rules", rules)
        self.options = options
        files = ["a.script"] + ["a.rules"] * (rules is not None)
        return self.etscript("verify", *files, "--json", *options, status=status)

    def finding(self, script, code, *options, **rest):
        """The only finding, which must have this code."""
        result = self.verify(script, *options, **rest)
        self.assertEqual([found["code"] for found in result.records("finding")], [code])
        self.assertEqual(result.records()[-1]["verdict"], "violated")
        return result.record("finding")

    def assert_worded(self, found, *facts):
        """Pins a finding's message, which names the facts, and its advice."""
        self.assert_names(found["message"], *facts)
        self.assert_pinned(f"{told(found)}\n{found['cure']}")

    def verified(self, script, *options, **rest):
        result = self.verify(script, *options, status=0, **rest)
        self.assertEqual(result.records()[-1]["verdict"], "verified")
        return result

    def replay(self, found, status=0):
        self.write("found.events", found["events"])
        arguments = ("run", "a.script", "found.events", "--json", *self.options)
        result = self.etscript(*arguments, status=status)
        self.assertEqual(result.records("refused"), [])
        return result.record("result")

    def line_of(self, text):
        lines = (self.folder / "a.script").read_text().splitlines()
        return [line.strip() for line in lines].index(text) + 1
