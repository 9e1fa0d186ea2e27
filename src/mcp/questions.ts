import type { TreeId } from '../core/snapshot';
import type { Panda, UserAction } from '../runtime/api';
import { testRows } from '../views/changed-tests';
import { contractSections } from '../views/contract-sections';
import { plain } from '../views/plain-text';
import type { RunView } from '../views/run-view';

/** Something that only the person can decide, put to them through the client's own dialog. */
export interface Question {
  /** The same for the same decision about the same content. */
  key: string;
  message: string;
  /** Beside the box that the person ticks. */
  label: string;
  action: UserAction;
  /** Further boxes, each for some of the changed tests. */
  parts?: { label: string; keys: string[] }[];
}

/** Nothing is approved unread, so what a dialog cannot hold waits for the editor or the terminal. */
const longestMessage = 12_000;

export async function questionFor(view: RunView, panda: Panda): Promise<Question | null> {
  const question = await draft(view, panda);
  if (!question || question.message.length > longestMessage) return null;
  const key = JSON.stringify([view.id, question.action]);
  return { ...question, key, message: plain(question.message) };
}

async function draft(view: RunView, panda: Panda): Promise<Omit<Question, 'key'> | null> {
  const { waiting_on, approval, candidate, test_changes } = view;
  const reasons = view.reasons.map(({ message }) => message);
  const diff = async (from: TreeId, to: TreeId, paths?: string[]): Promise<string[]> =>
    (await panda.trees.diff(from, to, { paths })).map(
      ({ path, patch, why }) => patch ?? `${path}: ${why ?? ''}`,
    );

  if (waiting_on === 'consent') {
    const seats = view.seats.map(({ label, destination }) => `- ${label}: ${destination}`);
    return {
      message: [`Panda would send the code of ${view.root}, with secrets redacted, to:`, ...seats].join('\n'),
      label: 'Allow that from now on',
      action: { type: 'consent' },
    };
  }
  if (waiting_on === 'approval') {
    const warnings = (approval.preview?.guardrails ?? []).map(({ message }) => `Warning: ${message}`);
    const sections = contractSections(view).map(({ title, lines }) =>
      [title, ...lines.map((line) => line.replace(/^/gm, '  '))].join('\n'),
    );
    return {
      message: ['Your agent asks Panda to run this contract.', ...warnings, ...sections].join('\n\n'),
      label: 'Approve this contract',
      action: {
        type: 'approve',
        hash: approval.hash,
        snapshot: approval.snapshot,
        apply: false,
        by: 'mcp dialog',
      },
    };
  }
  if (waiting_on === 'apply' && candidate) {
    return {
      message: [`${view.headline}.`, ...reasons, ...(await diff(candidate.from, candidate.tree))].join(
        '\n\n',
      ),
      label: 'Apply this change to my files',
      action: { type: 'apply', candidate: candidate.tree },
    };
  }
  // The person is not called for what the agent should mend first.
  if (!test_changes || view.ownership.owner === 'agent') return null;
  const rows = testRows(view.changed_tests).filter(({ needs_acceptance }) => needs_acceptance);
  const changes =
    rows.length > 0
      ? rows.map(({ path, line, sentence, advice, diff: edit }, index) =>
          [`${index + 1}. ${sentence} (${path}:${line})`, ...advice, edit].join('\n'),
        )
      : [...reasons, ...(await diff(view.base.tree, view.snapshot, test_changes.paths))];
  return {
    message: ['This change passes only if you accept its edits to the tests.', ...changes].join('\n\n'),
    label: rows.length > 1 ? 'Accept all of these changed tests' : 'Accept these changed tests',
    action: { type: 'accept_tests', digest: test_changes.digest },
    parts:
      rows.length > 1
        ? rows.map(({ sentence, keys }, index) => ({
            label: plain(`Accept ${index + 1}: ${sentence}`),
            keys,
          }))
        : [],
  };
}

type Box = { type: 'boolean'; title: string; default: false };
const box = (title: string): Box => ({ type: 'boolean', title, default: false });

export function boxesOf({ label, parts = [] }: Question): Record<string, Box> {
  return {
    ...Object.fromEntries(parts.map((part, index) => [`test_${index + 1}`, box(part.label)])),
    agreed: box(label),
  };
}

/** Null where the person ticked nothing. `isWhole` is false where they left some of it unticked. */
export function answerTo(
  { action, parts = [] }: Question,
  ticks: Record<string, unknown> = {},
): { action: UserAction; isWhole: boolean } | null {
  if (ticks.agreed === true) return { action, isWhole: true };
  const ticked = parts.filter((_, index) => ticks[`test_${index + 1}`] === true);
  const tests = ticked.flatMap(({ keys }) => keys);
  return tests.length > 0
    ? { action: { type: 'accept_each', tests }, isWhole: ticked.length === parts.length }
    : null;
}
