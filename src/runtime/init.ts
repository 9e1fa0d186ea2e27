// Proves a project's commands with the steps of a check. No run is kept, but what the steps learn is.
import { posix } from 'node:path';
import { sha256 } from '../core/digest';
import type { CheckRun } from '../core/gate/check-run';
import { failsThroughout } from '../core/gate/failures';
import { mendsNote } from '../core/gate/mends';
import { missingMessage } from '../core/gate/missing';
import { checkOf, findRun } from '../core/gate/runs';
import { errorOf, failed, faults, outcomes } from '../core/gate/test-results';
import { copyGap } from '../core/gate/weak-evidence';
import type { Entry, RunEvent } from '../core/run/events';
import type { RunState } from '../core/run/state';
import type { Step } from '../core/run/step';
import { listed } from '../core/wording';
import { performStep, recorderOf } from '../engine/driver';
import type { Checks } from '../ports/checks';
import type { Journal } from '../ports/journal';
import type { AdvanceOptions, ProjectProof } from './api';
import { unsavedSettings } from './config/save-settings';
import { prepare } from './create';
import { describeOutcome } from './describe-outcome';
import type { RunOptions } from './request';
import type { Diagnosis } from './seat-test';
import type { Site } from './site';
import { portsFor, redactorFor } from './site';

export async function proveProject(
  site: Site,
  given: Pick<RunOptions, 'testCommands' | 'junitXml'>,
  { signal = new AbortController().signal, onSteps }: AdvanceOptions = {},
): Promise<ProjectProof> {
  const { root, folder } = site.location;
  // A file that cannot be added to should be known before the tests run.
  await unsavedSettings(site.location, {}, []);
  const target = { type: 'uncommitted', base: null } as const;
  const options = { testCommands: given.testCommands, junitXml: given.junitXml, noReview: true };
  const { contract, base, snapshot } = await prepare(site, {
    workflow: 'check',
    target,
    task: null,
    options,
  });
  const start = {
    run_id: 'init',
    root,
    folder,
    host: site.host.name,
    contract,
    base,
    snapshot,
    fresh: false,
    notes: [],
  };
  const journal = passingJournal({ type: 'run_started', ...start });
  const recorder = recorderOf(journal, ({ steps }) =>
    onSteps?.(steps.flatMap(({ finished_at, waiting, label }) => (finished_at ? [] : [waiting ?? label]))),
  );
  const ports = await portsFor(site, recorder.state, {
    journal,
    redact: redactorFor(site),
    signal,
  });
  const deadline = Date.now() + contract.limits.wall_seconds * 1000;
  const perform = (step: Step): Promise<void> => performStep(step, ports, recorder, deadline);

  const request = checkOf(snapshot.tree, { place: 'workspace' });
  await perform({ type: 'measure', snapshot: snapshot.tree });
  await perform({ type: 'check', request });
  const run = findRun(recorder.state, request);
  if (!run) throw new Error('The check recorded no result.');
  const hasRun = faults(run).length === 0 && run.moved.length === 0;
  const works = hasRun && !failsThroughout(run);
  if (works && !base.empty) await perform({ type: 'prove_copy' });
  if (hasRun && failed(outcomes(run)).length > 0) await perform({ type: 'trace', request });

  const { state } = recorder;
  const diagnoses = [...describeRun(run, state), ...(works ? [describeCopy(state)] : [])];
  const proved = works && diagnoses.every((each) => each.state !== 'failed');
  const named = [
    ...(given.testCommands?.length ? ['verification_commands'] : []),
    ...(given.junitXml?.length ? ['junit_xml'] : []),
  ];
  const found = proved ? settingsOf(state, ports.checks) : {};
  return { proved, diagnoses, ...(await unsavedSettings(site.location, found, named)) };
}

function passingJournal(first: RunEvent): Journal {
  const entryOf = (event: RunEvent): Entry => ({ at: new Date().toISOString(), event });
  return {
    entries: [entryOf(first)],
    append: (event) => Promise.resolve(entryOf(event)),
    putBlob: (content) => Promise.resolve(sha256(content)),
    getBlob: () => Promise.reject(new Error('A proof of the project keeps no output.')),
  };
}

function describeRun(run: CheckRun, { traces }: RunState): Diagnosis[] {
  const missing = traces[run.tree]?.workspace?.missing ?? [];
  const found = run.results.map((result): Diagnosis => {
    const own = { subject: result.command, ...describeOutcome(result) };
    const [first] = failed(outcomes({ ...run, results: [result] }));
    if (!first || first.wholeCommand || result.fault) return own;
    const cause =
      missing.length > 0 ? missingMessage(missing, result.runner) : `${first.id}: ${errorOf(first)}`;
    return { ...own, state: failsThroughout(run) ? 'failed' : own.state, detail: `${cause}\n${own.detail}` };
  });
  if (run.moved.length === 0) return found;
  const detail = `${listed(run.moved)} changed while the checks ran. If they write there, have git ignore it.`;
  return [...found, { subject: 'Your folder', state: 'failed', detail }];
}

function describeCopy(state: RunState): Diagnosis {
  const subject = 'Scratch copy';
  const ignored = state.copy_proof?.ignored?.files.map(({ path }) => path);
  const fault =
    copyGap(state)?.message ??
    (ignored &&
      `Your uncommitted work needs ${listed(ignored)}, which git ignores. Fix the rule, or use "git add -f".`);
  if (fault) return { subject, state: state.base.empty ? 'warning' : 'failed', detail: fault };
  const detail = ['The tests give the same results in a copy of the project.', mendsNote(state.mends) ?? []];
  return { subject, state: 'ok', detail: detail.flat().join('\n') };
}

/** Listing a file in `carry_files` says that nothing makes it, so Panda lists only those that it knows to be such. */
function settingsOf({ contract, mends, folder }: RunState, checks: Checks): Record<string, string[]> {
  const rules = contract.checks;
  const fromFolder = (path: string): string => posix.relative(`/${folder}`, `/${path}`);
  const local = mends.carry.filter((path) => checks.originOf(path) === 'local');
  // Saved commands would all run for every change, and one that names a place on this machine would fail on the next.
  const hasSeveral = rules.projects !== undefined;
  const isPortable =
    !hasSeveral && !rules.commands.some((command) => /(^|\s)["']?(\/|[a-z]:\\)/i.test(command));
  return {
    verification_commands: isPortable ? rules.commands : [],
    setup_commands: hasSeveral ? [] : rules.setup_commands,
    build_commands: hasSeveral ? [] : [...mends.build, ...rules.build_commands],
    static_commands: isPortable ? (rules.static_commands ?? []) : [],
    carry_files: [...rules.carry_files, ...local].map(fromFolder),
    junit_xml: rules.junit_xml.map(fromFolder),
  };
}
