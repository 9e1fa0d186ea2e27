// When the palette closes, a page that had the focus takes it back late. That would close a question just opened.
import * as vscode from 'vscode';

const staysOpen = { ignoreFocusOut: true };

export function pickOne<Item extends vscode.QuickPickItem>(
  items: readonly Item[] | Thenable<readonly Item[]>,
  options?: vscode.QuickPickOptions,
): Thenable<Item | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ...staysOpen });
}

export async function pickName(
  names: string[],
  options: vscode.QuickPickOptions,
): Promise<string | undefined> {
  return (
    await pickOne(
      names.map((label) => ({ label })),
      options,
    )
  )?.label;
}

export function pickMany<Item extends vscode.QuickPickItem>(
  items: readonly Item[] | Thenable<readonly Item[]>,
  options: vscode.QuickPickOptions,
): Thenable<Item[] | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ...staysOpen, canPickMany: true });
}

export function askText(options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ ...options, ...staysOpen });
}
