// The extension's commands, tests and launch configurations, with the program that it carries.
const assert = require("node:assert/strict");
const { Buffer } = require("node:buffer");
const fs = require("node:fs");
const path = require("node:path");
const process = require("node:process");
const test = require("node:test");
const { setTimeout } = require("node:timers/promises");
const { openEditor } = require("./editor.cjs");

const SCRIPT = `game_manager
{
  trigger win
  {
    wm_announce "<img src=x> [a](command:b)"
    wm_setwinner 1
    wm_endround
  }
}
`;
const LOG = `case good
1:00 game_manager trigger win
end expect winner allies
case bad
1:00 game_manager trigger win
end expect winner axis
`;
const MAP = { "a.script": SCRIPT, "a.events": LOG };
const PATIENCE = { timeout: 60000 };

const listOf = (items) => [...items.values()];
const treeOf = (editor) =>
  Object.fromEntries(listOf(editor.controller.items).map((file) =>
    [file.label, listOf(file.children).map(({ label, range }) => `${range.start.line + 1} ${label}`)]));
const outcomes = (results) => results.map(({ label, outcome }) => `${label} ${outcome}`);

async function eventually(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 3000, `never: ${condition}`);
    await setTimeout(10);
  }
}

function replaceProgram(editor, lines) {
  editor.write("program", `#!/bin/sh\n${lines}\n`);
  editor.settings.path = editor.path("program");
}

// Starts `action` with a program that does not end, cancels, and sees that the process is gone.
async function cancelled(editor, action) {
  replaceProgram(editor, "echo $$ >new; mv new pid; exec sleep 100");
  const done = action();
  await eventually(() => fs.existsSync(editor.path("pid")));
  await editor.cancel();
  const result = await done;
  assert.throws(() => process.kill(Number(fs.readFileSync(editor.path("pid"))), 0), /ESRCH/);
  return result;
}

test("the language client serves all three kinds of file, with the settings", async (t) => {
  const { client } = await openEditor(t, {}, { dialect: "etpro" });
  assert.deepEqual(client.args, ["lsp", "--dialect=etpro"]);
  assert.deepEqual([...new Set(client.documentSelector.map((each) => each.language))],
                   ["etscript", "etscript-events", "etscript-rules"]);
});

test("a folder can neither choose the program nor supply it", async (t) => {
  const { contributes } = require(path.join(process.env.EXTENSION, "package.json"));
  assert.equal(contributes.configuration.properties["etscript.path"].scope, "machine");
  const editor = await openEditor(t, { ...MAP, local: "#!/bin/sh\necho ran\n" }, { path: "./local" });
  await editor.open("a.script");
  await editor.commands["etscript.run"]();
  assert.equal(editor.output, "");
  assert.match(editor.errors[0], /could not be started/);
});

test("cases have the program's own titles and lines, in every encoding", async (t) => {
  const log = ['CASE "a # b" # c', 'case two  words "q // r" x#y // c', "\tcase Brücke", "case Brücke"]
    .map((line) => `${line}\r\n# case no\r1:00 expect running\n`).join("");
  const wide = Buffer.from(`\uFEFF${log}`, "utf16le");
  for (const bytes of [log, `\uFEFF${log}`, Buffer.from(log, "latin1"), wide, Buffer.from(wide).swap16()]) {
    const editor = await openEditor(t, { ...MAP, "a.events": bytes });
    const { runProgram } = require(path.join(process.env.EXTENSION, "out/program.js"));
    let output = "";
    await runProgram(["test", "a.events", "--json"], new globalThis.AbortController().signal, (text) => (output += text));
    const records = output.trim().split("\n").map((line) => JSON.parse(line)).filter(({ type }) => type === "test");
    assert.equal(records.length, 4);
    assert.deepEqual(treeOf(editor), { "a.events": records.map(({ line, title }) => `${line} ${title}`) });
  }
});

test("the list follows typing, and files and folders that come and go", async (t) => {
  const editor = await openEditor(t, { ...MAP, "story.events": "1:00 game_manager trigger win # expect no\n" });
  assert.deepEqual(treeOf(editor), { "a.events": ["1 good", "4 bad"] });
  await editor.open("a.events", { typed: `case $(new)\n0:01 expect running\n${LOG}` });
  editor.write("more/b.events", "0:01 expect running\n");
  await editor.watcher.onDidCreate.fire(editor.uri("more"));
  assert.deepEqual(treeOf(editor), { "a.events": ["1 \\$(new)", "3 good", "6 bad"], "b.events": [] });
  await editor.watcher.onDidDelete.fire(editor.uri("more"));
  assert.deepEqual(Object.keys(treeOf(editor)), ["a.events"]);
});

test("a run saves, and puts each failure at its line", async (t) => {
  const editor = await openEditor(t, MAP);
  await editor.open("a.events", { typed: `# a new line\n${LOG}` });
  const results = await editor.test();
  assert.deepEqual(outcomes(results), ["good passed", "bad failed"]);
  const [{ message, location }] = results[1].messages;
  assert.match(message, /winner axis/);
  assert.deepEqual([location.uri.fsPath, location.position.line + 1], [editor.path("a.events"), 7]);
});

test("only the chosen cases get a result", async (t) => {
  const editor = await openEditor(t, MAP);
  const [, bad] = listOf(listOf(editor.controller.items)[0].children);
  assert.deepEqual(outcomes(await editor.test("run", { include: [bad] })), ["bad failed"]);
  assert.deepEqual(outcomes(await editor.test("run", { exclude: [bad] })), ["good passed"]);
});

test("a log that cannot be used says why", async (t) => {
  const editor = await openEditor(t, { ...MAP, "a.events": `${LOG}nonsense\n`, "b.events": "0:01 expect running\n" });
  const results = await editor.test();
  assert.deepEqual(outcomes(results), ["good errored", "bad errored", "b.events errored"]);
  assert.equal(results[1].messages[0].location.position.line + 1, 7);
  assert.match(results[2].messages[0].message, /script/);
});

test("causes join their failure's message", async (t) => {
  const editor = await openEditor(t, MAP);
  const records = [
    { type: "diagnostic", file: editor.path("a.events"), line: 3, severity: "error", message: "wrong\u001b[2J" },
    { type: "cause", ms: 61050, message: "a play", log_line: 2 },
    { type: "test", line: 1, outcome: "failed" },
    { type: "cause", ms: 605000, message: "an action", line: 6 },
  ];
  editor.write("records", records.map((each) => `${JSON.stringify(each)}\n`).join(""));
  replaceProgram(editor, "cat records");
  const results = await editor.test();
  assert.deepEqual(outcomes(results), ["good failed", "bad errored"]);
  assert.deepEqual(results[0].messages[0].message.split("\n").slice(1),
                   ["1:01.050  a play (log line 2)", "10:05.000  an action (script line 6)"]);
  assert.ok(!editor.output.includes("\u001b"));
});

test("cancelling stops a test run", PATIENCE, async (t) => {
  const editor = await openEditor(t, { ...MAP, "b.events": LOG });
  assert.deepEqual(outcomes(await cancelled(editor, editor.test)), ["good skipped", "bad skipped"]);
});

test("cancelling stops a command, and opens no report", PATIENCE, async (t) => {
  const editor = await openEditor(t, MAP);
  await editor.open("a.script");
  await cancelled(editor, editor.commands["etscript.report"]);
  assert.match(editor.output, /Stopped/);
  assert.equal(editor.panel, undefined);
});

test("Run shows the program's text, whatever the file is called", async (t) => {
  const name = "-x & $(echo) 'b' %PATH%";
  const editor = await openEditor(t, { [`${name}.script`]: SCRIPT, [`${name}.events`]: LOG });
  await editor.open(`${name}.events`);
  await editor.commands["etscript.run"]();
  assert.ok(editor.output.includes('"<img src=x> [a](command:b)"'), editor.output);
});

test("each command finds the files that go together, and a header outranks a setting", async (t) => {
  const editor = await openEditor(t, {
    ...MAP, "a.rules": "", "sub/b.events": 'script "..\\a.script"\ndialect et260\n', "sub/c.rules": "script ../a.script\n",
  }, { dialect: "etpro" });
  replaceProgram(editor, 'echo "$@"');
  for (const [verb, file, operands] of [
    ["run", "a.script", "a.script --dialect=etpro"],
    ["run", "a.events", "a.script a.events --dialect=etpro"],
    ["run", "a.rules", "a.script --dialect=etpro"],
    ["run", "sub/b.events", "sub/b.events"],
    ["verify", "a.script", "a.script a.rules --dialect=etpro"],
    ["verify", "a.rules", "a.script a.rules --dialect=etpro"],
    ["verify", "sub/b.events", "a.script a.rules --dialect=etpro"],
    ["verify", "sub/c.rules", "sub/c.rules --dialect=etpro"],
  ]) {
    await editor.open(file);
    await editor.commands[`etscript.${verb}`]();
    assert.equal(editor.output.replaceAll(`${editor.folder}/`, ""), `${verb} ${operands}\n`);
  }
});

test("a command says what it lacks", async (t) => {
  const editor = await openEditor(t, { "b.events": LOG });
  await editor.commands["etscript.run"]();
  await editor.open("b.events");
  await editor.commands["etscript.run"]();
  assert.match(editor.errors.join("\n"), /^Open a script.*\n.*which script/);
});

test("Report opens the new page, and never an old one", async (t) => {
  const editor = await openEditor(t, MAP);
  for (const name of ["a.script", "a.events"]) {
    await editor.open(name);
    await editor.commands["etscript.report"]();
    assert.match(editor.panel.webview.html, /^<!DOCTYPE html>/);
    assert.ok(!editor.panel.webview.html.includes("<img src=x>"));
    editor.panel = undefined;
  }
  await editor.open("a.events", { typed: "nonsense\n" });
  await editor.commands["etscript.report"]();
  assert.equal(editor.panel, undefined);
});

test("F5 debugs a script alone, or the case at the cursor", async (t) => {
  const editor = await openEditor(t, MAP, { actions: "etjump" });
  const usual = { type: "etscript", request: "launch", name: "etscript", stopAtEnd: true };
  await editor.open("a.script");
  await editor.vscode.debug.startDebugging(undefined, {});
  assert.deepEqual(editor.session.configuration, { ...usual, script: editor.path("a.script"), stopOnEntry: true });
  assert.deepEqual(editor.session.adapter.args, ["dap", "--actions=etjump"]);
  await editor.open("a.events", { line: 8, typed: `${LOG}case \${new}\n0:01 expect running\n` });
  await editor.vscode.debug.startDebugging(undefined, {});
  assert.deepEqual(editor.session.configuration, { ...usual, events: editor.path("a.events"), case: "${new}" });
});

test("a launch.json that names a file is taken as it is", async (t) => {
  const editor = await openEditor(t, MAP);
  const given = { type: "etscript", request: "launch", name: "mine", events: "a.events", case: "bad" };
  await editor.open("a.script");
  await editor.vscode.debug.startDebugging(undefined, given);
  assert.deepEqual(editor.session.configuration, given);
});

test("a case is debugged with its title unexpanded, until it is cancelled", PATIENCE, async (t) => {
  const editor = await openEditor(t, { ...MAP, "a.events": LOG.replace("bad", "${command:bad}") });
  const [, second] = listOf(listOf(editor.controller.items)[0].children);
  const done = editor.test("debug", { include: [second] });
  await eventually(() => editor.session);
  assert.equal(editor.session.configuration.case, "${command:bad}");
  await editor.cancel();
  await done;
});
