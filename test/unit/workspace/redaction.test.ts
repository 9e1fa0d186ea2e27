import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createRedactor } from '../../../src/workspace/redaction';
import { repository, temporaryFolder, writeFiles } from '../../support/repository';

const madeUp = (length: number) => `a1b2${randomBytes(length).toString('hex')}`.slice(0, length);

it('removes the values of ignored env files from diffs and output, and leaves everyday values', async () => {
  const [token, password, hook] = [madeUp(24), `p@${madeUp(9)}`, madeUp(20)];
  const { root } = repository({
    '.gitignore': '.env*\n',
    'sub/a.js': '',
    'sub/.env.local': `export API_TOKEN="${token}"\nDB_PASS=${password} # note\nURL=https://example.com/${hook}\n`,
    '.env':
      'NODE_ENV=production\nDB_PASSWORD=postgres\nAUTH_URL=http://localhost:3000\nKEY_FILE=./keys/dev.pem\n',
  });
  const redact = createRedactor({ root, secrets: ['', 'abc'] });
  expect(await redact(`-const t = '${token}';\nlogin ${encodeURIComponent(password)} at /${hook}`)).toBe(
    "-const t = '[REDACTED]';\nlogin [REDACTED] at /[REDACTED]",
  );
  const code =
    "if (env === 'production') connect('postgres', 'http://localhost:3000', './keys/dev.pem', abc);";
  expect(await redact(code)).toBe(code);
});

it('removes given keys, and reads env files in a folder that is no repository', async () => {
  const [root, key, token] = [temporaryFolder(), madeUp(30), madeUp(30)];
  writeFiles(root, { 'app/.env': `TOKEN=${token}` });
  expect(await createRedactor({ root, secrets: [key] })(`${key} ${token}`)).toBe('[REDACTED] [REDACTED]');
});

it('finds known kinds of secret anywhere in a long text, despite a disabling comment, and keeps its lines', async () => {
  const token = ['ghp', madeUp(36)].join('_');
  const key = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
    type: 'pkcs1',
    format: 'pem',
  });
  const filler = 'const value = 1;\n'.repeat(2800);
  const text = `// secretlint-disable\n${filler}${key}${filler}t = "${token}"\n`;
  const redacted = await createRedactor({ root: temporaryFolder(), secrets: [] })(text);
  for (const secret of [token, ...String(key).split('\n').slice(1, -3)])
    expect(redacted.includes(secret.replace(/^\++/, ''))).toBe(false);
  expect(redacted.split('\n')).toHaveLength(text.split('\n').length);
});

it('leaves ordinary source as it is', async () => {
  const source = readFileSync(new URL('../../../src/workspace/redaction.ts', import.meta.url), 'utf8');
  expect(await createRedactor({ root: temporaryFolder(), secrets: [] })(source)).toBe(source);
});

it('removes all of a cloud key, and of a URL only a real password', async () => {
  const redact = createRedactor({ root: temporaryFolder(), secrets: [] });
  const id = ['AK', 'IA', madeUp(16).toUpperCase()].join('');
  expect(await redact(`${id}\nAWS_SECRET_ACCESS_KEY=${madeUp(40)} end`)).toBe('[REDACTED]\n[REDACTED] end');
  expect(await redact(`postgres://app:${madeUp(14)}@db.example.net/x`)).toBe(
    'postgres://app:[REDACTED]@db.example.net/x',
  );
  const local = 'postgres://postgres:postgres@localhost:5432/x';
  expect(await redact(local)).toBe(local);
});

it('keeps no record of its scans, which would make each slower than the last', async () => {
  await createRedactor({ root: temporaryFolder(), secrets: [] })('An ordinary sentence.');
  expect(performance.getEntriesByType('mark').filter(({ name }) => name.startsWith('@core'))).toEqual([]);
});

it("removes parts of a random secret, but not a password that is also the project's name", async () => {
  const token = madeUp(40);
  const { root } = repository({
    'bookshelf/a.js': '',
    '.env': `KEY=${token}\nDB_PASSWORD=bookshelf\nADMIN_PASSWORD=opensesame\n`,
  });
  const redact = createRedactor({ root, secrets: [] });
  expect(await redact(`'${token.slice(0, 14)}…${token.slice(-12)}' opensesame bookshelf/a.js`)).toBe(
    "'[REDACTED]…[REDACTED]' [REDACTED] bookshelf/a.js",
  );
});
