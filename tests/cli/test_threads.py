"""The commands that use several threads give the same answer on any number. CI runs these under
ThreadSanitizer too."""

from harness import ROOT, CliTest, main


class Threads(CliTest):
    def assert_same_on_any_number(self, *arguments, status):
        alone = self.etscript(*arguments, "--json", "--threads", 1, status=status).out
        for threads in (2, 7):
            together = self.etscript(*arguments, "--json", "--threads", threads, status=status)
            self.assertEqual(together.out, alone)

    def test_verify(self):
        self.write("a.rules", "never truck is destroyed and barrier is built\npossible ended\n")
        script = ROOT / "maps" / "escort.script"
        self.assert_same_on_any_number("verify", script, "a.rules", status=1)

    def test_verify_a_folder(self):
        for name in ("attack_defend", "capture_the_flag", "escort"):
            for ending in ("script", "ent", "rules"):
                file = f"{name}.{ending}"
                self.write(f"all/{file}", (ROOT / "maps" / file).read_bytes())
        self.assert_same_on_any_number("verify", "all", status=0)

    def test_simulate(self):
        script = ROOT / "maps" / "attack_defend.script"
        self.assert_same_on_any_number("simulate", script, "--rounds", 200, status=0)


if __name__ == "__main__":
    main()
