import path from 'node:path';
import { createChecks, detectCommands } from '../checks';
import type { CheckRules } from '../core/contract';
import { ceilings } from '../core/contract/edit';
import { InputError } from '../core/errors';
import { count } from '../core/wording';
import { withoutKeys } from '../seats/environment';
import { inEmptyFolder } from '../seats/program';
import { identify, type SeatSettings } from '../seats/settings';
import { widenPath } from '../system/executables';
import { locateWorkspace, openWorkspace, type WorkspaceLocation } from '../workspace';
import { createRedactor } from '../workspace/redaction';
import { prepareRun } from './config/prepare-run';
import { describeOutcome } from './describe-outcome';
import type { Host } from './host';
import { keyVariables, loadProfile, profilePath, seatsOf, secretValues, type Profile } from './profile';
import type { RunOptions } from './request';
import { seatSubject, testSeat, type Diagnosis } from './seat-test';

export type { Diagnosis };

interface DoctorOptions {
  callSeats: boolean;
  runTests: boolean;
  checks?: Pick<RunOptions, 'testCommands' | 'junitXml'>;
  signal: AbortSignal;
}

interface Visit extends DoctorOptions {
  host: Host;
  profile: Profile;
}

/** Tests the profile, each seat, git and the test command. No seat is sent any of the project. */
export async function diagnose(directory: string, host: Host, options: DoctorOptions): Promise<Diagnosis[]> {
  let profile: Profile = { agents: [] };
  const file = await examine('Profile', async () => {
    profile = await loadProfile(host.env);
    return describeProfile(profile, profilePath(host.env));
  });
  const visit = { ...options, host, profile };
  const [seats, project] = await Promise.all([
    Promise.all(seatsOf(profile).map((seat) => examineSeat(seat, visit))),
    examine('Git', () => examineProject(directory, visit)),
  ]);
  return withoutSecrets([...file, ...seats, ...project], directory, visit);
}

/** The same test of the seats alone. */
export async function diagnoseSeats(host: Host, signal: AbortSignal): Promise<Diagnosis[]> {
  const profile = await loadProfile(host.env);
  const seats = seatsOf(profile);
  if (seats.length === 0) throw new InputError('no_seat', 'Your profile has no seat. Set up seats first.');
  const found = await Promise.all(seats.map((seat) => testSeat(seat, { host, profile, signal })));
  return withoutSecrets(found, path.dirname(profilePath(host.env)), { host, profile });
}

async function withoutSecrets(
  found: Diagnosis[],
  root: string,
  { host, profile }: Pick<Visit, 'host' | 'profile'>,
): Promise<Diagnosis[]> {
  const redact = createRedactor({ root, secrets: await secretValues(host, profile), env: host.env });
  return Promise.all(found.map(async (each) => ({ ...each, detail: await redact(each.detail) })));
}

/** Bad input is what the doctor is there to find, so it becomes a line and the rest goes on. */
async function examine(subject: string, work: () => Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [{ subject, state: 'failed', detail: error.message }];
  }
}

function describeProfile({ agents }: Profile, file: string): Diagnosis[] {
  const subject = 'Profile';
  if (agents.length === 0) {
    const detail = `${file} has no reviewers, so "panda check" runs only the checks. Run "panda setup".`;
    return [{ subject, state: 'warning', detail }];
  }
  const families = new Set(agents.map((seat) => identify(seat).family)).size;
  const detail = `${file} has ${count(agents.length, 'reviewer')} of ${count(families, 'family', 'families')}.`;
  return [{ subject, state: 'ok', detail }];
}

async function examineSeat(settings: SeatSettings, visit: Visit): Promise<Diagnosis> {
  if (visit.callSeats) return testSeat(settings, visit);
  const detail = `Code would go to ${identify(settings).destination}.`;
  return { subject: seatSubject(settings), state: 'untested', detail };
}

async function examineProject(directory: string, visit: Visit): Promise<Diagnosis[]> {
  const env = widenPath(withoutKeys(visit.host.env, keyVariables(visit.profile)));
  const location = await locateWorkspace(directory, env);
  const git: Diagnosis = location.isRepository
    ? { subject: 'Git', state: 'ok', detail: `${location.root} is a repository.` }
    : {
        subject: 'Git',
        state: 'warning',
        detail: `${location.root} is not a repository, so a change has no base. Run "git init" and commit.`,
      };
  return [git, ...(await examine('Tests', () => examineTests(location, env, visit)))];
}

async function examineTests(
  location: WorkspaceLocation,
  env: NodeJS.ProcessEnv,
  visit: Visit,
): Promise<Diagnosis[]> {
  const { root, folder } = location;
  const { host, profile, signal } = visit;
  const rules = await checkRules(location, env, visit);
  if (!visit.runTests)
    return [{ subject: 'Tests', state: 'untested', detail: `Panda would run: ${rules.commands.join('; ')}` }];
  host.onProgress?.(`Running ${rules.commands.join('; ')}`);
  const deadline = Date.now() + (profile.max_wall_seconds ?? ceilings.wall_seconds) * 1000;
  const whole = { setUp: false, only: null, testsOnly: false, confine: null };
  const outcomes = await createChecks({ env, signal }).run({
    root,
    folder,
    env: {},
    rules,
    deadline,
    ...whole,
  });
  return outcomes.map((outcome) => ({ subject: outcome.command, ...describeOutcome(outcome) }));
}

/** The rules that `panda check` would use, found without recording a run. */
function checkRules(location: WorkspaceLocation, env: NodeJS.ProcessEnv, visit: Visit): Promise<CheckRules> {
  return inEmptyFolder(async (home) => {
    const workspace = await openWorkspace(location, { home, env, signal: visit.signal });
    const options = { noReview: true, ...visit.checks };
    const { contract } = await prepareRun(
      { workflow: 'check', target: { type: 'uncommitted', base: null }, task: null, options },
      {
        workspace,
        profile: visit.profile,
        redact: createRedactor({ root: location.root, secrets: [], env }),
        detect: (tree) => detectCommands({ ...location, trees: workspace, tree, env }),
        earlier: () => Promise.reject(new Error('A check builds on no earlier run.')),
      },
    );
    return contract.checks;
  });
}
