"""What the tests of the admin's commands share: two small maps, and a way to lay out a server."""

import hashlib
import struct
from pathlib import PurePath

from harness import ROOT, CliTest, package

MAPS = ROOT / "examples/server/etmain/maps"
DEPOT, DEPOT_ENTITIES, YARD, YARD_ENTITIES = (
    (MAPS / name).read_text()
    for name in ("depot.script", "depot.ent", "yard_b3.script", "yard_b3.ent")
)


def with_limit(minutes):
    """Depot's script, which the time limit then tells apart from other copies."""
    return DEPOT.replace("timelimit 20", f"timelimit {minutes}")


def sha1(text):
    return hashlib.sha1(text.encode()).hexdigest()


def bsp(entities):
    text = entities.encode() + b"\0"
    header = 8 + 17 * 8
    return b"IBSP" + struct.pack("<3i", 47, header, len(text)) + bytes(16 * 8) + text


class ServerTest(CliTest):
    def write_map(self, name="depot", script=DEPOT, entities=DEPOT_ENTITIES):
        self.write(f"{name}.script", script)
        self.write(f"{name}.ent", entities)

    def install(self, name="depot", script=DEPOT, entities=DEPOT_ENTITIES, lms=None):
        """Puts a map's package on the server in et/."""
        files = {f"maps/{name}.bsp": bsp(entities), f"maps/{name}.script": script}
        files[f"maps/{name}_lms.script"] = lms
        packed = package({path: content for path, content in files.items() if content})
        self.write(f"et/etmain/{name}.pk3", packed)


class AuditTest(ServerTest):
    def check(self, *arguments, status=0):
        """Each finding, as "FILE:LINE: SEVERITY CODE: MESSAGE"."""
        result = self.etscript("check", *(arguments or ["et"]), "--json", status=status)
        self.scripts = [PurePath(r["script"]).as_posix() for r in result.records("subject")]
        return [
            PurePath(d["file"]).as_posix() + ":{line}: {severity} {code}: {message}".format(**d)
            for d in result.records("diagnostic")
        ]

    def finds(self, place, *arguments, naming=(), status=0):
        """The only finding has a "FILE:LINE: SEVERITY CODE" that ends in `place`."""
        found = self.check(*arguments, status=status)
        self.assertEqual(len(found), 1, found)
        file, verdict, message = found[0].split(": ", 2)
        self.assertTrue(f"{file}: {verdict}".endswith(place), found)
        self.assert_names(message, *naming)
        self.assert_pinned(f"{file}: {message} [{verdict.split()[-1]}]")
