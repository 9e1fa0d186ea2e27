import * as vscode from 'vscode';
import type { Lines } from '../../core/findings/anchors';
import { markFollower, markOfFinding, marksOf, type Mark } from '../../views/marks';
import { coalesce } from '../coalesce';
import type { Log } from '../log';
import { openDocumentAt, planOf, planText, savedText, snapshotUri, typedPlanUri } from '../runs/documents';
import type { Freshness } from '../runs/freshness';
import type { Project } from '../runs/projects';
import type { Run, Runs } from '../runs/runs';
import type { Findings } from './findings';

export interface PlacedMark extends Homed {
  range: vscode.Range;
  /** Its code has gone, so the range is only where it used to be. */
  outdated: boolean;
}

/** A file's new path, by the snapshot and the path that a mark names. */
type Renames = Record<string, string | undefined>;

type Homed = Mark & { uri: vscode.Uri; project: Project };

const mostRenames = 1000;
const renamesKey = 'renamedFiles';

/**
 * Where the findings and the shown run's other marks are now. Each is followed from its snapshot to the text in the editor, so nothing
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
    private readonly findings: Findings,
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
      findings.onDidChange(() => placing.request()),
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
    const marks = [
      ...this.findings.all.flatMap(({ project, ...listed }) => {
        const mark = markOfFinding(listed);
        return mark ? { ...mark, project } : [];
      }),
      ...(run ? marksOf(run.view).map((mark) => ({ ...mark, project: run.project })) : []),
    ];
    const renames = this.state.get<Renames>(renamesKey, {});
    const homes = marks.map((mark) => ({ ...mark, uri: homeOf(mark, run, renames) }));
    const placed = JSON.stringify([
      run?.view.id,
      run?.view.status,
      homes.map((mark) => ({ ...mark, project: null, uri: mark.uri.toString() })),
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
    for (const [file, own] of groupBy(homes, ({ uri }) => uri.toString()))
      byFile.set(file, kept.get(file) ?? (await this.placeInFile(run, own)));
    [this.byFile, this.placed] = [byFile, placed];
    this.byKey = new Map(this.all.map((mark) => [mark.key, mark]));
    this.changed.fire();
  }

  private async placeInFile(run: Run | null, marks: Homed[]): Promise<PlacedMark[]> {
    const placed: PlacedMark[] = [];
    for (const group of groupBy(marks, ({ side, tree, path }) => `${side} ${tree} ${path}`).values()) {
      const [{ uri, side, tree, path, project }] = group;
      const before =
        side === 'plan' ? planText(run && planOf(run.view)) : await this.snapshotText(project, tree, path);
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

  private snapshotText(project: Project, tree: string, path: string): Promise<string | null> {
    const text =
      this.snapshotTexts.get(`${tree}:${path}`) ?? project.panda.trees.read(tree, path).catch(() => null);
    this.snapshotTexts.set(`${tree}:${path}`, text);
    return text;
  }

  private followRenames(files: vscode.FileRenameEvent['files']): void {
    const renames = { ...this.state.get<Renames>(renamesKey) };
    for (const [key, [{ project, path }]] of groupBy(this.all, renameKey)) {
      for (const { oldUri, newUri } of files) {
        const [from, to, now] = [project.pathOf(oldUri), project.pathOf(newUri), renames[key] ?? path];
        if (from !== null && to !== null && `${now}/`.startsWith(`${from}/`))
          renames[key] = to + now.slice(from.length);
      }
    }
    void this.state.update(renamesKey, Object.fromEntries(Object.entries(renames).slice(-mostRenames)));
  }
}

const renameKey = ({ tree, path }: Mark): string => `${tree} ${path}`;

/** Code that is not in the workspace, because it was deleted or is only proposed, is marked in its snapshot. */
function homeOf(mark: Omit<Homed, 'uri'>, run: Run | null, renames: Renames): vscode.Uri {
  const { side, path, kind, tree, project, listed } = mark;
  if (side === 'base') return snapshotUri(project, tree, path);
  if (run && !listed?.kept) {
    const { view } = run;
    if (side === 'plan' && !planOf(view)?.path) return typedPlanUri(run);
    const proposed =
      view.rounds.at(-1)?.place === 'scratch' && view.changes.some((change) => change.path === path);
    if (proposed && side === 'new' && kind !== 'anchor') return snapshotUri(project, view.snapshot, path);
  }
  return project.uriOf(renames[renameKey(mark)] ?? path);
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
export function isLive({ outdated, listed }: PlacedMark): boolean {
  return !outdated && (listed?.open ?? true);
}
