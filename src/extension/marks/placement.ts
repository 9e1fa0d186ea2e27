import * as vscode from 'vscode';
import type { Lines } from '../../core/findings/anchors';
import { markFollower, marksOf, type Mark } from '../../views/marks';
import { coalesce } from '../coalesce';
import type { Log } from '../log';
import { openDocumentAt, planOf, planText, savedText, snapshotUri, typedPlanUri } from '../runs/documents';
import type { Freshness } from '../runs/freshness';
import type { Run, Runs } from '../runs/runs';

export interface PlacedMark extends Mark {
  uri: vscode.Uri;
  range: vscode.Range;
  /** Its code has gone, so the range is only where it used to be. */
  outdated: boolean;
}

/** New paths by the old, for the run with this id. */
interface Renames {
  run: string;
  paths: Record<string, string | undefined>;
}

const renamesKey = 'renames';

/**
 * Where the shown run's marks are now. Each is followed from its snapshot to the text in the editor, so nothing
 * has to be tracked keystroke by keystroke, and a reload or an edit made elsewhere loses none.
 */
export class Placement implements vscode.Disposable {
  private byFile = new Map<string, PlacedMark[]>();
  private byKey = new Map<string, PlacedMark>();
  private readonly snapshotTexts = new Map<string, Promise<string | null>>();
  private readonly edited = new Set<string>();
  private placed = '';
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly disposable: vscode.Disposable;

  constructor(
    private readonly runs: Runs,
    freshness: Freshness,
    private readonly state: vscode.Memento,
    log: Log,
  ) {
    const placing = coalesce(150, () => this.place(), log.failure);
    const touched = (uri: vscode.Uri): void => {
      if (!this.byFile.has(uri.toString())) return;
      this.edited.add(uri.toString());
      placing.request();
    };
    this.disposable = vscode.Disposable.from(
      this.changed,
      placing,
      runs.onDidChange(() => placing.request()),
      freshness.onDidChangeFile(touched),
      vscode.workspace.onDidChangeTextDocument(({ document }) => touched(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => touched(uri)),
      vscode.workspace.onDidRenameFiles(({ files }) => {
        this.followRenames(files);
        placing.request();
      }),
    );
  }

  /** In reading order: the plan first, then file by file. */
  get all(): PlacedMark[] {
    return [...this.byFile.values()].flat();
  }

  in(uri: vscode.Uri): PlacedMark[] {
    return this.byFile.get(uri.toString()) ?? [];
  }

  find(key: string): PlacedMark | undefined {
    return this.byKey.get(key);
  }

  dispose(): void {
    this.disposable.dispose();
  }

  private async place(): Promise<void> {
    const run = this.runs.current;
    const homes = run ? marksOf(run.view).map((mark) => ({ ...mark, uri: this.homeOf(mark, run) })) : [];
    const placed = JSON.stringify([
      run?.view.id,
      run?.view.status,
      homes.map((mark) => ({ ...mark, uri: mark.uri.toString() })),
    ]);
    const kept = placed === this.placed ? new Map(this.byFile) : new Map<string, PlacedMark[]>();
    if (placed === this.placed && this.edited.size === 0) return;
    if (placed !== this.placed && this.snapshotTexts.size > 500) this.snapshotTexts.clear();
    for (const file of this.edited) kept.delete(file);
    this.edited.clear();

    homes.sort(
      (a, b) => Number(b.side === 'plan') - Number(a.side === 'plan') || a.path.localeCompare(b.path),
    );
    const byFile = new Map<string, PlacedMark[]>();
    for (const [file, marks] of groupBy(homes, ({ uri }) => uri.toString())) {
      if (run) byFile.set(file, kept.get(file) ?? (await this.placeInFile(run, marks)));
    }
    [this.byFile, this.placed] = [byFile, placed];
    this.byKey = new Map(this.all.map((mark) => [mark.key, mark]));
    this.changed.fire();
  }

  private async placeInFile(run: Run, marks: (Mark & { uri: vscode.Uri })[]): Promise<PlacedMark[]> {
    const placed: PlacedMark[] = [];
    for (const group of groupBy(marks, ({ side, tree }) => `${side} ${tree}`).values()) {
      const [{ uri, side, tree, path }] = group;
      const before = side === 'plan' ? planText(planOf(run.view)) : await this.snapshotText(run, tree, path);
      const now = openDocumentAt(uri)?.getText() ?? (await savedText(uri));
      const follow = markFollower(before ?? '', now ?? '');
      const texts = (now ?? '').split(/\r?\n/);
      for (const mark of group) {
        const lines = now === null ? null : follow(mark);
        placed.push({ ...mark, range: rangeOf(lines ?? mark, texts), outdated: lines === null });
      }
    }
    return placed.sort((a, b) => a.range.start.line - b.range.start.line);
  }

  private snapshotText({ project }: Run, tree: string, path: string): Promise<string | null> {
    const text =
      this.snapshotTexts.get(`${tree}:${path}`) ?? project.panda.trees.read(tree, path).catch(() => null);
    this.snapshotTexts.set(`${tree}:${path}`, text);
    return text;
  }

  /** Code that is not in the workspace, because it was deleted or is only proposed, is marked in its snapshot. */
  private homeOf({ side, path, kind }: Mark, run: Run): vscode.Uri {
    const { project, view } = run;
    if (side === 'base') return snapshotUri(project, view.base.tree, path);
    if (side === 'plan' && !planOf(view)?.path) return typedPlanUri(run);
    const proposed =
      view.rounds.at(-1)?.place === 'scratch' && view.changes.some((change) => change.path === path);
    if (proposed && side === 'new' && kind !== 'anchor') return snapshotUri(project, view.snapshot, path);
    return project.uriOf(this.renames(view.id)[path] ?? path);
  }

  private renames(run: string): Renames['paths'] {
    const saved = this.state.get<Renames>(renamesKey);
    return saved?.run === run ? saved.paths : {};
  }

  private followRenames(files: vscode.FileRenameEvent['files']): void {
    const run = this.runs.current;
    if (!run) return;
    const paths = { ...this.renames(run.view.id) };
    for (const { oldUri, newUri } of files) {
      const [from, to] = [run.project.pathOf(oldUri), run.project.pathOf(newUri)];
      if (from === null || to === null) continue;
      for (const path of new Set(this.all.map((mark) => mark.path))) {
        const now = paths[path] ?? path;
        if (now === from || now.startsWith(`${from}/`)) paths[path] = to + now.slice(from.length);
      }
    }
    void this.state.update(renamesKey, { run: run.view.id, paths });
  }
}

function rangeOf({ line_start, line_end }: Lines, texts: string[]): vscode.Range {
  const [first, last] = [line_start, line_end].map(
    (line) => Math.min(Math.max(line, 1), texts.length) - 1,
  ) as [number, number];
  return new vscode.Range(
    first,
    Math.max(texts[first]?.search(/\S/) ?? 0, 0),
    last,
    texts[last]?.length ?? 0,
  );
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** Whether a mark still asks for attention. */
export function isLive({ outdated, finding }: PlacedMark): boolean {
  return !outdated && finding?.state !== 'dismissed';
}
