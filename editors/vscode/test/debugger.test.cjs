// The extension's own program as a debugger, driven by the protocol's test client.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const process = require("node:process");
const test = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const program = path.join(process.env.EXTENSION, `bin/linux-${process.arch}/etscript`);
const SCRIPT = `game_manager
{
  spawn
  {
    wm_set_round_timelimit 30
  }
  trigger count
  {
    accum 0 inc 1  // crates
    accum 0 abort_if_less_than 2
    wait 1000
    wm_endround
  }
}
crate
{
  trigger taken
  {
    trigger game_manager count
  }
}
`;

async function start(t, events) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "etscript-"));
  const launch = { script: path.join(folder, "a.script"), events: path.join(folder, "a.events") };
  fs.writeFileSync(launch.script, SCRIPT);
  fs.writeFileSync(launch.events, events);
  const client = new DebugClient(program, "dap", "etscript");
  await client.start();
  t.after(async () => {
    await client.stop();
    fs.rmSync(folder, { recursive: true });
  });
  return { client, launch };
}

const move = (client, request, reason, line) =>
  Promise.all([client[request]({ threadId: 1 }), client.assertStoppedLocation(reason, { line })]);

test("a round without breakpoints runs to its end", async (t) => {
  const { client, launch } = await start(t, "5s crate trigger taken\n");
  await Promise.all([client.configurationSequence(), client.launch(launch), client.waitForEvent("terminated")]);
});

test("it stops at a line, shows the accums, and steps both ways", async (t) => {
  const { client, launch } = await start(t, "5s crate trigger taken\n9s crate trigger taken\n");
  await client.hitBreakpoint(launch, { path: launch.script, line: 10 });
  const { stackFrames } = (await client.stackTraceRequest({ threadId: 1 })).body;
  assert.deepEqual(stackFrames.map((frame) => frame.line), [10, 19]);
  const { scopes } = (await client.scopesRequest({ frameId: stackFrames[0].id })).body;
  const { variables } = (await client.variablesRequest(scopes[0])).body;
  assert.match(variables[0].name, /^accum 0/);
  assert.equal(variables[0].value, "1");
  await move(client, "continueRequest", "breakpoint", 10);
  await move(client, "nextRequest", "step", 11);
  await move(client, "nextRequest", "step", 12);
  await move(client, "stepBackRequest", "step", 11);
  await move(client, "reverseContinueRequest", "breakpoint", 10);
  const watch = await client.evaluateRequest({ expression: "accum game_manager 0", context: "watch" });
  assert.equal(watch.body.result, "2");
});

test("a play in the console is made", async (t) => {
  const { client, launch } = await start(t, "5s crate trigger taken\n");
  await client.hitBreakpoint(launch, { path: launch.script, line: 10 });
  await client.evaluateRequest({ expression: "crate trigger taken", context: "repl" });
  await move(client, "continueRequest", "breakpoint", 10);
  await move(client, "nextRequest", "step", 11);
});
