// Tasks that start from an earlier run: a reviewed plan, or findings to repair.
import type { Plan } from '../../core/contract';
import { InputError } from '../../core/errors';
import { locateQuote } from '../../core/findings/anchors';
import type { Anchor, Finding } from '../../core/findings/finding';
import type { Brief } from '../../core/findings/review';
import type { RunState } from '../../core/run/state';
import { clipped, count } from '../../core/wording';
import { outlineOf } from './plan-outline';
import type { Settings } from './settings';

export interface EarlierRun {
  state: RunState;
  findings: Finding[];
}

/** Reads a file of the starting snapshot. */
type Read = (path: string) => Promise<string | null>;

export interface CarriedOver {
  settings: Settings;
  /** Research that needs no repeating. */
  brief: Brief | null;
  notes: string[];
}

const mostReminders = 20;

export async function fromPlan(
  plan: Plan,
  consultation: EarlierRun | null,
  read: Read,
): Promise<CarriedOver> {
  const { objective, ...lists } = await outlineOf(plan.text);
  // An empty list would replace the project's own.
  const stated = Object.fromEntries(Object.entries(lists).filter(([, items]) => items.length > 0));
  const settings: Settings = { objective, ...stated, implement: { enabled: true } };
  if (!consultation) return { settings, brief: null, notes: [] };

  const { state, findings } = consultation;
  const reviews = Object.values(state.reviews[state.start.tree] ?? {});
  const reminders = [
    ...findings
      .filter((finding) => finding.state === 'open' && finding.severity !== 'nit')
      .map(({ title, detail }) => `${title}: ${detail}`),
    ...reviews.flatMap((review) => review?.advice?.risks ?? []),
  ];
  const plan_reminders = [...new Set(reminders)]
    .slice(0, mostReminders)
    .map((reminder) => clipped(reminder, 500));
  const brief = await usableBrief(state, plan, read);
  return {
    settings: plan_reminders.length > 0 ? { ...settings, plan_reminders } : settings,
    brief,
    notes: brief ? [`The research of run ${state.id} still holds, and was used again.`] : [],
  };
}

/** Research holds while the plan is the same and each of its quotes is still in the code. */
async function usableBrief(
  { brief, contract: { subject } }: RunState,
  plan: Plan,
  read: Read,
): Promise<Brief | null> {
  if (!brief || brief.failure !== null || brief.anchors.length === 0) return null;
  if (subject.type !== 'plan' || subject.plan.text !== plan.text) return null;
  const anchors = await Promise.all(
    brief.anchors.map(async (anchor) => relocated(anchor, await read(anchor.path))),
  );
  return anchors.every((anchor) => anchor !== null) ? { ...brief, anchors } : null;
}

export async function fromFindings(
  { state, findings }: EarlierRun,
  ids: string[],
  read: Read,
): Promise<CarriedOver> {
  const chosen = [...new Set(ids)].map((id) => repairable(findings, id, state.id));
  const [first] = chosen;
  if (!first) throw new InputError('empty_task', 'No finding was chosen. Choose at least one to fix.');

  const anchors = await Promise.all(chosen.map((finding) => anchorFor(finding, read)));
  const tests = chosen.flatMap(({ title, reproduction, reproduction_result }) =>
    reproduction && reproduction_result?.outcome === 'reproduced' ? [{ title, ...reproduction }] : [],
  );
  const acceptance_criteria = [
    ...chosen.map(
      ({ title, detail, anchor }) => `Fixed in ${anchor.path}: ${title}. ${clipped(detail, 1000)}`,
    ),
    ...tests.map(({ path }) => `The test ${path} is added and passes.`),
  ];
  const kind = tests.length > 0 ? 'fix' : null;
  return {
    settings: {
      objective:
        chosen.length === 1 ? `Fix: ${first.title}` : `Fix ${count(chosen.length, 'review finding')}`,
      kind,
      acceptance_criteria,
      non_goals: ['Any change beyond the smallest that fixes these findings.'],
      plan_reminders: tests.map(
        ({ title, path, content }) => `This test reproduces "${title}". Add it as ${path}:\n${content}`,
      ),
      required_files: tests.map(({ path }) => path),
      ...commandsOfRun(state),
      // A finding's test is run first, and if it fails it joins the change as the proof of the fix.
      ...(chosen.some(({ reproduction }) => reproduction) && { proof: { run_reproductions: true } }),
      implement: { enabled: true, max_attempts: 3 },
      mutation_policy: {
        max_changed_files: 4 + 2 * chosen.length,
        max_changed_lines: 200 + 100 * chosen.length,
      },
    },
    brief: {
      kind,
      acceptance_criteria,
      anchors: anchors.filter((anchor) => anchor !== null),
      dangling: 0,
      failure: null,
    },
    notes: [],
  };
}

export function commandsOfRun(state: RunState): Settings {
  const { commands, setup_commands, build_commands, static_commands, carry_files, junit_xml } =
    state.contract.checks;
  return {
    ...(commands.length > 0 && {
      verification_commands: commands,
      setup_commands,
      build_commands,
      static_commands,
      carry_files,
      junit_xml,
    }),
  };
}

function repairable(findings: Finding[], id: string, run: string): Finding {
  const finding = findings.find((candidate) => candidate.id === id);
  if (!finding)
    throw badFinding(`Run ${run} has no finding "${id}". "panda inspect ${run}" lists its findings.`);
  if (finding.state !== 'open')
    throw badFinding(`"${finding.title}" is ${finding.state}. Only an open finding can be fixed.`);
  if (!finding.anchor.verified || finding.anchor.side === 'plan') {
    throw badFinding(`"${finding.title}" points at no verified code. Describe the fix as a task instead.`);
  }
  return finding;
}

/** A finding about deleted code has no lines to quote, so it leads to the start of its file, if that is left. */
async function anchorFor({ anchor, title }: Finding, read: Read): Promise<Brief['anchors'][number] | null> {
  const text = await read(anchor.path);
  if (anchor.side === 'base') {
    const lines = text?.split(/\r?\n/) ?? [];
    const index = lines.findIndex((line) => line.trim() !== '');
    const quote = lines[index];
    if (quote === undefined) return null;
    const why = `${title}. The change deleted this from the file:\n${anchor.quote}`;
    return { ...anchor, side: 'new', line_start: index + 1, line_end: index + 1, quote, why };
  }
  const moved = relocated(anchor, text);
  if (moved) return { ...moved, why: title };
  throw badFinding(
    `The code that "${title}" quotes is no longer in ${anchor.path}. Review the change again.`,
  );
}

function relocated<Pointer extends Anchor>(anchor: Pointer, text: string | null): Pointer | null {
  const place = text === null ? null : locateQuote(text, anchor.quote, anchor);
  return place?.found ? { ...anchor, line_start: place.line_start, line_end: place.line_end } : null;
}

function badFinding(message: string): InputError {
  return new InputError('bad_finding', message);
}
