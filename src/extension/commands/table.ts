import type * as vscode from 'vscode';
import type { ContractEdit } from '../../core/contract/preview';
import type { FindingCommand, PageCommand } from '../../views/messages';
import { notifyFailure } from '../notices';
import { toggleAutomaticCheck } from '../runs/automatic-check';
import type { Workbench } from '../workbench';
import { accept, toggle } from './accept';
import { installAgentPlugin } from './agent-plugin';
import { acceptTests } from './accept-tests';
import * as decisions from './decisions';
import * as findings from './findings';
import { initProject } from './init';
import { openSample } from './sample';
import * as show from './show';
import * as start from './start';

type Command = (...args: never[]) => unknown;

/** Every command, by its name without the `panda.` prefix. */
export function commandTable(
  workbench: Workbench,
): Record<PageCommand | FindingCommand, Command> & Record<string, Command> {
  const { runs, diffs, navigation, panel, log, context, projects } = workbench;
  const on =
    (command: (workbench: Workbench, argument: unknown) => unknown): Command =>
    (argument: unknown) =>
      command(workbench, argument);
  const seats = (): Promise<typeof import('../seats/set-up')> => import('../seats/set-up');
  return {
    reviewPlan: on(start.reviewPlan),
    reviewChanges: on(start.reviewChanges),
    ask: on(start.ask),
    followUp: (question: string) => start.followUp(workbench, question),
    checkChanges: on(start.checkChanges),
    checkLastCommit: () => start.checkCommits(workbench, 'last'),
    checkBranch: () => start.checkCommits(workbench, 'branch'),
    toggleAutomaticCheck: () => toggleAutomaticCheck(),
    runTask: on(start.runTask),
    runTaskFile: on(start.runTaskFile),
    draftContract: on(start.draftContract),

    consent: on(decisions.consent),
    approve: on(decisions.approve),
    editContract: (run: string, edit: ContractEdit) => decisions.editContract(workbench, run, edit),
    reject: on(decisions.reject),
    accept: on(accept),
    sendBack: on(decisions.sendBack),
    widen: (argument: unknown) => decisions.say(workbench, { type: 'widen' }, argument),
    keepWithin: (argument: unknown) => decisions.say(workbench, { type: 'keep_within' }, argument),
    toggleHunk: () => toggle(workbench, 'hunk'),
    toggleFile: () => toggle(workbench, 'file'),
    acceptTests: on(acceptTests),
    acceptFlakyTests: (argument: unknown) =>
      decisions.say(workbench, { type: 'accept_flaky_tests' }, argument),
    acceptBaselineFailures: (argument: unknown) =>
      decisions.say(workbench, { type: 'accept_baseline_failures' }, argument),
    waiveWeakEvidence: on(decisions.waiveWeakEvidence),
    probe: () => runs.act(runs.require(), { type: 'probe' }),
    recheck: on(decisions.recheck),
    resume: on(decisions.resume),
    stop: on(decisions.stop),
    undo: on(decisions.undo),

    fixFindings: () => findings.fix(workbench, []),
    fixFinding: (...args: unknown[]) => findings.fix(workbench, args),
    writeTests: (argument: unknown) => findings.writeTests(workbench, argument),
    dismissFinding: (...args: unknown[]) => findings.dismiss(workbench, args),
    reopenFinding: (...args: unknown[]) => findings.reopen(workbench, args),
    reproduceFinding: (...args: unknown[]) => findings.reproduce(workbench, args),
    askAgain: (thread: vscode.CommentThread) => findings.askAgain(workbench, thread),
    // The reply box empties only when its command returns.
    replyToFinding: (reply: vscode.CommentReply) =>
      void findings.reply(workbench, reply).catch(notifyFailure),

    showRun: () => panel.show(),
    openRun: on(show.openRun),
    closeRun: () => runs.show(null),
    showReport: on(show.showReport),
    showDiff: () => diffs.showAll(runs.require()),
    showAttempt: on(show.showAttempt),
    showWanted: () => diffs.showWanted(runs.require()),
    showTestChanges: () => diffs.showTests(runs.require()),
    showFileDiff: (file: string, line?: number) => diffs.showFile(runs.require(), file, line),
    openMark: (key: string) => show.openMark(workbench, key),
    openFile: (file: string, line: number) => show.openFile(workbench, file, line),
    openOutput: (hash: string) => show.openOutput(workbench, hash),
    nextAnchor: () => navigation.step(1),
    previousAnchor: () => navigation.step(-1),

    init: () => initProject(workbench),
    setUpSeats: async () => (await seats()).setUpSeats(workbench),
    setKey: async () => (await seats()).setKey(workbench),
    testSeats: async () => (await import('../seats/test-seats')).testSeats(workbench),
    openProfile: async () => (await seats()).openProfile(workbench),
    installAgentPlugin: () => installAgentPlugin(workbench),
    openSample: () => openSample(context, projects.environment()),
    showLog: () => log.show(),
  };
}
