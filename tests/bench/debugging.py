"""How long the debugger and `why` take at the end of a round: SCRIPT and perhaps EVENTS."""

import json
import subprocess
import time
from typing import Any

from measure import Failure, Meter, Table

STEPS = 20


class Adapter:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def seconds_for(self, command: str, until: str, **arguments: Any) -> float:
        """From a request to the first message whose `type` or `event` is `until`."""
        body = json.dumps({"type": "request", "command": command, "arguments": arguments}).encode()
        started = time.perf_counter()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()
        while True:
            length = int(self.output.readline().split()[1])
            message = json.loads(self.output.read(length + 2))
            if message.get("success") is False:
                raise Failure(message["message"])
            if until in (message["type"], message.get("event")):
                return time.perf_counter() - started


def table(etscript: str, meter: Meter, arguments: list[str]) -> Table:
    files = [word for word in arguments[:2] if not word.startswith("-")]
    options = arguments[len(files):]
    pipe = subprocess.PIPE
    with subprocess.Popen([etscript, "dap", *options], stdin=pipe, stdout=pipe) as process:
        adapter = Adapter(process)
        launch = dict(zip(("script", "events"), files))
        times = {
            "launch": adapter.seconds_for("launch", "response", **launch, stopAtEnd=True),
            "run to the end": adapter.seconds_for("configurationDone", "stopped"),
            f"a step back from there, the slowest of {STEPS}": max(
                adapter.seconds_for("stepBack", "stopped", threadId=1) for _ in range(STEPS)
            ),
            "`why winner allies`, without further plays": adapter.seconds_for(
                "evaluate", "response", expression="why winner allies"
            ),
        }
        adapter.seconds_for("disconnect", "response")
    return [["Job", "Time"], *([job, f"{1000 * each:.0f} ms"] for job, each in times.items())]
