import * as vscode from 'vscode';
import type { MarkKind } from '../../views/marks';
import { isLive, type Placement } from './placement';

const { Error, Warning, Information, Hint } = vscode.DiagnosticSeverity;

/** A nit is a hint, which keeps it out of the Problems panel. Research anchors are no problems at all. */
const levels: Partial<Record<MarkKind, vscode.DiagnosticSeverity>> = {
  critical: Error,
  major: Warning,
  minor: Information,
  nit: Hint,
  hint: Information,
};

export function showProblems(placement: Placement): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('panda');
  const draw = (): void => {
    collection.clear();
    collection.set(
      placement.all
        .filter(isLive)
        .flatMap(({ uri, range, title, kind }): [vscode.Uri, vscode.Diagnostic[]][] => {
          if (levels[kind] === undefined) return [];
          const diagnostic = new vscode.Diagnostic(range, title || kind, levels[kind]);
          return [[uri, [Object.assign(diagnostic, { source: 'Panda', code: kind })]]];
        }),
    );
  };
  return vscode.Disposable.from(collection, placement.onDidChange(draw));
}
