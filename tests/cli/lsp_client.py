"""A small editor for the language server's tests. It keeps its own text, and counts columns in
UTF-16 units by itself. In a script, ‸ marks the cursor."""

import json
import queue
import re
import subprocess
import textwrap
import threading

from harness import ENVIRONMENT, ETSCRIPT, SECONDS_BEFORE_A_HANG, CliTest

ABILITIES = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {
            "hierarchicalDocumentSymbolSupport": True,
            "symbolKind": {"valueSet": list(range(1, 27))},
        },
        "publishDiagnostics": {"relatedInformation": True, "versionSupport": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}},
            "isPreferredSupport": True,
        },
        "completion": {"completionItemKind": {"valueSet": list(range(1, 26))}},
        "rename": {"prepareSupport": True},
    }
}
LINE_END = re.compile(r"\r\n|\r|\n")


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def position_in(text, index):
    lines = LINE_END.split(text[:index])
    units = len(lines[-1].encode("utf-16-le", "surrogatepass")) // 2
    return {"line": len(lines) - 1, "character": units}


def index_in(text, position):
    start = [0, *(end.end() for end in LINE_END.finditer(text))][position["line"]]
    units = text[start:].encode("utf-16-le", "surrogatepass")[: 2 * position["character"]]
    return start + len(units.decode("utf-16-le", "surrogatepass"))


class Refused(Exception):
    pass


class EditorTest(CliTest):
    server = None

    def start(self, *options, abilities=ABILITIES, root=None):
        self.server = subprocess.Popen(
            [ETSCRIPT, "lsp", *options],
            cwd=self.folder,
            env=ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.incoming, self.heard, self.version = queue.Queue(), [], 0
        listener = threading.Thread(target=self.listen, args=(self.server.stdout, self.incoming))
        listener.start()
        self.addCleanup(self.stop, self.server, listener)
        result = self.request("initialize", capabilities=abilities, rootUri=root)
        self.notify("initialized")
        return result["capabilities"]

    def stop(self, server, listener):
        """Status 0 shows too that no sanitizer has spoken."""
        with server:
            self.addCleanup(server.kill)
            server.stdin.write(framed({"id": 0, "method": "shutdown"}) + framed({"method": "exit"}))
            server.stdin.close()
            self.assertEqual(server.wait(SECONDS_BEFORE_A_HANG), 0)
            listener.join()

    @staticmethod
    def listen(output, incoming):
        while header := output.readline():
            length = re.fullmatch(rb"Content-Length: (\d+)\r\n\r\n", header + output.readline())
            incoming.put(json.loads(output.read(int(length[1]))))
        incoming.put({"id": 1, "error": {"message": "the server has gone"}})

    def send(self, message):
        self.server.stdin.write(framed(message))
        self.server.stdin.flush()

    def notify(self, method, **params):
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def request(self, method, **params):
        self.send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        while "method" in (message := self.incoming.get(timeout=SECONDS_BEFORE_A_HANG)):
            self.heard.append(message)
        if "error" in message:
            raise Refused(message["error"]["message"])
        return message["result"]

    def ask(self, feature, **params):
        """A request about the open script, at the cursor."""
        params = {"textDocument": {"uri": self.uri}, "position": self.cursor, **params}
        return self.request("textDocument/" + feature, **params)

    def told(self, method):
        """The notifications of one kind so far. An answer shows that all of them are in."""
        self.ask("hover")
        return [message["params"] for message in self.heard if message["method"] == method]

    def diagnostics(self):
        published = self.told("textDocument/publishDiagnostics")
        return [last for last in published if last["uri"] == self.uri][-1]["diagnostics"]

    def open(self, script, name="yard.script", line_end="\n", language="etscript"):
        if not self.server:
            self.start()
        script = textwrap.dedent(script).removeprefix("\n").replace("\n", line_end)
        self.text = script.replace("‸", "")
        self.cursor = position_in(self.text, max(script.find("‸"), 0))
        self.uri = name if ":" in name else (self.folder / name).as_uri()
        document = {"uri": self.uri, "languageId": language, "version": 0, "text": self.text}
        self.notify("textDocument/didOpen", textDocument=document)

    def point_at(self, words):
        self.cursor = position_in(self.text, self.text.index(words))

    def text_in(self, span):
        return self.text[index_in(self.text, span["start"]): index_in(self.text, span["end"])]

    def apply(self, edits):
        """Makes the edits from last to first, as editors do, and tells the server."""
        changes = []
        for edit in sorted(edits, key=lambda edit: -index_in(self.text, edit["range"]["start"])):
            start, end = (index_in(self.text, edit["range"][side]) for side in ("start", "end"))
            self.text = self.text[:start] + edit["newText"] + self.text[end:]
            changes.append({"range": edit["range"], "text": edit["newText"]})
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def replace(self, start, end, text):
        span = {"start": position_in(self.text, start), "end": position_in(self.text, end)}
        self.apply([{"range": span, "newText": text}])
