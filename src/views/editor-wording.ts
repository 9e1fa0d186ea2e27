// The engine names a remedy as the terminal spells it. In the editor the same remedy is a command or a setting.

const command = (title: string): string => `"Panda: ${title}"`;

const remedies: [terminal: string | RegExp, editor: string][] = [
  ['"panda setup"', command('Set Up Seats')],
  [/"panda undo(?: \w+)?"/g, command('Undo')],
  ['"panda runs"', command('Open Earlier Run')],
  ['"panda resume --accept-flaky-tests"', command('Accept Flaky Tests')],
  [
    'Put its key in an environment variable, and name that in its "api_key_env"',
    `Give its key with ${command('Set API Key')}`,
  ],
  ['store the key in the editor', `use ${command('Set API Key')}`],
  ['with --allow-baseline-failures', `with ${command('Tolerate Tests That Already Failed')}`],
  ['use --allow-weak-evidence', `use ${command('Waive Weak Evidence')}`],
  [' (--accept-test-changes)', ''],
  ['with --test-command', 'in the setting panda.testCommands'],
  [
    'Install what is missing, or',
    'Install what is missing, add its folder to the setting panda.toolPaths, or',
  ],
  ['with a wider mutation_policy in a task file', 'and widen "What may change" in its contract'],
  ['with --junit-xml', 'as junit_xml in .panda/config.json'],
  ['use --policy unanimous', 'set panda.reviewPolicy to unanimous'],
  ['another target with --base REF or --commit REF', 'another base'],
  ['name their base with --base', 'run "panda check --base REF" in a terminal'],
];

export function inEditorWords(text: string): string {
  return remedies.reduce((worded, [terminal, editor]) => worded.replaceAll(terminal, editor), text);
}
