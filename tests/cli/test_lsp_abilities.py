"""The language server sends what the protocol makes optional only to an editor that declares it."""

from harness import main
from lsp_client import ABILITIES, EditorTest

SCRIPT = "gate\n{\n\tdeath\n\t{\n\t\twm_endrond\n\t}\n\t‸\n}\n"
LAST_OF_THE_FIRST_KINDS = 18


class Abilities(EditorTest):
    def sent_to(self, abilities):
        offered = self.start(abilities=abilities)
        self.open(SCRIPT)
        (published,) = self.told("textDocument/publishDiagnostics")
        fixes = self.ask("codeAction", range=published["diagnostics"][0]["range"], context={})
        symbols = self.ask("documentSymbol")
        symbols += symbols[0].get("children", [])
        return {
            "rename": offered["renameProvider"],
            "actions": offered.get("codeActionProvider"),
            "version": published.get("version"),
            "fixes": [(fix.get("kind"), fix.get("isPreferred")) for fix in fixes],
            "has later kinds": [
                max(each["kind"] for each in listed) > LAST_OF_THE_FIRST_KINDS
                for listed in (symbols, self.ask("completion"))
            ],
        }

    def test_an_editor_that_declares_nothing(self):
        self.assertEqual(
            self.sent_to({}),
            {"rename": True, "actions": None, "version": None, "fixes": [],
             "has later kinds": [False, False]},
        )
        self.assertEqual({each["method"] for each in self.heard},
                         {"textDocument/publishDiagnostics"})

    def test_an_editor_that_declares_all(self):
        self.assertEqual(
            self.sent_to(ABILITIES),
            {"rename": {"prepareProvider": True}, "actions": {"codeActionKinds": ["quickfix"]},
             "version": 0, "fixes": [("quickfix", True)], "has later kinds": [True, True]},
        )

    def test_code_actions_without_their_kind(self):
        literals = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["refactor"]}}}
        sent = self.sent_to({"textDocument": {"codeAction": literals}})
        self.assertEqual((sent["actions"], sent["fixes"]), (True, [(None, None)]))


if __name__ == "__main__":
    main()
