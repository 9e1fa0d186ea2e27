// Pastes the page's commands into a shell, and holds its outputs and the README's to what they print.
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { temporaryFolder, writeFiles } from '../support/repository';

const blocksOf = (page: string, kind: string) =>
  [
    ...readFileSync(path.join(import.meta.dirname, '../..', page), 'utf8').matchAll(
      new RegExp(`\`\`\`${kind}\\n([^]*?)\\n\`\`\`\\n`, 'g'),
    ),
  ].map(([, text]) => text);
const steady = (text: string) =>
  text
    .replace(/\b[0-9a-f]{6,8}\b/g, 'ID')
    .replace(/\S+loop_summary/, 'loop_summary')
    .trim();

test('getting started prints what its page shows', async () => {
  const [folder, tools] = [temporaryFolder(), temporaryFolder()];
  writeFiles(tools, { panda: `#!/bin/sh\nexec node "${process.env.PANDA_TEST_CLI}" "$@"\n` });
  chmodSync(path.join(tools, 'panda'), 0o755);
  const script = blocksOf('docs/getting-started.md', 'sh').join('\necho "exit $?"\n');
  const { stdout } = await execa('sh', ['-c', `${script}\necho "exit $?"`], {
    cwd: folder,
    env: { PATH: `${tools}:${process.env.PATH}`, PANDA_HOME: path.join(tools, 'state') },
  });

  const [first, second] = blocksOf('docs/getting-started.md', 'text');
  expect(stdout.split(/^(exit \d+)$/m).map(steady)).toEqual(
    ['', 'exit 0', first, 'exit 1', second, 'exit 0', ''].map(steady),
  );
  expect(steady(first)).toContain(steady(blocksOf('README.md', 'text')[0]));
});
