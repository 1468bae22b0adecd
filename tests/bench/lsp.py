"""The lsp table: the language server as an editor meets it, from a message to its answer.

An edit types one character in a handler, or takes it out again, at places all through the script.
Its answer is the script's diagnostics. The other requests are made at the same places. The last
column is the server's mean processor time, which other work on the machine does not lengthen.
"""

import json
import re
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any

from measure import Meter, Table

PLACES = 100
REQUESTS = ("completion", "hover", "definition", "references", "documentSymbol")


class Server:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout
        self.times: dict[str, list[float]] = {}
        self.accounts = Path(f"/proc/{process.pid}/schedstat")
        self.nanoseconds: Counter[str] = Counter()

    def nanoseconds_used(self) -> int:
        return int(self.accounts.read_text().split()[0])

    def time(self, label: str, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        used = self.nanoseconds_used()
        started = time.perf_counter()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()
        length = int(self.output.readline().split()[1])
        self.output.readline()
        answer = self.output.read(length)
        self.times.setdefault(label, []).append(1000 * (time.perf_counter() - started))
        time.sleep(0.002)  # the kernel brings the account up to date when the server waits
        self.nanoseconds[label] += self.nanoseconds_used() - used
        assert "error" not in json.loads(answer), answer

    def edit(self, label: str, uri: str, change: dict[str, Any]) -> None:
        params = {"textDocument": {"uri": uri, "version": 1}, "contentChanges": [change]}
        self.time(label, {"method": "textDocument/didChange", "params": params})


def type_in(server: Server, script: Path) -> None:
    text, uri = script.read_text(encoding="latin-1"), script.resolve().as_uri()
    server.time("initialize", {"id": 1, "method": "initialize", "params": {"capabilities": {}}})
    document = {"uri": uri, "languageId": "etscript", "version": 0, "text": text}
    server.time("open", {"method": "textDocument/didOpen", "params": {"textDocument": document}})
    calls = [
        (number, found.end())
        for number, line in enumerate(text.split("\n"))
        if (found := re.match(r"\s*trigger \w+ \w", line))
    ]
    for line, column in calls[:: max(1, len(calls) // PLACES)][:PLACES]:
        at, past = ({"line": line, "character": column + step} for step in (0, 1))
        server.edit("edit", uri, {"range": {"start": at, "end": at}, "text": "x"})
        server.edit("edit", uri, {"range": {"start": at, "end": past}, "text": ""})
        server.edit("edit, sent whole", uri, {"text": text})
        for name in REQUESTS:
            params = {"textDocument": {"uri": uri}, "position": at}
            server.time(name, {"id": 1, "method": "textDocument/" + name, "params": params})


def table(etscript: str, _: Meter, arguments: list[str]) -> Table:
    script, *options = arguments
    pipe = subprocess.PIPE
    with subprocess.Popen([etscript, "lsp", *options], stdin=pipe, stdout=pipe) as process:
        server = Server(process)
        type_in(server, Path(script))
    rows = [["Message", "Times", "Median", "95th percentile", "Slowest", "Processor time"]]
    for label, times in server.times.items():
        slow = sorted(times)[len(times) * 95 // 100]
        used = server.nanoseconds[label] / len(times) / 1e6
        figures = statistics.median(times), slow, max(times), used
        rows.append([label, str(len(times)), *(f"{ms:.1f} ms" for ms in figures)])
    return rows
