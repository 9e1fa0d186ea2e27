import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const { contributes, icon } = JSON.parse(readFileSync('package.json', 'utf8'));
const declared: string[] = contributes.commands.map(({ command }: { command: string }) => command);

test('every declared command is in the command table', () => {
  const table = readFileSync('src/extension/commands/table.ts', 'utf8');
  expect(declared.filter((command) => !table.includes(` ${command.replace('panda.', '')}:`))).toEqual([]);
});

test('menus, keys, welcome views and the walkthrough name only declared commands', () => {
  const named = JSON.stringify(contributes).match(/(?<="command":"|\(command:|onCommand:)panda\.\w+/g) ?? [];
  expect(named.filter((command) => !declared.includes(command))).toEqual([]);
});

test('every file that the manifest names exists', () => {
  const files = JSON.stringify([contributes, icon]).match(/media\/[\w./-]+/g) ?? [];
  expect(files.filter((file) => !existsSync(file))).toEqual([]);
});
