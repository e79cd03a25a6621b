import * as vscode from "vscode";
import { configurations, dynamicConfigurations } from "./configuration.ts";
import { runDoctor } from "./doctor.ts";
import { provideInlineValuesInSessions } from "./inlineValues.ts";
import { pickProcess } from "./processes.ts";
import { debugType, Stops } from "./stops.ts";
import { Viewers, type VariableContext } from "./viewers.ts";

export function activate(context: vscode.ExtensionContext): void {
  const binary = (): string =>
    vscode.workspace.getConfiguration("dap-numba").get<string>("path") || context.asAbsolutePath("bin/dap-numba");
  const stops = new Stops();
  const viewers = new Viewers(context.extensionUri, stops);
  const report = vscode.window.createOutputChannel("Numba/OpenCL Doctor");
  context.subscriptions.push(
    stops,
    report,
    provideInlineValuesInSessions(),
    vscode.debug.registerDebugAdapterDescriptorFactory(debugType, {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(binary()),
    }),
    vscode.debug.registerDebugConfigurationProvider(debugType, configurations),
    vscode.debug.registerDebugConfigurationProvider(
      debugType,
      dynamicConfigurations,
      vscode.DebugConfigurationProviderTriggerKind.Dynamic,
    ),
    vscode.commands.registerCommand("dap-numba.doctor", () => runDoctor(binary(), report)),
    vscode.commands.registerCommand("dap-numba.pickProcess", pickProcess),
    vscode.commands.registerCommand("dap-numba.viewArray", (given: unknown) => viewers.viewExpression(given)),
    vscode.commands.registerCommand("dap-numba.viewVariable", (row: VariableContext) => viewers.viewVariable(row)),
  );
}
