// A stand-in for the `vscode` module: just enough to load the extension at $EXTENSION and use it.
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");
const process = require("node:process");
const { setImmediate } = require("node:timers/promises");

const LANGUAGES = { ".script": "etscript", ".events": "etscript-events", ".rules": "etscript-rules" };
const uriOf = (file) => ({ scheme: "file", path: file, fsPath: file, toString: () => `file://${file}` });
const disposable = { dispose() {} };

// An event of VS Code's, with `fire`, which waits for the listeners.
function event() {
  const listeners = new Set();
  const listen = (listener) => {
    listeners.add(listener);
    return { dispose: () => listeners.delete(listener) };
  };
  return Object.assign(listen, { fire: (value) => Promise.all([...listeners].map((each) => each(value))) });
}

class Items extends Map {
  constructor(parent) {
    super();
    this.parent = parent;
  }
  add(item) {
    this.set(item.id, Object.assign(item, { parent: this.parent }));
  }
  replace(items) {
    this.clear();
    items.forEach((item) => this.add(item));
  }
}

function testController(editor) {
  return {
    items: new Items(),
    createTestItem(id, label, uri) {
      const item = { id, label, uri };
      return Object.assign(item, { children: new Items(item) });
    },
    createRunProfile: (_, kind, handler) => (editor.profiles[kind] = handler),
    createTestRun() {
      const note = (outcome) => (item, messages) => editor.results.push({ label: item.label, outcome, messages });
      return {
        ...Object.fromEntries(["passed", "failed", "errored", "skipped"].map((each) => [each, note(each)])),
        token: editor.token,
        appendOutput: (text) => (editor.output += text),
        started() {},
        end() {},
      };
    },
  };
}

function debugging(editor) {
  let provider, factory;
  const debug = {
    onDidStartDebugSession: event(),
    onDidTerminateDebugSession: event(),
    registerDebugConfigurationProvider: (_, given) => (provider = given),
    registerDebugAdapterDescriptorFactory: (_, given) => (factory = given),
    stopDebugging: (session) => debug.onDidTerminateDebugSession.fire(session),
    async startDebugging(folder, given) {
      const first = JSON.stringify(await provider.resolveDebugConfiguration(folder, given));
      const expanded = JSON.parse(first.replace(/\$\{.*?\}/g, "EXPANDED"));
      const configuration = await provider.resolveDebugConfigurationWithSubstitutedVariables(folder, expanded);
      if (configuration) {
        editor.session = { configuration, adapter: await factory.createDebugAdapterDescriptor({ configuration }) };
        await debug.onDidStartDebugSession.fire(editor.session);
      }
      return Boolean(configuration);
    },
  };
  return debug;
}

function workspaceOf(editor) {
  const below = (folder) =>
    fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? below(path.join(folder, entry.name)) : [path.join(folder, entry.name)]);
  const workspace = {
    workspaceFolders: [{ uri: uriOf(editor.folder) }],
    textDocuments: [],
    getWorkspaceFolder: () => workspace.workspaceFolders[0],
    asRelativePath: (uri) => path.relative(editor.folder, uri.fsPath),
    getConfiguration: () => ({ get: (name, otherwise) => editor.settings[name] ?? otherwise }),
    findFiles: async ({ folder = editor.folder }) => below(folder).filter((file) => file.endsWith(".events")).map(uriOf),
    createFileSystemWatcher: () => editor.watcher,
    async saveAll() {
      for (const document of workspace.textDocuments.filter((each) => each.isDirty)) {
        fs.writeFileSync(document.uri.fsPath, document.getText());
        document.isDirty = false;
      }
      return true;
    },
  };
  for (const name of ["ChangeConfiguration", "ChangeWorkspaceFolders", "OpenTextDocument", "ChangeTextDocument",
                      "CloseTextDocument"]) {
    workspace[`onDid${name}`] = event();
  }
  return workspace;
}

function moduleOf(editor) {
  const holding = (...names) => function (...values) {
    names.forEach((name, index) => (this[name] = values[index]));
  };
  return {
    Uri: { file: uriOf },
    Position: holding("line"),
    Location: holding("uri", "position"),
    TestMessage: holding("message"),
    DebugAdapterExecutable: holding("command", "args"),
    Range: function (line) { this.start = { line }; },
    RelativePattern: function (uri) { this.folder = uri.fsPath; },
    ProgressLocation: {},
    ViewColumn: {},
    TestRunProfileKind: { Run: "run", Debug: "debug" },
    commands: { registerCommand: (name, action) => (editor.commands[name] = action) },
    debug: debugging(editor),
    tests: { createTestController: () => (editor.controller = testController(editor)) },
    workspace: workspaceOf(editor),
    window: {
      visibleTextEditors: [],
      showErrorMessage: async (message) => void editor.errors.push(message),
      withProgress: (_, task) => task({}, editor.token),
      createOutputChannel: () => ({
        append: (text) => (editor.output += text),
        clear: () => (editor.output = ""),
        show() {},
      }),
      createWebviewPanel: () => (editor.panel = { webview: {}, onDidDispose() {}, ...disposable }),
    },
  };
}

function activate(editor) {
  class LanguageClient {
    constructor(_, server, options) {
      editor.client = { ...server, ...options };
    }
    async start() {}
  }
  const standIns = { vscode: editor.vscode, "vscode-languageclient/node": { LanguageClient, RevealOutputChannelOn: {} } };
  const code = fs.realpathSync(path.join(process.env.EXTENSION, "out"));
  Object.keys(require.cache).filter((file) => file.startsWith(code)).forEach((file) => delete require.cache[file]);
  const load = Module._load;
  Module._load = (name, ...rest) => standIns[name] ?? load(name, ...rest);
  try {
    const globalStorageUri = uriOf(path.join(editor.folder, "storage"));
    require(path.join(code, "extension.js")).activate({ subscriptions: [], globalStorageUri });
  } finally {
    Module._load = load;
  }
}

// An editor with a new folder open, which holds `files` until the test `t` is over.
async function openEditor(t, files, settings = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "mes cartes 桥 "));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const editor = {
    folder, settings, commands: {}, profiles: {}, results: [], errors: [], output: "",
    token: { onCancellationRequested: event() },
    watcher: { onDidCreate: event(), onDidChange: event(), onDidDelete: event() },
    path: (name) => path.join(folder, name),
    uri: (name) => uriOf(editor.path(name)),
    cancel: () => editor.token.onCancellationRequested.fire(),
    write(name, contents) {
      fs.mkdirSync(path.dirname(editor.path(name)), { recursive: true });
      fs.writeFileSync(editor.path(name), contents, { mode: 0o755 });
    },
    // `typed` is the file's new text, not yet saved.
    async open(name, { line = 1, typed } = {}) {
      const { window, workspace } = editor.vscode;
      const languageId = LANGUAGES[path.extname(name)];
      const document = { uri: editor.uri(name), languageId, isDirty: Boolean(typed), getText: () => typed };
      workspace.textDocuments = [document];
      window.activeTextEditor = { document, selection: { active: { line: line - 1 } } };
      await workspace.onDidChangeTextDocument.fire({ document });
    },
    async test(kind = "run", request = {}) {
      editor.results = [];
      await editor.profiles[kind]({ ...request, profile: { kind } }, editor.token);
      return editor.results;
    },
  };
  Object.entries(files).forEach(([name, contents]) => editor.write(name, contents));
  editor.vscode = moduleOf(editor);
  activate(editor);
  await editor.controller.resolveHandler();
  await setImmediate();
  return editor;
}

module.exports = { openEditor };
