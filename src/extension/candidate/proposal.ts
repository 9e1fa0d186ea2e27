import * as vscode from 'vscode';
import type { Override } from '../../ports/workspace';
import { hunksBetween, withHunks, type Hunk } from '../../views/hunks';
import type { CandidateView } from '../../views/run-view';
import type { ProposedFile } from '../../views/sidebar-rows';
import { coalesce } from '../coalesce';
import type { Log } from '../log';
import { savedText } from '../runs/documents';
import type { Freshness } from '../runs/freshness';
import type { Project } from '../runs/projects';
import type { Runs } from '../runs/runs';

interface Texts {
  before: string | null;
  after: string | null;
  hunks: Hunk[];
}

/** By path: the hunks that the user rejected, or true for the whole file. */
type Rejections = Record<string, number[] | true | undefined>;

/** By run and attempt. */
type Saved = Record<string, Rejections | undefined>;

const rejectionsKey = 'unticked';
const mostSaved = 20;

/** The shown run's candidate: its hunks, the parts that the user rejected, and the files changed since. */
export class Proposal implements vscode.Disposable {
  candidate: CandidateView | null = null;
  conflicts: string[] = [];
  private texts = new Map<string, Texts>();
  private rejections: Rejections = {};
  private identity = '';
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly disposable: vscode.Disposable;

  constructor(
    private readonly runs: Runs,
    freshness: Freshness,
    private readonly state: vscode.Memento,
    log: Log,
  ) {
    const comparing = coalesce(50, () => this.compare(), log.failure);
    this.disposable = vscode.Disposable.from(
      this.changed,
      comparing,
      freshness.onDidChangeFile(() => this.candidate && comparing.request()),
      runs.onDidChange(() => {
        const view = runs.current?.view;
        const candidate = view?.status === 'running' ? null : (view?.candidate ?? null);
        const identity = candidate ? `${view?.id ?? ''} ${candidate.from} ${candidate.tree}` : '';
        this.candidate = candidate;
        if (identity === this.identity) return;
        this.rejections = state.get<Saved>(rejectionsKey)?.[identity] ?? {};
        [this.identity, this.texts, this.conflicts] = [identity, new Map<string, Texts>(), []];
        this.changed.fire();
        comparing.request();
      }),
    );
  }

  get files(): ProposedFile[] {
    return (this.candidate?.files ?? []).map((file) => {
      const rejected = this.rejections[file.path] ?? [];
      const hunks = (this.texts.get(file.path)?.hunks ?? []).map((hunk, index) => ({
        ...hunk,
        kept: rejected !== true && !rejected.includes(index),
      }));
      return { ...file, hunks, kept: rejected !== true, conflict: this.conflicts.includes(file.path) };
    });
  }

  get rejectedCount(): number {
    return Object.values(this.rejections).reduce(
      (sum, what) => sum + (what === true ? 1 : (what?.length ?? 0)),
      0,
    );
  }

  /** Without a hunk, the whole file. */
  keep(file: string, hunk: number | null, kept: boolean): void {
    const hunks = this.files.find(({ path }) => path === file)?.hunks ?? [];
    const rejected = hunks.flatMap((each, index) =>
      (hunk === null || index === hunk ? kept : each.kept) ? [] : index,
    );
    const whole = hunk === null ? !kept : rejected.length === hunks.length;
    this.rejections = { ...this.rejections, [file]: whole || rejected };
    const others = Object.entries(this.state.get<Saved>(rejectionsKey, {})).slice(-mostSaved);
    void this.state.update(rejectionsKey, {
      ...Object.fromEntries(others),
      [this.identity]: this.rejections,
    });
    this.changed.fire();
  }

  /** The file as it is in the candidate's starting snapshot, and with the hunks that are kept. */
  keptText({ path, hunks }: ProposedFile): Omit<Texts, 'hunks'> {
    const { before = null, after = null } = this.texts.get(path) ?? {};
    const kept = hunks.filter((hunk) => hunk.kept);
    return {
      before,
      after: before === null || kept.length === hunks.length ? after : withHunks(before, kept),
    };
  }

  overrides(): Override[] {
    const from = this.candidate?.from ?? '';
    return this.files.flatMap((file): Override[] => {
      if (!file.kept) return [{ path: file.path, from }];
      return file.hunks.every((hunk) => hunk.kept)
        ? []
        : [{ path: file.path, text: this.keptText(file).after ?? '' }];
    });
  }

  /** Reads what is not yet read, and looks for files that no longer match the candidate's start. */
  async compare(): Promise<void> {
    const { candidate, identity, texts } = this;
    const project = this.runs.current?.project;
    if (!candidate || !project) return;
    const conflicts: string[] = [];
    for (const { path, binary, symlink } of candidate.files) {
      if (binary || symlink) continue;
      const read = texts.get(path) ?? (await readTexts(project, candidate, path));
      texts.set(path, read);
      const saved = await savedText(project.uriOf(path));
      // Git may store other line ends than the disk has.
      if (saved?.replaceAll('\r\n', '\n') !== read.before?.replaceAll('\r\n', '\n')) conflicts.push(path);
      if (identity !== this.identity) return;
    }
    this.conflicts = conflicts;
    this.changed.fire();
  }

  dispose(): void {
    this.disposable.dispose();
  }
}

async function readTexts({ panda }: Project, { from, tree }: CandidateView, file: string): Promise<Texts> {
  const [before, after] = await Promise.all([panda.trees.read(from, file), panda.trees.read(tree, file)]);
  return { before, after, hunks: before === null || after === null ? [] : hunksBetween(before, after) };
}
