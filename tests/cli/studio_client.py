"""Talks to `etscript studio` as the page does."""

import json
import struct
import subprocess

from harness import ENVIRONMENT, ETSCRIPT


def tga(rows, is_packed=False):
    """A picture of (red, green, blue) pixels, given from the top and stored from the bottom."""
    header = struct.pack("<BBB5xHHHHBB", 0, 0, 10 if is_packed else 2, 0, 0, len(rows[0]),
                         len(rows), 24, 0)
    pixels = (bytes(reversed(pixel)) for row in reversed(rows) for pixel in row)
    return header + b"".join((b"\0" if is_packed else b"") + pixel for pixel in pixels)


class StudioSession:
    def __init__(self, folder, *arguments):
        self.process = subprocess.Popen([ETSCRIPT, "studio", *map(str, arguments)], cwd=folder,
                                        env=ENVIRONMENT, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE)
        self.errors = []

    def receive(self):
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return self.process.stdout.read(length)

    def ask(self, name, **keys):
        body = json.dumps({"ask": name, **keys}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
        reply = json.loads(self.receive())
        self.errors = reply["errors"]
        return reply["result"]

    def scene(self, events, ms):
        assert self.ask("round", events=events, path="round.events"), self.errors
        return self.ask("scene", ms=ms)

    def close(self):
        self.process.communicate()
        assert self.process.returncode == 0
