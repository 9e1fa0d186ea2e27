import { expect, test } from 'vitest';
import { parseJsonFile } from '../../../../src/runtime/config/json-file';
import { projectFileSchema, taskFileSchema, withinLimits } from '../../../../src/runtime/config/task-file';

const read = (content: string | Uint8Array) =>
  parseJsonFile(Buffer.from(content), 'task.json', withinLimits(taskFileSchema, 3600));

const task = { objective: 'Fix the café // total', stop_when: { max_repairs: 1 } };
const plain = JSON.stringify(task, null, 2);

test.each<[string, string | Uint8Array]>([
  ['a BOM', `\ufeff${plain}`],
  ['UTF-16LE', Buffer.from(`\ufeff${plain}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${plain}`, 'utf16le').swap16()],
  ['UTF-16 and no BOM', Buffer.from(plain, 'utf16le')],
  ['CRLF', plain.replaceAll('\n', '\r\n')],
  ['comments', `// mine\n${plain.replace('{', '{ /* why */')}`],
  ['trailing commas', plain.replace('1\n  }', '1,\n  },')],
])('a file with %s reads the same', (_, content) => {
  expect(read(content)).toEqual(task);
});

const withLine3 = (line: string) => `{\r\n"objective": "x",\r\n${line}\r\n}`;

test.each([
  ['"non_goal": []', '"non_goal" is not a known key. Did you mean "non_goals"?'],
  ['"verificationCommands": []', 'Did you mean "verification_commands"?'],
  ['"review": { "polcy": "panel" }', '"review.polcy" is not a known key. Did you mean "policy"?'],
  ['"allowed_paths": []', 'Did you mean "mutation_policy.allowed_paths"?'],
  ['"zzz": 1', 'Remove it, or use one of: schema_version, non_goals'],
  ['"__proto__": {}', '"__proto__" is not a known key'],
  ['"objective": "y"', '"objective" is given twice. Keep one of them.'],
  ['"kind": "fixx"', 'Did you mean "fix"?'],
  ['"auto_repair": { "enabled": "false" }', '"auto_repair.enabled" must be true or false, without quotes.'],
  ['"verification_commands": "npm test"', 'must be a list in square brackets.'],
  ['"verification_commands": ["a", " "]', '"verification_commands[1]" must not be empty.'],
  ['"schema_version": 3', '"schema_version" must be one of 1, 2, not 3.'],
  ['"stop_when": { "max_verification_cycles": 4 }', 'is past the ceiling of 3'],
  ['"stop_when": { "max_repairs": 3 }', 'is past the ceiling of 2'],
  ['"stop_when": { "max_repairs": 1.5 }', 'must be a whole number'],
  ['"implement": { "max_attempts": 11 }', 'is past the ceiling of 10'],
  ['"stop_when": { "max_wall_seconds": 3601 }', 'is past the ceiling of 3600'],
  ['"stop_when": { "verification_passes": false }', 'can only be true'],
  ['"max_iterations": 3, "stop_when": { "max_verification_cycles": 2 }', 'disagrees with it'],
  ['"stop_when": { "max_iterations": 1, "max_verification_cycles": 2 }', 'disagrees with it'],
  ['“kind”: "fix"', 'Replace “ with a straight double quote'],
  ['"required_files": ["src\\main.ts"]', 'use forward slashes'],
  ['"kind": "fix" "non_goals": []', 'A comma is missing'],
  ['# a note', 'Start a comment with //'],
])('%s is refused with its line and a remedy', (line, message) => {
  expect(() => read(withLine3(line))).toThrow(expect.objectContaining({ code: 'bad_file' }));
  expect(() => read(withLine3(line))).toThrow('task.json, line 3: ');
  expect(() => read(withLine3(line))).toThrow(message);
});

test.each<[string | Uint8Array, string]>([
  ['', 'task.json is empty'],
  ['// nothing', 'task.json is empty'],
  ['[]', 'The file must be an object'],
  ['{}', '"objective" is missing'],
  [Buffer.from([0x50, 0x4b, 3, 4, 0, 0]), 'is not a text file'],
  [Buffer.from('{\n"objective": "caf\xe9"}', 'latin1'), 'line 2: This is not UTF-8'],
])('a file that holds no task says why (%#)', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test.each([
  '"agents": []',
  '"base_url": "http://127.0.0.1:1"',
  '"api_key": "made-up"',
  '"auto_repair": {"backend": "codex"}',
])('a project file cannot hold %s', (line) => {
  expect(() => parseJsonFile(`{${line}}`, 'config.json', projectFileSchema)).toThrow(
    'can never name a seat, an address or a key',
  );
});

test('a project file is not offered the keys that it may not hold', () => {
  expect(() => parseJsonFile('{"agent": 1}', 'config.json', projectFileSchema)).not.toThrow('agents');
});
