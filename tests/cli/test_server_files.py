"""Where a server's files are found, and which packages it can read."""

import io
import resource
import zipfile

from harness import main, package
from servers import DEPOT, DEPOT_ENTITIES, AuditTest, bsp, with_limit

MAP = {"maps/depot.bsp": bsp(DEPOT_ENTITIES), "maps/depot.script": DEPOT}
NEEDS_A_LIFT = DEPOT.replace("wait 200", "alertentity lift")


class FilesTest(AuditTest):
    def limit(self, *arguments):
        result = self.etscript("settings", *(arguments or ["et"]), "--json")
        return result.record("settings")["timelimit"]


class HomePath(FilesTest):
    def setUp(self):
        super().setUp()
        self.install()

    def test_the_order_of_search(self):
        for minutes, path in [
            (19, "home/etmain/a.pk3"),
            (18, "et/legacy/a.pk3"),
            (17, "home/legacy/a.pk3"),
            (16, "et/etmain/maps/depot.script"),
            (15, "home/etmain/maps/depot.script"),
            (14, "et/legacy/maps/depot.script"),
            (13, "home/legacy/maps/depot.script"),
        ]:
            script = with_limit(minutes)
            is_packed = path.endswith(".pk3")
            self.write(path, package({"maps/depot.script": script}) if is_packed else script)
            self.assertEqual(self.limit("et", "--home", "home"), minutes)
        self.assertEqual(self.limit("et/legacy", "--home", "home"), 13)
        self.assertEqual(self.limit(), 14)
        self.assert_unusable(["check", "et", "--home", "nowhere"], "nowhere", "--home")

    def test_the_usual_place(self):
        self.write(".etlegacy/legacy/mapscripts/depot.script", with_limit(7))
        self.assertEqual(self.limit(), 20)
        self.write("et/etlded.x86_64", "")
        self.assertEqual(self.limit(), 7)
        self.write("et/.etlegacy/legacy/mapscripts/depot.script", with_limit(8))
        self.assertEqual(self.limit(), 8)

    def test_a_start_script_names_it(self):
        self.write("et/my home/legacy/cup.cfg", 'set g_customConfig ""\nset g_userTimeLimit 7')
        for name, text in [
            ("start.sh", '# +exec old\n./etlded +set fs_homepath "$PWD/my home" +exec cup'),
            ("start.bat", 'etlded.exe +set fs_homepath "%~dp0my home" +exec cup.cfg\r\n'),
        ]:
            path = self.write(f"et/{name}", text)
            self.assertEqual(self.limit(), 7)
            path.unlink()

    def test_a_start_script_has_other_commands_too(self):
        self.write("et/legacy/cup.cfg", 'set g_customConfig ""\nset g_userTimeLimit 7')
        start = "chmod +x etlded\n./etlded +set dedicated 2 +exec cup \\\n %s > log 2>&1\n"
        self.write("et/start.sh", start % "+set g_userTimeLimit 9")
        self.assertEqual(self.limit(), 9)
        self.write("et/start.sh", start % "+map dpot")
        self.assertIn("map-missing", self.etscript("check", "et", status=1).codes())
        self.write("et/start.sh", start % "+map $FIRST")
        self.assertIn("command-not-followed", self.etscript("check", "et").codes())

    def test_one_that_is_not_here_is_pointed_out(self):
        self.write("et/start.sh", "./etlded +set fs_homepath $DATA")
        self.finds("start.sh:0: warning config-missing", naming=["--home"])


class Mods(FilesTest):
    def setUp(self):
        super().setUp()
        self.install()
        self.write("et/legacy/maps/depot.script", with_limit(7))
        self.write("et/nq/maps/depot.script", with_limit(8))

    def test_two_draw_a_question(self):
        for command in ("check", "settings", "run", "verify"):
            self.assert_unusable([command, "et"], "--mod", "legacy", "nq")
        self.assert_unusable(["check", "et", "--mod", "jaymod"], "jaymod")

    def test_the_ways_to_answer(self):
        for arguments, limit in [
            ("et --mod NQ", 8),
            ("et --mod etmain", 20),
            ("et --dialect legacy", 7),
            ("et/nq", 8),
        ]:
            self.assertEqual(self.limit(*arguments.split()), limit, arguments)
        self.write("et/start.sh", "./etlded +set fs_game nq")
        self.assertEqual(self.limit(), 8)

    def test_any_folder_with_game_code_is_one(self):
        self.write("et/mine/qagame.mp.x86_64.so", "")
        self.write("et/mine/maps/depot.script", with_limit(9))
        self.assert_unusable(["check", "et"], "mine")
        self.assertEqual(self.limit("et", "--mod", "mine"), 9)


class Names(FilesTest):
    def test_legacy_asks_for_a_map_in_small_letters(self):
        self.install("Depot")
        self.write("et/legacy/server.cfg", "map Depot")
        self.write("et/legacy/mapscripts/depot.script", with_limit(7))
        self.assertEqual((self.limit(), self.check()), (7, []))

    def test_a_loose_map_with_capitals(self):
        self.write_map("et/etmain/maps/Depot")
        self.write("et/legacy/server.cfg", "map Depot")
        self.finds("server.cfg:1: error map-missing", naming=["Linux"], status=1)
        self.assertEqual(self.check("et", "--windows"), [])

    def test_a_loose_script_with_capitals(self):
        self.install()
        self.write("et/etmain/maps/Depot.script", with_limit(7))
        self.assertEqual((self.limit(), self.limit("et", "--windows")), (20, 7))
        self.finds("maps/Depot.script:0: warning override-unused", naming=["depot"])

    def test_a_folder_or_config_with_capitals(self):
        self.install()
        self.write("et/legacy/server.cfg", "set g_customConfig cup")
        self.write("et/legacy/Configs/cup.config", "init { set g_userTimeLimit 7 }")
        self.assertEqual((self.limit(), self.limit("et", "--windows")), (20, 7))

    def test_a_server_of_one_cfg(self):
        self.write_map("et/etmain/maps/depot")
        self.write("et/etmain/autoexec.cfg", 'set g_customConfig ""\nset g_userTimeLimit 7')
        self.assertEqual(self.limit(), 7)

    def test_a_repository_may_keep_its_maps_anywhere(self):
        self.write("league/mapscripts/depot.script", NEEDS_A_LIFT)
        for name, content in [
            ("maps/depot.pk3", package(MAP)),
            ("downloads/pack.pk3", package(MAP)),
            ("entities/depot.ent", DEPOT_ENTITIES),
        ]:
            path = self.write(f"league/{name}", content)
            self.finds("depot.script:30: error missing-entity", "league", status=1)
            path.unlink()

    def test_a_leftover_script_in_a_package(self):
        self.write("et/etmain/depot.pk3", package({**MAP, "maps/depot_old.script": NEEDS_A_LIFT}))
        self.finds("maps/depot_old.script:0: note override-unused")


def package_with(name, method=zipfile.ZIP_STORED, extra=b""):
    """The map, with one more file."""
    data = io.BytesIO(package({key: value for key, value in MAP.items() if key != name}))
    with zipfile.ZipFile(data, "a") as archive:
        entry = zipfile.ZipInfo(name)
        entry.compress_type, entry.extra = method, extra
        archive.writestr(entry, DEPOT)
    return data.getvalue()


class Packages(FilesTest):
    def test_what_the_game_reads_though_other_programs_do_not(self):
        for content in [
            b"#!/bin/sh\n" + package(MAP),
            package_with("readme.txt", extra=b"\x01\x99\xff\x7fabcd"),
            package_with("caf\xe9.txt").replace("\xe9".encode(), b"\xe9\xe9"),
        ]:
            self.write("a.pk3", content)
            self.assertEqual((self.check("a.pk3"), len(self.scripts)), ([], 1))

    def test_what_the_game_cannot_unpack(self):
        for name in ("maps/depot.script", "textures/wall.tga"):
            for method in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
                self.write("a.pk3", package_with(name, method))
                self.finds("a.pk3:0: error package-unreadable", "a.pk3", naming=[name], status=1)
        self.write("et/etmain/a.pk3", package_with("textures/wall.tga", zipfile.ZIP_BZIP2))
        self.finds("a.pk3:0: error package-unreadable", status=1)
        self.write("a.pk3", package_with("maps/depot.script", zipfile.ZIP_BZIP2))
        self.assert_unusable(["run", "a.pk3"], "maps/depot.script", "Deflate")

    def test_an_empty_one_does_no_harm(self):
        self.install()
        self.write("et/etmain/empty.pk3", package({}))
        self.assertEqual(self.check(), [])

    def test_a_git_lfs_pointer(self):
        self.write_map()
        for name, command in [
            ("a.pk3", "check"),
            ("a.script", "check"),
            ("a.bsp", "run depot.script --map"),
        ]:
            self.write(name, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
            self.assert_unusable([*command.split(), name], name, "git lfs pull")

    def test_more_than_can_be_open_at_once(self):
        for number in range(100):
            self.install(f"m{number}")
        result = self.etscript(
            "check", "et", "--json",
            prepare=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)),
        )
        self.assertEqual(len(result.records("subject")), 100)

    def test_a_large_folder_still_finds_a_map_in_other_case(self):
        for number in range(40):
            self.write(f"many/m{number}.script", NEEDS_A_LIFT)
        self.write("many/M39.ENT", DEPOT_ENTITIES)
        self.finds("m39.script:30: error missing-entity", "many", status=1)


if __name__ == "__main__":
    main()
