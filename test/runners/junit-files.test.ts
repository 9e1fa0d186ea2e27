// Reports from other producers, read from a folder beside the checkout (or PANDA_TEST_JUNIT_FILES).
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { readJunitFile } from '../../src/checks/reports/junit';

const corpus =
  process.env.PANDA_TEST_JUNIT_FILES ?? path.resolve(import.meta.dirname, '../../../shared/junit');
const reports = readdirSync(corpus, { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.xml'),
);

it.each(reports)('counts the cases of %s', async (name) => {
  const file = path.join(corpus, name);
  const { files } = JSON.parse(readFileSync(path.join(file, '../expected.json'), 'utf8'));
  const { tests, flaw } = await readJunitFile(file, 'junit', { root: corpus, cwd: corpus });
  const count = (wanted) => tests.filter(({ status }) => status === wanted).length;
  expect(flaw).toBeNull();
  expect(files[path.basename(name)]).toMatchObject({
    passed: count('passed'),
    failed: count('failed'),
    skipped: count('skipped'),
  });
});
