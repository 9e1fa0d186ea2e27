// Both directions of the protocol between the extension and its webview.
import type { ContractEdit } from '../core/contract/preview';
import type { Finding } from '../core/findings/finding';
import { testRows, type TestRow } from './changed-tests';
import { inEditorWords } from './editor-wording';
import { findingAbilities, findingTags, raisedBy, type FindingAbility } from './finding-text';
import { canWriteTests, gapsOf, linesSummary, type Untested } from './line-text';
import { offeredActions, type ActionCommand, type OfferedAction } from './next-actions';
import { phaseProgress, type PhaseProgress } from './phase-progress';
import type { RunView } from './run-view';
import { standing, type EditorState, type StatusLook } from './status-bar';

export type { ContractEdit };

/** What was on screen when the user clicked. An approval or acceptance counts for this and nothing newer. */
export interface Seen {
  run: string;
  hash: string;
  snapshot: string;
  candidate: string | null;
  tests: string | null;
}

export interface PageFinding extends Finding {
  raised_by: string;
  tags: string[];
  abilities: FindingAbility[];
}

export interface RunPage {
  run: Omit<RunView, 'findings' | 'changed_tests'>;
  findings: PageFinding[];
  tests: TestRow[];
  seen: Seen;
  standing: StatusLook & { headline: string };
  actions: OfferedAction[];
  phases: PhaseProgress[];
  /** What a long run's page leaves out. The sidebar and the report have it all. */
  omitted: { findings: number; steps: number };
  /** Why the contract on screen is no longer the one that the user began to read. */
  voided: string | null;
  /** How many edits of the contract the editor has answered, whether it took or refused them. */
  edits: number;
  /** Hunks and files of the candidate that the user has rejected. */
  rejected: number;
  canProbe: boolean;
  /** What the tests leave open about the changed lines. */
  lines: { summary: string[]; gaps: Untested[]; canWriteTests: boolean };
}

export interface ToPanel {
  page: RunPage | null;
}

type StartCommand = 'checkChanges' | 'reviewChanges' | 'reviewPlan' | 'runTask' | 'setUpSeats' | 'setKey';
type ViewCommand = 'showDiff' | 'showTestChanges' | 'showReport' | 'probe';
export type FindingCommand =
  'fixFinding' | 'dismissFinding' | 'reopenFinding' | 'reproduceFinding' | 'writeTests';
export type PageCommand = ActionCommand | StartCommand | ViewCommand;

export type FromPanel = { type: 'ready' } | PanelRequest;

export type PanelRequest =
  | { type: 'command'; command: PageCommand; seen: Seen | null }
  | { type: 'finding'; command: FindingCommand; id: string }
  | { type: 'accept_each'; keys: string[]; seen: Seen }
  | { type: 'edit_contract'; run: string; edit: ContractEdit }
  | { type: 'follow_up'; question: string }
  | { type: 'open_mark'; key: string }
  | { type: 'open_file'; path: string; line: number }
  | { type: 'open_diff'; path: string }
  | { type: 'open_log'; hash: string };

const limits = { findings: 100, steps: 200, tests: 200 };

export function seenIn(view: RunView): Seen {
  return {
    run: view.id,
    hash: view.approval.hash,
    snapshot: view.approval.snapshot,
    candidate: view.candidate?.tree ?? null,
    tests: view.test_changes?.digest ?? null,
  };
}

export function canProbe(view: RunView): boolean {
  const passed = view.goal === 'verdict' && view.gate?.cells.current.state === 'passed';
  const open = view.status !== 'running' && view.status !== 'aborted';
  return passed && open && view.probes.length === 0 && !view.tested_lines.mutants && view.changes.length > 0;
}

function worded(view: RunView): RunView {
  const reword = <Item extends { message: string }>(items: Item[]): Item[] =>
    items.map((item) => ({ ...item, message: inEditorWords(item.message) }));
  const { preview } = view.approval;
  return {
    ...view,
    notes: view.notes.map(inEditorWords),
    reasons: reword(view.reasons),
    reviews: view.reviews.map((review) =>
      review.outcome === 'failed' ? { ...review, summary: inEditorWords(review.summary) } : review,
    ),
    rounds: view.rounds.map((round) => ({ ...round, reasons: reword(round.reasons) })),
    approval: {
      ...view.approval,
      preview: preview && {
        ...preview,
        guardrails: reword(preview.guardrails),
        coach: preview.coach.map((note) => ({ ...note, suggestion: inEditorWords(note.suggestion) })),
      },
    },
  };
}

/** Bounded however long the run, so that the webview's memory is too. */
export function runPage(
  view: RunView,
  editor: EditorState & Pick<RunPage, 'voided' | 'edits' | 'rejected'>,
): RunPage {
  const { findings: all, changed_tests, ...run } = worded(view);
  const findings = all.slice(0, limits.findings).map((finding) => ({
    ...finding,
    raised_by: raisedBy(view, finding),
    tags: findingTags(finding),
    abilities: findingAbilities(view, finding),
  }));
  const timeline = view.timeline.slice(-limits.steps);
  const gate = view.gate && { ...view.gate, tests: view.gate.tests.slice(0, limits.tests) };
  const rounds = run.rounds.map((round) => ({ ...round, reviews: [], changes: [], tests: null }));
  return {
    run: { ...run, timeline, gate, rounds },
    findings,
    tests: testRows(changed_tests).slice(0, limits.tests),
    seen: seenIn(view),
    standing: standing(view, editor),
    actions: offeredActions(view),
    phases: phaseProgress(view),
    omitted: {
      findings: all.length - findings.length,
      steps: view.timeline.length - timeline.length,
    },
    voided: editor.voided,
    edits: editor.edits,
    rejected: editor.rejected,
    canProbe: canProbe(view),
    lines: {
      summary: linesSummary(view),
      gaps: gapsOf(view).slice(0, limits.findings),
      canWriteTests: canWriteTests(view),
    },
  };
}
