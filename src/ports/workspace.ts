import type { Journey, Pin, Position, Recipe } from '../core/agent-change';
import type { CheckRules } from '../core/contract';
import type { CopyRules } from '../core/gate/mends';
import type { Redacted } from '../core/secrets';
import type { Base, FileChange, Snapshot, TreeId } from '../core/snapshot';

export type Target =
  /** The working files against a ref; a ref that is not an ancestor stands for its fork point. Null is HEAD. */
  | { type: 'uncommitted'; base: string | null }
  /** The working files against a base that was resolved earlier, wherever the refs have gone since. */
  | { type: 'pinned'; base: Base }
  /** `index` is the file that git names to its pre-commit hook. With it, a merge under way is no part of the change. */
  | { type: 'staged'; index?: string }
  /** A commit against what the remotes have. `remote` is the commit that it replaces there. */
  | { type: 'pushed'; commit: string; remote: string | null }
  | { type: 'commit'; ref: string }
  /** Fetched into Panda's own store. `base` stands in for the branch that the host says it merges into. */
  | { type: 'pull_request'; number: number; base: string | null }
  /** The working files against the fork point with the branch that this one will merge into. */
  | { type: 'branch' };

export type Edit =
  | { path: string; old_text: string; new_text: string }
  | { path: string; content: string }
  | { path: string; delete: true };

/** `outside` marks a path that leaves the workspace or enters `.git`. Each message says how to mend the edit. */
export type EditOutcome =
  { tree: TreeId } | { problems: { path: string; message: string; outside: boolean }[] };

/** Take the path as another tree has it (absent there means deleted), or give it this text. */
export type Override = { path: string; from: TreeId } | { path: string; text: string };

export interface FileDiff {
  path: string;
  /** A unified diff with its header, decoded to text. Null when there is none to show; `why` then says so. */
  patch: string | null;
  why: string | null;
}

/** The content of snapshots. Nothing here touches the user's folder. */
export interface Trees {
  changes(from: TreeId, to: TreeId): Promise<FileChange[]>;
  diff(from: TreeId, to: TreeId, options?: { paths?: string[]; context?: number }): Promise<FileDiff[]>;
  /** Files and links, sorted, so that `isListed` can search them. */
  list(tree: TreeId): Promise<readonly string[]>;
  /** Decoded, without its BOM, line ends as they are. Null when the file is absent, binary or too large. */
  read(tree: TreeId, path: string): Promise<string | null>;
  search(
    tree: TreeId,
    query: { text: string; regex?: boolean; word?: boolean; under?: string; limit: number },
  ): Promise<{ path: string; line: number; text: string }[]>;
  /** The files most likely to concern the text, best first. */
  rank(tree: TreeId, text: string, limit: number): Promise<string[]>;
  compose(tree: TreeId, overrides: Override[]): Promise<TreeId>;
  /** All or nothing. Keeps encoding, BOM, line ends, final newline and mode. */
  edit(tree: TreeId, edits: Edit[]): Promise<EditOutcome>;
}

export interface CheckCopy {
  /** The copy's counterpart of the repository's root. */
  root: string;
  /** To lay over a command's environment, so that tools and imports resolve inside the copy. */
  env: Record<string, string>;
  /** True until `markSetUp` has been called for this tree's lock files and these set-up commands. */
  needsSetUp: boolean;
  markSetUp(): Promise<void>;
  has(path: string): Promise<boolean>;
  /** Links and install records in the copy that still lead to the workspace's source. */
  leaks(): Promise<string[]>;
  /** The copy as it is now. Ignored files and by-products are left out. */
  snapshot(): Promise<TreeId>;
  /** Remembers the files that have appeared in the copy as by-products of checks. */
  learnByProducts(): Promise<void>;
}

export interface FileState {
  /** Raw bytes as on disk; for a link, its target. */
  bytes: Uint8Array;
  mode: number;
  symlink: boolean;
}

export interface DiskFile {
  path: string;
  size: number;
  /** Milliseconds since the epoch. */
  modified: number;
}

/** What the workspace has and a snapshot lacks. */
export interface Outside {
  /** Folders of installed dependencies, which are cloned into the copy. */
  installed: string[];
  /** Files that go to the copy as they are. */
  carried: string[];
  /** Ignored files, and folders with their final slash, that the copy does not get. */
  loose: string[];
}

export interface FileWrite {
  path: string;
  before: FileState | null;
  after: FileState | null;
}

/** The one way into the user's folder: the disk, or the editor's WorkspaceEdit. */
export interface Writer {
  /**
   * Leaves nothing written and returns the cause if a file no longer holds `before`, or the user declines. Throws if
   * part of the write may remain. A formatter may run only when `onFormatted` is given, and the writer reports
   * there the bytes that it knows to be the formatter's work and nobody else's.
   */
  write(
    root: string,
    files: FileWrite[],
    onFormatted?: (path: string, bytes: Uint8Array) => void,
  ): Promise<{ refused: string } | null>;
}

export interface Workspace extends Trees {
  /** Canonical and absolute. */
  readonly root: string;
  /** Where commands run, relative to the root; "" for the root itself. */
  readonly folder: string;

  snapshot(): Promise<Snapshot>;
  /** Throws an InputError that names a bad ref, or what a shallow clone has to fetch. */
  resolve(target: Target): Promise<{ base: Base; snapshot: Snapshot; messages: string[] }>;
  /** The workspace now, and the files in which it differs from the tree, by-products aside. */
  drift(tree: TreeId): Promise<{ snapshot: Snapshot; changed: string[] }>;
  /** Whether a snapshot of the last few seconds was this tree. It can spare a look, but is no evidence. */
  wasJustAt(tree: TreeId): boolean;
  /** Files on disk that ignore rules absent from the base keep out of snapshots, caches and dependencies aside. */
  hidden(base: TreeId): Promise<string[]>;
  unmerged(): Promise<string[]>;
  /** Git rewrites it when another branch is checked out. */
  readonly headFile: string;
  position(): Promise<Position>;
  journey(pin: Pin): Promise<Journey>;
  /** The files in the stashes that were made since then, and in these commits. */
  filesPutAway(since: number, commits: string[]): Promise<string[]>;
  treeOf(recipe: Recipe): Promise<TreeId>;
  /** Checks have just written these. Those that are known as theirs stay out of snapshots until they change. */
  adoptByProducts(files: string[]): Promise<boolean>;
  outside(tree: TreeId, rules: CheckRules): Promise<Outside>;
  /** The files that these paths are or hold. A folder ends in a slash. */
  filesOnDisk(entries: string[]): Promise<DiskFile[]>;
  /** For each file, where the rule that ignores it stands and what it says; null if there is none. */
  ignoreRules(files: string[]): Promise<(string | null)[]>;
  /** A digest of what checks depend on outside the tree: installed dependencies, carried and hidden files. */
  environment(tree: TreeId, rules: CheckRules): Promise<string>;

  /** Checks of one repository run one at a time, across processes. Not re-entrant. */
  exclusively<T>(work: () => Promise<T>): Promise<T>;
  /** A cleaned copy of the tree with cloned dependencies and carried files. Call inside `exclusively`. */
  checkCopy(tree: TreeId, rules: CopyRules): Promise<CheckCopy>;
  /**
   * Lends a copy with no ignored or excluded files and no links out (an empty folder for a null tree), and
   * returns what it became. Excluded files count as unchanged. Several can be lent at once.
   */
  withSeatCopy<T>(
    tree: TreeId | null,
    excluded: string[],
    work: (folder: string) => Promise<T>,
  ): Promise<{ value: T; after: TreeId | null }>;

  /** The raw bytes that would turn `from` into `to` on disk, or the touched files that no longer match `from`. */
  planWrites(from: TreeId, to: TreeId): Promise<{ files: FileWrite[] } | { conflicts: string[] }>;
  readDisk(path: string): Promise<FileState | null>;
  /** Commits the difference between the trees on top of HEAD, to a new branch. Touches no file and no index. */
  commit(
    from: TreeId,
    to: TreeId,
    branch: string,
    message: Redacted,
  ): Promise<{ commit: string } | { failure: string }>;
}
