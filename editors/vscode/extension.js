// Starts `kit lsp` and `kit dap`, which do all the work that needs to understand assembly.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const DIALECTS = ["beebasm", "ca65", "mads", "rgbds"];

let client;
const asked = new Set(); // the files whose dialect has been chosen, which the user may then change

function kit() {
  const path = vscode.workspace.getConfiguration("beamkit").get("path");
  return path.replace("${workspaceFolder}", firstFolder() ?? ".");
}

function firstFolder() {
  return vscode.workspace.workspaceFolders?.[0].uri.fsPath;
}

async function start() {
  await stop();
  const server = { command: kit(), args: ["lsp"], options: { cwd: firstFolder() } };
  const starting = new LanguageClient("beamkit", "beamkit", server, {
    documentSelector: [
      ...DIALECTS.map((language) => ({ scheme: "file", language })),
      { scheme: "file", pattern: "**/kit.toml" },
    ],
    initializationOptions: { measure: vscode.workspace.getConfiguration("beamkit").get("measure") },
  });
  try {
    await starting.start();
  } catch {
    return offerSetting();
  }
  client = starting;
  vscode.workspace.textDocuments.forEach(chooseDialect);
}

async function stop() {
  const running = client;
  client = undefined;
  await running?.dispose();
}

async function offerSetting() {
  const message = `beamkit cannot run "${kit()}". Give the whole path of the kit command.`;
  if (await vscode.window.showErrorMessage(message, "Open the setting")) {
    // Over SSH or in WSL the path is the remote machine's, and the User tab does not list it.
    const open = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
    vscode.commands.executeCommand(`workbench.action.${open}`, { query: "beamkit.path" });
  }
}

// Gives `{dialect, launch}`, or nothing.
async function projectOf(document) {
  const uri = client?.code2ProtocolConverter.asUri(document.uri);
  return client?.sendRequest("beamkit/project", { uri });
}

// A suffix such as .asm does not say which dialect a file is in, but its project does.
async function chooseDialect(document) {
  const name = document.uri.toString();
  if (client && DIALECTS.includes(document.languageId) && !asked.has(name)) {
    asked.add(name);
    const dialect = (await projectOf(document))?.dialect;
    if (!dialect) {
      asked.delete(name);
    } else if (dialect !== document.languageId) {
      await vscode.languages.setTextDocumentLanguage(document, dialect);
    }
  }
}

// A change of language closes a document and opens it again, which is no reason to forget it.
function forgetIfClosed(document) {
  setTimeout(() => {
    const name = document.uri.toString();
    if (!vscode.workspace.textDocuments.some((each) => each.uri.toString() === name)) {
      asked.delete(name);
    }
  });
}

const debugConfigurations = {
  // With no launch.json, F5 debugs the project of the file that is being edited.
  async resolveDebugConfiguration(folder, configuration) {
    const document = vscode.window.activeTextEditor?.document;
    const project = document && !configuration.target ? await projectOf(document) : undefined;
    const launch = project?.launch ?? { target: folder?.uri.fsPath };
    return { type: "beamkit", request: "launch", name: "beamkit", ...launch, ...configuration };
  },
};

const debugAdapters = {
  createDebugAdapterDescriptor(session) {
    const cwd = session.workspaceFolder?.uri.fsPath ?? firstFolder();
    return new vscode.DebugAdapterExecutable(kit(), ["dap"], { cwd });
  },
};

// The live page is the machine's screen and keyboard.
async function showPage({ session, event, body }) {
  if (session.type === "beamkit" && event === "page") {
    // VS Code in a browser would go through its proxy, whose address the page refuses.
    const own = vscode.Uri.parse(body.url);
    const page = vscode.env.uiKind === vscode.UIKind.Web ? own : await vscode.env.asExternalUri(own);
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    await vscode.commands.executeCommand("simpleBrowser.api.open", page, place);
  }
}

// It acts on a variable in the Variables view, or else on the selection or the word at the cursor.
function backToWrite(chosen) {
  const { document, selection } = vscode.window.activeTextEditor ?? {};
  const range = selection?.isEmpty ? document.getWordRangeAtPosition(selection.active) : selection;
  const expression = chosen?.variable?.evaluateName ?? (range && document.getText(range));
  return expression && vscode.debug.activeDebugSession?.customRequest("backToWrite", { expression });
}

// In a folder that is not trusted there is only highlighting.
function activateTrusted(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("beamkit.restart", start),
    vscode.commands.registerCommand("beamkit.backToWrite", backToWrite),
    vscode.workspace.onDidOpenTextDocument((document) => setTimeout(chooseDialect, 0, document)),
    vscode.workspace.onDidCloseTextDocument(forgetIfClosed),
    vscode.workspace.onDidChangeConfiguration((it) => it.affectsConfiguration("beamkit") && start()),
    vscode.debug.registerDebugConfigurationProvider("beamkit", debugConfigurations),
    vscode.debug.registerDebugAdapterDescriptorFactory("beamkit", debugAdapters),
    vscode.debug.onDidReceiveDebugSessionCustomEvent(showPage),
  );
  start();
}

exports.activate = (context) => {
  if (vscode.workspace.isTrusted) {
    activateTrusted(context);
  } else {
    context.subscriptions.push(
      vscode.workspace.onDidGrantWorkspaceTrust(() => activateTrusted(context)),
    );
  }
};

exports.deactivate = stop;
