import type { Editor } from '../pages/editor';
import { repository, type Files } from '../../support/repository';
import { pointer, type Script } from './seats';

export const price = `export function net(cents) {
  return cents;
}

export function label(cents) {
  return \`\${cents} cents\`;
}

export function gross(cents) {
  return cents;
}
`;

export const testFile = (name: string, check: string) =>
  `import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as price from '../src/price.js';

test('${name}', () => {
  assert.equal(${check});
});
`;

/** A small project whose `gross` forgets the tax. */
export function shop(more: Files = {}) {
  return repository({
    'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
    'src/price.js': price,
    'test/price.test.js': testFile('net is the price itself', 'price.net(100), 100'),
    '.panda/config.json': JSON.stringify({ verification_commands: ['node --test'] }),
    'NOTES.md': '# Notes\n',
    ...more,
  });
}

export const pointerAtTax = pointer('src/price.js', 10, 'return cents * 1.2;');
const untaxed = 'gross(cents) {\n  return cents;';
export const grossIs = (expression: string) => ({
  path: 'src/price.js',
  old_text: untaxed,
  new_text: `gross(cents) {\n  return ${expression};`,
});
export const taxTest = {
  path: 'test/tax.test.js',
  content: testFile('gross adds the tax', 'price.gross(100), 120'),
};

/** Seats that add the tax properly, with these edits besides. */
export function addingTax(...edits: object[]): Script {
  return {
    research: () => ({
      kind: 'feature',
      anchors: [{ ...pointer('src/price.js', 9, 'export function gross(cents)'), why: 'Forgets the tax.' }],
    }),
    implement: () => ({ summary: 'Added the tax.', edits: [grossIs('cents * 1.2'), taxTest, ...edits] }),
  };
}

/** `consent` is for the first run of a folder. */
export async function draftTask(editor: Editor, { consent = false } = {}) {
  await editor.command('Panda: Run Task');
  await editor.answer('What should change?', 'Make gross add 20% tax');
  if (consent) await editor.decide('Allow');
  await editor.reaches('Approve contract');
}

export async function propose(editor: Editor, options?: { consent: boolean }) {
  await draftTask(editor, options);
  await approve(editor);
}

export async function approve(editor: Editor) {
  await editor.run.click('Approve');
  await editor.reaches('Review change');
  // The diff opens by itself unless someone has just typed, and would cover a file opened before it.
  const diff = editor.group.locator('.tab.active', { hasText: 'Proposed Change' });
  await diff.or(editor.notification('passed its checks in a copy')).first().waitFor();
  // A page in the first column is then opened anew in the second.
  if (await diff.isVisible())
    await editor.group.locator('.tab', { hasText: 'Panda' }).waitFor({ state: 'detached' });
}
