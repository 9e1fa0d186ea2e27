// Both directions of the protocol between the extension and its webview.
import { advised } from '../core/advice';
import type { ContractEdit } from '../core/contract/preview';
import type { Finding } from '../core/findings/finding';
import { testRows, type TestRow } from './changed-tests';
import { contractSummary, type Section } from './contract-sections';
import { crossCheckStatements, type Statement } from './cross-check-text';
import { findingAbilities, findingTags, raisedBy, type FindingAbility } from './finding-text';
import { canWriteTests, gapsOf, linesSummary, type Untested } from './line-text';
import type { ListedFinding } from './listed-findings';
import { guidanceOf, offeredActions, type ActionCommand, type OfferedAction } from './next-actions';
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
  open: boolean;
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
  /** What to do now, in a sentence. */
  guidance: string | null;
  actions: OfferedAction[];
  contract: Section[];
  statements: Statement[];
  /** How many findings of the workspace are open, beside those on this page. */
  others_open: number;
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

type StartCommand = 'checkChanges' | 'reviewChanges' | 'reviewPlan' | 'runTask' | 'setUpSeats';
type ViewCommand = 'showDiff' | 'showTestChanges' | 'showReport' | 'showWanted' | 'probe';
export type FindingCommand =
  'fixFinding' | 'dismissFinding' | 'reopenFinding' | 'reproduceFinding' | 'writeTests';
export type PageCommand = ActionCommand | StartCommand | ViewCommand;

export type FromPanel = { type: 'ready' } | PanelRequest;

export type PanelRequest =
  | { type: 'command'; command: PageCommand; seen: Seen | null }
  | { type: 'finding'; command: FindingCommand; id: string }
  | { type: 'accept_each'; keys: string[]; seen: Seen }
  | { type: 'edit_contract'; run: string; edit: ContractEdit }
  | { type: 'show_attempt'; number: number }
  | { type: 'follow_up'; question: string }
  | { type: 'open_mark'; key: string }
  | { type: 'open_file'; path: string; line: number }
  | { type: 'open_diff'; path: string }
  | { type: 'open_log'; hash: string };

const outOfDate =
  'Panda will not write over your work. Set your edits aside and accept, or reject this and run the task again.';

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

/** Bounded however long the run, so that the webview's memory is too. */
export function runPage(
  view: RunView,
  editor: EditorState & Pick<RunPage, 'voided' | 'edits' | 'rejected'>,
  kept: ListedFinding[],
): RunPage {
  const { findings: all, changed_tests, ...run } = view;
  const later = new Map(kept.map((listed) => [listed.finding.id, listed]));
  const findings = all.slice(0, limits.findings).map((finding): PageFinding => {
    // A later run may have closed it. What a change that is only proposed does to it is not so yet.
    const now = view.attempts.length === 0 ? later.get(finding.id) : undefined;
    if (now && !now.open)
      return {
        ...now.finding,
        open: false,
        raised_by: now.raised_by,
        tags: now.tags,
        abilities: now.abilities,
      };
    const raised_by = later.get(finding.id)?.raised_by ?? raisedBy(view, finding);
    return {
      ...finding,
      open: finding.state === 'open',
      raised_by,
      tags: findingTags(finding),
      abilities: findingAbilities(view, finding),
    };
  });
  const own = new Set(all.map(({ id }) => id));
  const reasons = view.reasons.map((reason) => ({
    ...reason,
    message: advised(reason.statement, reason.advice, 'editor'),
    brief: reason.brief && advised(reason.brief, reason.advice, 'editor'),
  }));
  const timeline = view.timeline.slice(-limits.steps);
  const gate = view.gate && { ...view.gate, tests: view.gate.tests.slice(0, limits.tests) };
  const rounds = run.rounds.map((round) => ({ ...round, reviews: [], changes: [], tests: null }));
  return {
    run: { ...run, reasons, timeline, gate, rounds, kept_findings: [] },
    findings,
    tests: testRows(changed_tests).slice(0, limits.tests),
    seen: seenIn(view),
    standing: standing(view, editor),
    guidance: view.candidate && editor.conflicts.length > 0 ? outOfDate : guidanceOf(view),
    actions: offeredActions(view),
    contract: contractSummary(view),
    statements: view.gate ? crossCheckStatements(view.gate) : [],
    others_open: kept.filter(({ open, finding }) => open && !own.has(finding.id)).length,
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
