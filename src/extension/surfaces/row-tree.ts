import * as vscode from 'vscode';
import type { Row } from '../../views/sidebar-rows';
import { snapshotScheme, type TreeName } from '../names';

/** One view of the sidebar. It draws the rows that it is given and knows nothing of runs. */
export class RowTree implements vscode.TreeDataProvider<Row> {
  readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private rows: Row[] = [];
  private drawn = '[]';

  constructor(
    name: TreeName,
    private readonly onOpened: () => void,
  ) {
    this.view = vscode.window.createTreeView(`panda.${name}`, {
      treeDataProvider: this,
      canSelectMany: name === 'findings',
      manageCheckboxStateManually: true,
    });
  }

  show(rows: Row[]): void {
    const drawn = JSON.stringify(rows);
    if (drawn === this.drawn) return;
    [this.rows, this.drawn] = [rows, drawn];
    this.changed.fire(undefined);
  }

  getChildren(row?: Row): Row[] {
    if (row) return row.children ?? [];
    this.onOpened();
    return this.rows;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(
      row.label,
      row.children?.length ? (row.folded ? Collapsed : Expanded) : None,
    );
    item.id = row.id;
    item.description = row.description;
    item.tooltip = row.tooltip ?? [row.label, row.description].filter(Boolean).join('\n');
    item.contextValue = row.context;
    item.accessibilityInformation = { label: [row.label, row.description].filter(Boolean).join(', ') };
    if (row.icon)
      item.iconPath = new vscode.ThemeIcon(
        row.icon,
        row.color ? new vscode.ThemeColor(row.color) : undefined,
      );
    if (row.file) {
      item.resourceUri = vscode.Uri.from({ scheme: snapshotScheme, path: `/${row.file}` });
      item.iconPath ??= vscode.ThemeIcon.File;
    }
    if (row.command)
      item.command = { title: row.label, command: `panda.${row.command}`, arguments: row.args };
    if (row.checked !== undefined) {
      const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
      const label = `Keep ${row.label}`;
      item.checkboxState = {
        state: row.checked ? Checked : Unchecked,
        tooltip: label,
        accessibilityInformation: { label },
      };
    }
    return item;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}
