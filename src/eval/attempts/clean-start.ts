import { cp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { RunState } from '../../core/run/state';
import type { TreeId } from '../../core/snapshot';
import type { Panda } from '../../runtime/api';
import { changeOf, withTemporaryFolder, type WrittenChange } from '../../runtime/evaluation';
import type { Host } from '../../runtime/host';
import { openPanda } from '../../runtime/panda';
import { readDirectory } from '../../runtime/read-run';
import type { RunOptions, RunRequest } from '../../runtime/request';
import type { RunView } from '../../views/run-view';
import type { Context } from '../context';
import { InfrastructureFailure, prepareBase } from '../tasks/checkout';
import type { Task } from '../tasks/task';
import { presetFor, type Arm } from './arms';
import { adviceOf, outageOf } from './reading';
import type { Setup } from './setup';

export interface Assignment {
  arm: Arm;
  task: Task;
  setup: Setup;
  /** Where the runs' journals are kept afterwards. */
  journals: string;
}

/** Filled in as the work goes, so that an attempt that fails still shows what it cost. */
export interface Trail {
  base_commit: string | null;
  runs: RunState[];
}

export interface Written {
  state: RunState;
  changes: Map<TreeId, WrittenChange>;
}

/** The user has agreed, for the whole evaluation, before the first attempt. */
const consented: RunOptions = { privacyMode: 'full-context', branch: false };

/** They would tell a seat where the tasks are. */
const whereabouts = /^((OLD)?PWD|INIT_CWD|npm_(config_local_prefix|package_json|lifecycle_script))$/;

/** The arm's runs in a repository and a state directory of their own, which are gone when it returns. */
export function startClean(assignment: Assignment, trail: Trail, context: Context): Promise<Written> {
  const { arm, task, setup, journals } = assignment;
  return withTemporaryFolder(async (parent) => {
    const kept = Object.entries(context.host.env).filter(([name]) => !whereabouts.test(name));
    const env = { ...Object.fromEntries(kept), PANDA_HOME: path.join(parent, 'state') };
    const host: Host = { name: 'eval', env };
    const { root, commit } = await prepareBase(task, parent, context);
    trail.base_commit = task.source?.base_commit ?? commit;
    const panda = await openPanda(root, host);

    const perform = async (request: RunRequest): Promise<RunState> => {
      const { id, directory } = await panda.create(request);
      const state = async (): Promise<RunState> => (await readDirectory(directory)).state;
      try {
        await seeThrough(panda, id, arm, context.signal);
      } finally {
        trail.runs.push(await state());
        await cp(directory, path.join(journals, id), { recursive: true });
      }
      context.signal.throwIfAborted();
      const ended = await state();
      const outage = outageOf(ended);
      if (outage !== null) throw new InfrastructureFailure(outage);
      return ended;
    };

    const advice = arm.consults ? adviceOf(await perform(consultation(task))) : [];
    const file = path.join(parent, 'contract.json');
    await writeFile(file, JSON.stringify(presetFor(arm, task, setup, advice)));
    const state = await perform({
      workflow: 'run',
      task: { type: 'file', path: file },
      base: null,
      preflightFile: null,
      options: { ...consented, noReview: arm.claimant === 'agent' },
    });
    const changes = new Map<TreeId, WrittenChange>();
    for (const tree of new Set(state.rounds.map(({ snapshot }) => snapshot)))
      changes.set(tree, await changeOf(state, tree, host));
    return { state, changes };
  });
}

function consultation({ prompt }: Task): RunRequest {
  const question = `How should this task be done, and what is easy to get wrong?\n\n${prompt}`;
  return {
    workflow: 'consult',
    subject: { type: 'question', question, role: 'planning', history: [] },
    target: { type: 'uncommitted', base: null },
    options: consented,
  };
}

/** Stands in for a user who approves the contract and then walks away: nothing is accepted or dismissed later. */
async function seeThrough(panda: Panda, run: string, arm: Arm, signal: AbortSignal): Promise<void> {
  const advance = (): Promise<RunView> => panda.advance(run, { signal });
  let view = await advance();
  if (view.waiting_on === 'approval' && arm.claimant === 'agent') {
    // With a kind, which research proposes if the task has none, the agent would be held to a red proof.
    await panda.act(run, { type: 'edit_contract', edit: { kind: null } });
    view = await advance();
  }
  if (view.waiting_on !== 'approval') return;
  const { hash, snapshot } = view.approval;
  await panda.act(run, {
    type: 'approve',
    hash,
    snapshot,
    apply: arm.claimant === 'panda',
    by: 'panda eval',
  });
  await advance();
}
