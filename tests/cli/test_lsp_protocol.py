"""The language server's manners: its life cycle, broken messages, and keeping the text in step."""

import json
import random
import re

from harness import ROOT, CliTest, main
from lsp_client import EditorTest, Refused, framed, position_in

INITIALIZE = framed({"id": 1, "method": "initialize", "params": {"capabilities": {}}})
SHUTDOWN = framed({"id": "last", "method": "shutdown"})
EXIT = framed({"method": "exit"})
FEATURES = (
    "completion signatureHelp hover definition references documentHighlight documentSymbol "
    "codeAction prepareRename"
).split()


class Stream(CliTest):
    def answers(self, stream, *options, status=0):
        out = self.etscript("lsp", *options, stdin=stream, status=status).out
        return [json.loads(body) for body in re.split(r"Content-Length: \d+\n\n", out)[1:]]

    def errors(self, stream):
        answers = self.answers(stream)
        return [(answer["id"], answer["error"]["code"]) for answer in answers if "error" in answer]

    def test_the_status_says_whether_the_editor_shut_it_down(self):
        last = self.answers(INITIALIZE + SHUTDOWN + EXIT, "--stdio")[-1]
        self.assertEqual(last, {"jsonrpc": "2.0", "id": "last", "result": None})
        self.answers(INITIALIZE + EXIT, status=1)
        self.answers(INITIALIZE + SHUTDOWN[:-3], status=1)

    def test_requests_out_of_turn_are_refused(self):
        hover = framed({"id": 7, "method": "textDocument/hover"})
        self.assertEqual(
            self.errors(hover + INITIALIZE + INITIALIZE + hover + SHUTDOWN + hover + EXIT),
            [(7, -32002), (1, -32600), (7, -32602), (7, -32600)],
        )

    def test_it_goes_on_after_a_message_that_makes_no_sense(self):
        nonsense = [
            b"{oops", b"", b"[" * 100000, [1], {"id": 2}, {"id": 3, "method": "no/such"},
            {"method": "$/cancelRequest"}, {"id": 1, "result": None},
            {"method": "textDocument/didOpen", "params": {"textDocument": {"uri": 5}}},
        ]
        self.assertEqual(
            self.errors(INITIALIZE + b"".join(map(framed, nonsense)) + SHUTDOWN + EXIT),
            [(None, -32700)] * 3 + [(None, -32600), (2, -32600), (3, -32601)],
        )

    def test_headers_may_have_any_case_order_and_line_end(self):
        stream = (b"Content-Type: application/vscode-jsonrpc\r\n" + INITIALIZE.lower()
                  + SHUTDOWN.replace(b"\r", b""))
        self.assertEqual(len(self.answers(stream)), 2)

    def test_a_broken_header_ends_it_with_the_cause(self):
        for stream, cause in (
            (b"Content-Type: text\r\n\r\n{}", "Content-Length"),
            (b"Content-Length: -5\r\n\r\n", "Content-Length"),
            (b"x" * 5000, "Content-Length"),
            (b"Content-Length: 99999999999999999999999\r\n\r\n", "64 MB"),
        ):
            self.assert_pinned(self.etscript("lsp", stdin=stream, status=2).err, cause)


class Text(EditorTest):
    def outline(self):
        return [(block["name"], block["selectionRange"]) for block in self.ask("documentSymbol")]

    def test_a_message_may_come_a_byte_at_a_time(self):
        self.open("gate\n{\n}\n")
        for byte in framed({"method": "textDocument/didClose",
                            "params": {"textDocument": {"uri": self.uri}}}):
            self.server.stdin.write(bytes([byte]))
            self.server.stdin.flush()
        self.assertIsNone(self.ask("documentSymbol"))

    def test_random_edits_leave_every_word_where_the_editor_has_it(self):
        pieces = ["a { } ", "gate { } ", "\n", "\r\n", "\r", " ", "é", "桥", "😀", "\t"]
        for seed in range(4):
            chance = random.Random(seed)
            self.open("")
            held = []
            for _ in range(150):
                first = chance.randint(0, len(held))
                last = min(len(held), first + chance.choice((0, 0, 0, 1, 3)))
                start, end = (len("".join(held[:count])) for count in (first, last))
                if "\r\n" in (self.text[start - 1: start + 1], self.text[end - 1: end + 1]):
                    continue  # no position lies between the two
                held[first:last] = added = chance.choices(pieces, k=chance.randint(0, 3))
                self.replace(start, end, "".join(added))
                expected = [
                    (name[0], {"start": position_in(self.text, name.start()),
                               "end": position_in(self.text, name.end())})
                    for name in re.finditer("[a-z]+", self.text)
                ]
                if chance.random() < 0.5:
                    self.assertEqual(self.outline(), expected, (seed, self.text))

    def test_a_change_may_bring_the_whole_text(self):
        self.open("gate\n{\n}\n")
        self.notify("textDocument/didChange", textDocument={"uri": self.uri, "version": 5},
                    contentChanges=[{"text": "wall { }"}])
        self.assertEqual(self.outline()[0][0], "wall")
        self.assertEqual(self.told("textDocument/publishDiagnostics")[-1]["version"], 5)

    def test_positions_past_an_end_stand_for_that_end(self):
        self.open("gate\n{\n")
        for line, character, text in (0, 99, "way"), (99, 0, "}"), (-1, -1, "my_"):
            at = {"line": line, "character": character}
            self.notify("textDocument/didChange", textDocument={"uri": self.uri},
                        contentChanges=[{"range": {"start": at, "end": at}, "text": text}])
        (block,) = self.ask("documentSymbol")
        self.assertEqual(block["name"], "my_gateway")
        self.assertEqual(block["range"]["end"], {"line": 2, "character": 1})

    def test_half_a_character_or_a_stray_byte_loses_no_edit(self):
        self.open("gate { }")
        self.replace(0, 0, "\ud83d \\ud83d { } ")
        self.assertEqual([(name, span["start"]["character"]) for name, span in self.outline()],
                         [("\\ud83d", 2), ("gate", 13)])
        change = {"textDocument": {"uri": self.uri}, "contentChanges": [{"text": "? wall { }"}]}
        message = json.dumps({"method": "textDocument/didChange", "params": change}).encode()
        self.send(message.replace(b"? wall", b"\xe9 wall"))
        self.assertEqual(self.outline()[0][1]["start"]["character"], 2)

    def test_every_feature_answers_on_a_script_that_is_cut_or_torn_anywhere(self):
        whole = (ROOT / "maps/dual_objective.script").read_text()
        self.start("--map", ROOT / "maps/dual_objective.ent")
        chance = random.Random(1)
        for _ in range(40):
            cut = chance.randrange(len(whole) // 2, len(whole))
            rest = chance.choice(("", '"', "\0", "{", "}")) + whole[cut + chance.choice((3, 9999)):]
            self.open(whole[:cut] + "‸" + rest)
            for feature in FEATURES:
                try:
                    self.ask(feature, range={"start": self.cursor, "end": self.cursor})
                except Refused:
                    self.assertEqual(feature, "prepareRename")
            self.assertEqual(self.outline()[0][0], "game_manager")


if __name__ == "__main__":
    main()
