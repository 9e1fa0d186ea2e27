import { z } from 'zod';

type Voice = 'terminal' | 'editor';

const row = (terminal: string, editor: string): Record<Voice, string> => ({ terminal, editor });

/** What to do about a reason or an error, where the terminal and the editor do it differently. */
const adviceRules = {
  tolerate: row(
    'Fix that, or tolerate it with --allow-baseline-failures.',
    'Fix that, or use "Panda: Tolerate Tests That Already Failed".',
  ),
  only_tests: row(
    'Fix that first, or name a command that runs only the tests with --test-command.',
    'Fix that first, or name a command that runs only the tests in the setting panda.testCommands.',
  ),
  accept_tests: row(
    'If that is meant, accept the changed tests (--accept-test-changes).',
    'If that is meant, accept the changed tests.',
  ),
  accept_flaky: row(
    'Fix the test, or accept it with "panda resume --accept-flaky-tests".',
    'Fix the test, or use "Panda: Accept Flaky Tests".',
  ),
  waive: row(
    'To go on without it, use --allow-weak-evidence.',
    'To go on without it, use "Panda: Waive Weak Evidence".',
  ),
  run_file: row(
    'Have the command run it, or add one that does with --test-command.',
    'Have the command run it, or add one that does in the setting panda.testCommands.',
  ),
  name_tests: row(
    'Give one with --test-command, or as verification_commands in .panda/config.json.',
    'Give one in the setting panda.testCommands, or as verification_commands in .panda/config.json.',
  ),
  check_commits: row('To judge commits, name where they start with --base.', ''),
  name_base: row('Name a base with --base.', 'Choose "Against a branch or tag" in "Panda: Review Changes".'),
  review_commits: row(
    'To review the last commit, use --commit HEAD; for this branch, --fork-point.',
    'You can review what is already committed.',
  ),
  set_up_seats: row('Choose seats with "panda setup".', 'Choose seats with "Panda: Set Up Seats".'),
  list_runs: row('"panda runs" lists the others.', '"Panda: Open Earlier Run" lists the others.'),
  undo: row(
    '"panda undo" restores the files that still hold what Panda wrote.',
    '"Panda: Undo" restores the files that still hold what Panda wrote.',
  ),
};

export type Advice = keyof typeof adviceRules;
export const adviceSchema = z.enum(Object.keys(adviceRules) as [Advice, ...Advice[]]);

export function advised(text: string, advice: Advice | undefined, voice: Voice): string {
  return [text, advice && adviceRules[advice][voice]].filter(Boolean).join(' ');
}

/** For text that is stored once and read in any host. */
export const chooseSeats = 'Choose seats with "panda setup", or "Panda: Set Up Seats" in the editor.';
