import { divideBySpans, removal, replaceSpans, type Divider, type Span } from '../divider';
import { childrenOf, field, spanOf, withTree } from '../syntax';
import type { InlineTests } from '../toolchain';
import { grammarOf, isScript } from './syntax';

const mark = 'import.meta.vitest';

/** The `if (import.meta.vitest)` statements. */
async function testBlocks(path: string, text: string): Promise<Span[]> {
  if (!text.includes(mark)) return [];
  const blocks = await withTree(grammarOf(path), text, (root) =>
    childrenOf(root)
      .filter((node) => field(node, 'condition')?.text === `(${mark})` && !field(node, 'alternative'))
      .map(spanOf),
  );
  if (replaceSpans(text, blocks.map(removal)).includes(mark))
    throw new Error('Vitest runs them from outside a block of their own');
  return blocks;
}

const dividerFor = (path: string): Divider => ({
  divide: async (text) => divideBySpans(text, await testBlocks(path, text)),
  graft: async (code, setup) =>
    [
      replaceSpans(code, (await testBlocks(path, code)).map(removal)),
      ...(await testBlocks(path, setup)).map(({ start, end }) => setup.slice(start, end)),
    ].join('\n'),
});

export const inSourceTests: InlineTests = {
  marks: [String.raw`import\.meta\.vitest`],
  areCollected: (settings) => settings.includes('includeSource'),
  dividerFor: (path) => (isScript(path) ? dividerFor(path) : null),
  missesEdit: async ({ path, before }) => (await testBlocks(path, before)).length === 0,
};
