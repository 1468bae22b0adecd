"""`verify FOLDER`: every map of a server or a repository."""

from harness import main
from servers import ServerTest
from verifying import SPAWN, WIN, block, entity, handler, target

MANAGER = block("game_manager", SPAWN, WIN)
SOUND = MANAGER + block("gate", handler("death", "trigger game_manager win"))
LATE = SOUND.replace("wm_setwinner 1", "wait 2000\nwm_setwinner 1")
ENTITIES = entity("worldspawn") + entity("script_multiplayer") + target("gate")
PRESS = handler("activate", "accum 0 inc 1", "accum 0 trigger_if_equal 200 game_manager win")
COUNTERS = MANAGER + "".join(block(f"switch{n}", PRESS) for n in range(5))


class Folder(ServerTest):
    def verdicts(self, *arguments, status):
        result = self.etscript("verify", *arguments, "--json", status=status)
        return [each["verdict"] for each in result.records("verdict")]

    def test_each_script_has_a_row_and_each_fault_its_line(self):
        self.write("league/a.script", SOUND)
        self.write("league/a.ent", ENTITIES)
        self.write("league/more/b.script", LATE)
        self.write("league/more/c.script", "game_manager {\nspawn {\nwiat 5\n}\n}\n")
        result = self.etscript("verify", "league", status=1)
        self.assert_pinned(result.out, "wrong-winner", "unknown-action")
        self.assertEqual(self.etscript("verify", "league", "--threads", "1", status=1), result)

    def test_the_rules_beside_a_script_count(self):
        self.write("league/b.script", LATE)
        self.write("league/b.rules", "ignore wrong-winner\n")
        self.assertEqual(self.verdicts("league", status=0), ["verified"])

    def test_a_server_s_maps_have_its_overrides(self):
        self.install("a", SOUND, ENTITIES)
        self.install("b", SOUND, ENTITIES)
        self.write("et/legacy/mapscripts/b.script", LATE)
        self.assertEqual(self.verdicts("et", status=1), ["verified", "violated"])

    def test_a_fault_outranks_an_open_map(self):
        self.write("league/a.script", COUNTERS)
        self.assertEqual(self.verdicts("league", "--max-memory", "1", status=3), ["incomplete"])
        self.write("league/b.script", LATE)
        verdicts = self.verdicts("league", "--max-memory", "1", "--threads", "2", status=1)
        self.assertEqual(verdicts, ["incomplete", "violated"])

    def test_a_map_that_outgrows_its_share_of_memory_gets_all(self):
        for name in "abcdefgh":
            self.write(f"league/{name}.script", COUNTERS if name == "a" else SOUND)
        alone = self.etscript("verify", "league/a.script", "--json").record("verdict")
        megabytes = str(alone["bytes"] // 2**20 * 2 + 2)
        verdicts = self.verdicts("league", "--max-memory", megabytes, "--threads", "8", status=0)
        self.assertEqual(set(verdicts), {"verified"})

    def test_a_file_that_cannot_be_used_does_not_stop_the_rest(self):
        self.write("league/a.script", SOUND)
        self.write("league/a.rules", "nevr winner axis\n")
        self.write("league/b.script", SOUND)
        result = self.etscript("verify", "league", status=2)
        self.assert_pinned(result.out + result.err, "a.rules", "1 not searched")

    def test_what_is_for_one_map_is_refused(self):
        self.write("league/a.script", SOUND)
        self.write("empty/notes.txt", "")
        for arguments in ("league --save x.events", "league x.rules", "league --map x", "empty"):
            with self.subTest(arguments):
                self.assert_unusable(["verify", *arguments.split()])


if __name__ == "__main__":
    main()
