// Tells VS Code how to start `gbcore dap`, which does all the work.
const vscode = require("vscode");

exports.activate = (context) => {
  const createDebugAdapterDescriptor = ({ configuration, workspaceFolder }) => {
    const command = configuration.gbcore || vscode.workspace.getConfiguration("gbcore", workspaceFolder).get("command");
    return new vscode.DebugAdapterExecutable(command, ["dap"], { cwd: workspaceFolder?.uri.fsPath });
  };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("gbcore", { createDebugAdapterDescriptor }));
};
