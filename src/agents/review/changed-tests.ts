import type { Review } from '../../core/findings/review';
import { whatHappened, type ChangedTest } from '../../core/gate/changed-tests';
import { records, section } from '../prompts/fence';
import type { ReviewReply } from '../reply-formats';

const mostAsked = 40;

const idOf = ({ key }: Pick<ChangedTest, 'key'>): string => `test:${key.slice(0, 8)}`;

export function changedTestsSection(tests: ChangedTest[]): string {
  if (tests.length === 0) return '';
  const asked = tests
    .slice(0, mostAsked)
    .map((test) => ({ id: idOf(test), path: test.path, name: test.name, change: whatHappened(test) }));
  return section(
    'Changed tests',
    'The user decides whether to accept each of these, and reads your opinion first. Give it as "changed_tests": [{"id", "asked_for", "why"}]. "asked_for" is true only if the task calls for this very change; with no task, only if the rest of the change plainly does. Keep "why" to one sentence.',
    records('changed tests', asked),
  );
}

export function opinionsOn(
  tests: ChangedTest[],
  { changed_tests = [] }: ReviewReply,
): NonNullable<Review['changed_tests']> {
  return tests.flatMap((test) => {
    const opinion = changed_tests.find(({ id }) => id.trim() === idOf(test));
    return opinion ? [{ key: test.key, asked_for: opinion.asked_for, why: opinion.why }] : [];
  });
}
