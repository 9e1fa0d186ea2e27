import { expect, test } from 'vitest';
import { inEditorWords } from '../../../src/views/editor-wording';
import { contributes } from '../../../package.json';

const remedies = [
  'Choose seats with "panda setup".',
  'To take its change back, run "panda undo 7f3a".',
  '"panda runs" lists the others.',
  'Mend the test, or accept it with "panda resume --accept-flaky-tests".',
  'Fix that, or tolerate it with --allow-baseline-failures.',
  'To go on without it, use --allow-weak-evidence.',
  'Put its key in an environment variable, and name that in its "api_key_env".',
  'Install what is missing, or correct the command.',
  'Name one with --test-command.',
  'Add another, or use --policy unanimous.',
];

test.each(remedies)('%s names a command or setting that the extension has', (remedy) => {
  const named = /"Panda: (.+?)"|panda\.\w+/.exec(inEditorWords(remedy));
  const known = [
    ...contributes.commands.map(({ title }) => title),
    ...Object.keys(contributes.configuration.properties),
  ];
  expect(known).toContain(named?.[1] ?? named?.[0]);
});

test('a flag that is only mentioned, as in a test’s name, is left alone', () => {
  const reason = '1 test fails: parses --test-command and --base.';
  expect(inEditorWords(reason)).toBe(reason);
});
