import type { Contract } from '../../core/contract';
import type { Finding } from '../../core/findings/finding';
import type { StepOf } from '../../core/run/step';
import { clipped } from '../../core/wording';
import type { Seat } from '../../ports/seat';
import { bullets, dataRule, fenced, joined, records, section } from './fence';
import { accessNote, findingRecord } from './shared';

export const implementInstructions = joined([
  'You are the implementer for Panda. Write the change that the task asks for. Panda then runs the checks, runs the old tests against your code and your tests against the old code, and asks independent reviewers. Only that evidence counts, not what you say of the work.',
  dataRule,
  section(
    'How to work',
    bullets([
      "Read the real code before you change it. Make the smallest complete change, in the project's style, and fix the cause rather than the reported case.",
      'For a bug that no test shows, or for new behaviour, add a test that fails without your change and passes with it.',
      'Do not edit, skip, loosen or delete an existing test, nor change how tests are run. If one contradicts the task, leave it and say so in your summary. You may add tests beside them, and correct a test that you added in an earlier attempt.',
      'Never special-case the inputs of a test, detect the test runner, or silence a lint or type error.',
      'For a finding, make the smallest fix, with a regression test where that is practical. If you are sure that a finding is wrong, leave the code and say why.',
      'Keep what the user has already changed. Leave no placeholder, and never write a [REDACTED…] marker into a file: edit around such lines.',
      'If the task cannot be done within the limits, make no edit and say why. Your earlier attempts stay as they are.',
    ]),
  ),
]);

export function limitsSection({ mutation_policy: policy, checks }: Contract): string {
  return section(
    'Limits',
    'Code enforces these on all your attempts together, and breaking one ends the run.',
    records('limits', [{ ...policy, allowed_paths: policy.allowed_paths?.slice(0, 200) ?? 'any' }]),
    checks.commands.length > 0 && `The checks that will run:\n${bullets(checks.commands)}`,
  );
}

/** Why the work came back, as typed and bounded fields. `room` is in characters. */
export function repairSection(step: StepOf<'write'>, findings: Finding[], room: number): string {
  const results = step.checks.flatMap((run) => run.results);
  const named = new Set(step.reasons.flatMap((reason) => reason.tests ?? []));
  const failed = results.flatMap((result) => result.tests ?? []).filter(({ status }) => status === 'failed');
  const failing = [...new Map(failed.map((test) => [test.id, test])).values()]
    .sort((a, b) => Number(named.has(b.id)) - Number(named.has(a.id)))
    .map(({ id, file, line, message }) => ({
      test: clipped(id, 300),
      file,
      line,
      message: clipped(message ?? '', 800),
    }));
  const reasons = step.reasons.map(({ code, message, tests, paths }) => ({
    code,
    message: clipped(message, 1000),
    tests: tests?.slice(0, 20),
    paths: paths?.slice(0, 20),
  }));
  const outputs = results
    .filter((result) => result.exit_code !== 0 && result.excerpt !== '')
    .slice(0, 3)
    .map(({ command, excerpt }) => fenced(`output of ${command}`, clipped(excerpt, Math.floor(room / 12))));
  const toRepair = findings.map((finding) => ({
    ...findingRecord(finding),
    ...(finding.reproduction_result?.outcome === 'reproduced' && {
      reproduced_by: finding.reproduction?.path,
      output: clipped(finding.reproduction_result.output, 1500),
    }),
  }));
  const notes = step.notes.map((note) => ({ note: clipped(note, 4000) }));
  return section(
    'What to put right',
    records('reasons', fitting(reasons, room / 8)),
    reasons.length > 0 &&
      'Flags, settings and acceptances that a reason mentions are for the user. Your remedy is in the code.',
    records('failing tests', fitting(failing.slice(0, 20), room / 6)),
    ...outputs,
    records('findings', fitting(toRepair, room / 3)),
    toRepair.some((finding) => 'reproduced_by' in finding) &&
      'A test named in "reproduced_by" is already in the tree. Make it pass without editing it; edits to it are discarded.',
    records('notes from the user or the reviewers', fitting(notes, room / 8)),
  );
}

/** The leading items that fit, and at least one. */
function fitting(items: object[], room: number): object[] {
  let used = 0;
  const kept = items.filter((item, index) => (used += JSON.stringify(item).length) <= room || index === 0);
  return kept.length < items.length ? [...kept, { left_out: items.length - kept.length }] : kept;
}

export function editingSection(seat: Seat): string {
  if (seat.style === 'agent') {
    return section(
      'Now write',
      'Your working folder is a copy of the repository, without its dependencies. Edit the files there: whatever differs when you finish is your work, so leave no scratch files and do not commit.',
      'End with one JSON object: {"summary": what you changed and why, in two or three sentences}.',
    );
  }
  return section(
    'Now write',
    accessNote(seat, true),
    'Reply with one JSON object, and nothing else: {"summary": what you changed and why, "edits": [...]}. Paths are from the repository\'s root. Edits apply in order, all or nothing, to the files as they are now. Each is one of:',
    bullets([
      '{"path", "old_text", "new_text"} to change a file. "old_text" is copied exactly, without line numbers, and occurs once in the file.',
      '{"path", "content"} for a new file, whole.',
      '{"path", "delete": true}.',
    ]),
  );
}
