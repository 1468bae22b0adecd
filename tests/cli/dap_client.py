"""Talks to `etscript dap` as an editor does."""

import json
import subprocess

from harness import ENVIRONMENT, ETSCRIPT


class DebugSession:
    def __init__(self, folder, **abilities):
        self.process = subprocess.Popen(
            [ETSCRIPT, "dap"],
            cwd=folder,
            env=ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.sent = 0
        self.events = []
        self.abilities = self.ask("initialize", adapterID="etscript", **abilities)

    def receive(self):
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def respond(self, command, **arguments):
        """The response to a request. Events that come before it are kept."""
        self.sent += 1
        request = {"seq": self.sent, "type": "request", "command": command, "arguments": arguments}
        body = json.dumps(request).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
        while (message := self.receive())["type"] == "event":
            self.events.append(message)
        assert message["request_seq"] == self.sent
        return message

    def ask(self, command, **arguments):
        response = self.respond(command, **arguments)
        assert response["success"], response
        return response["body"]

    def go(self, command, thread=1):
        """Makes a move, and returns why it has stopped, or "terminated"."""
        self.ask(command, threadId=thread)
        while (event := self.receive())["event"] not in ("stopped", "terminated"):
            self.events.append(event)
        self.stop = event.get("body")
        return self.stop["reason"] if self.stop else "terminated"

    def frames(self, thread=1):
        return self.ask("stackTrace", threadId=thread)["stackFrames"]

    def lines(self, thread=1):
        return [frame["line"] for frame in self.frames(thread)]

    def scope(self, number=0):
        scopes = self.ask("scopes", frameId=self.frames()[0]["id"])["scopes"]
        return scopes[number]["variablesReference"]

    def variables(self, reference):
        return self.ask("variables", variablesReference=reference)["variables"]

    def value(self, expression, context="watch"):
        frame = self.frames()[0]["id"]
        return self.ask("evaluate", expression=expression, context=context, frameId=frame)["result"]

    def close(self):
        self.ask("disconnect")
        self.process.communicate()
        return self.process.returncode
