import * as vscode from "vscode";
import { Binary } from "./binary.ts";
import { checkCurrentFile, configurations, dynamicConfigurations, pickArgs } from "./configuration.ts";
import { runDoctor } from "./doctor.ts";
import { provideInlineValuesInSessions } from "./inlineValues.ts";
import { trackNotices } from "./notices.ts";
import { pickProcess } from "./processes.ts";
import { debugType, Stops } from "./stops.ts";
import { viewType } from "./viewer.ts";
import { Viewers, type VariableContext } from "./viewers.ts";

export function activate(context: vscode.ExtensionContext): void {
  const binary = new Binary(context.asAbsolutePath("bin/dap-numba"));
  const stops = new Stops();
  const viewers = new Viewers(context.extensionUri, stops);
  const report = vscode.window.createOutputChannel("Numba/OpenCL Doctor");
  context.subscriptions.push(
    stops,
    report,
    provideInlineValuesInSessions(),
    vscode.debug.registerDebugAdapterDescriptorFactory(debugType, {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(binary.path),
    }),
    vscode.debug.registerDebugAdapterTrackerFactory(debugType, {
      createDebugAdapterTracker: (session) => trackNotices(session, binary),
    }),
    vscode.debug.registerDebugConfigurationProvider(debugType, {
      resolveDebugConfigurationWithSubstitutedVariables: (_folder, given) => (binary.check() ? given : undefined),
    }),
    vscode.window.registerWebviewPanelSerializer(viewType, viewers),
    vscode.debug.registerDebugConfigurationProvider(debugType, configurations),
    vscode.debug.registerDebugConfigurationProvider(
      debugType,
      dynamicConfigurations,
      vscode.DebugConfigurationProviderTriggerKind.Dynamic,
    ),
    vscode.commands.registerCommand("dap-numba.check", checkCurrentFile),
    vscode.commands.registerCommand("dap-numba.doctor", () => binary.check() && runDoctor(binary.path, report)),
    vscode.commands.registerCommand("dap-numba.pickArgs", pickArgs),
    vscode.commands.registerCommand("dap-numba.pickProcess", pickProcess),
    vscode.commands.registerCommand("dap-numba.viewArray", (given: unknown) => viewers.viewExpression(given)),
    vscode.commands.registerCommand("dap-numba.viewVariable", (row: VariableContext) => viewers.viewVariable(row)),
  );
}
