// Made-up secrets go into every input, and every output is searched for them and for their parts. The seats are scripted.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hookOf } from '../support/agent-hook';
import { calculator, finding, fix, quickly, research, source, writes } from '../support/calculator';
import { connect } from '../support/mcp-client';
import { writeFiles } from '../support/repository';
import { scenario } from '../support/scenario';

const shapes: ((random: string) => string)[] = [
  (random) => ['ghp', random.slice(0, 36)].join('_'),
  (random) => ['sk', 'live', random.slice(0, 24)].join('_'),
  (random) => ['glpat', random.slice(0, 20)].join('-'),
  (random) => ['AI', 'za', random.slice(0, 35)].join(''),
  (random) => ['eyJhbGciOiJIUzI1NiJ9', `eyJ${random.slice(0, 16)}`, random.slice(16)].join('.'),
  // Known only from `.env`.
  (random) => `${random}=`,
];
const places = ['task', 'plan', 'diff', 'output', 'name', 'reply', 'note'] as const;
const secret = fc
  .tuple(fc.nat(shapes.length - 1), fc.noBias(fc.uint8Array({ minLength: 60, maxLength: 60 })))
  .map(([shape, bytes]) => {
    const random = `a1b2${Buffer.from(bytes).toString('base64').replace(/\W/g, '')}`.slice(0, 43);
    return { text: shapes[shape](random), onlyInEnv: shape === shapes.length - 1 };
  });

async function plant(drawn: { text: string; onlyInEnv: boolean }[], padding: number) {
  const s = Object.fromEntries(places.map((place, index) => [place, drawn[index].text]));
  // Titles and subjects are cut at some length, and the cut should fall inside the secret.
  const lead = 'word '.repeat(padding);
  const printing = `import assert from 'node:assert';\nimport test from 'node:test';\nconst key = '${s.output}';\ntest('takes ' + key, () => { console.log(key); assert.fail('got ' + key.slice(0, 30) + '...'); });\n`;
  const run = scenario(calculator, {
    writer: { research, implement: { ...writes(fix), summary: `Used ${s.reply}` } },
    a: {
      review: {
        summary: `${lead}${s.reply}`,
        findings: [finding({ severity: 'minor', title: `${lead}${s.reply}`, detail: s.reply })],
      },
      ask: { answer: s.reply },
    },
  });
  run.write({
    '.env': drawn
      .flatMap(({ text, onlyInEnv }, index) => (onlyInEnv ? `KEY_${index}=${text}\n` : []))
      .join(''),
  });
  run.commit();
  const outputs: string[] = [];
  const panda = async (...args: string[]) => {
    const { stdout, stderr } = await run.spawn(...args, '--privacy-mode', 'full-context');
    outputs.push(stdout, stderr);
    return stdout;
  };

  expect(await panda('run', '--task', `${lead}${s.task} to add`, '--yes', '--branch', ...quickly)).toContain(
    'Ready',
  );
  outputs.push(run.git('for-each-ref', '--format=%(refname) %(contents)', 'refs/heads'));
  const [{ id }] = (await run.panda('findings')).findings;
  await panda('dismiss', id, '--reason', `See ${s.note}`);
  writeFiles(run.outside, { 'plan.md': `# ${lead}${s.plan}\n\nUse it in add.\n` });
  await panda('review', '--plan', path.join(run.outside, 'plan.md'), '--json');

  const hook = hookOf(run);
  await hook('prompt');
  run.write({
    'src/math.js': `${source('a + b')}export const allowed = (key) => key === '${s.diff}'; // eslint-disable-line\n`,
    [`notes ${s.name}.txt`]: 'A note.\n',
    'test/key.test.js': printing,
  });
  expect(await panda('review', '--json')).toContain('"advised"');
  expect(await panda('check', ...quickly, '--task', s.task)).toContain('Not ready');
  for (const format of ['markdown', 'sarif', 'github']) await panda('inspect', '--format', format);
  for (const args of [['inspect', '--json'], ['inspect', '--log'], ['runs'], ['findings']])
    await panda(...args);
  outputs.push(JSON.stringify(await hook('stop')));
  const { call } = await connect(run, { args: quickly });
  outputs.push(
    JSON.stringify([await call('check', { task: s.task }), await call('inspect', { run_id: s.note })]),
  );
  outputs.push(JSON.stringify([run.requests('a'), run.requests('writer')]));

  // Only the store, the copies and the bytes for undo hold files as they are. A journal holds their names.
  for (const entry of readdirSync(run.env.PANDA_HOME, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (!entry.isFile() || !file.includes(`${path.sep}runs${path.sep}`)) continue;
    const text = readFileSync(file, 'utf8');
    outputs.push(/journal|blobs/.test(file) ? text.replaceAll(s.name, '') : text);
  }
  const all = outputs.join('\n').toLowerCase();
  const leaks = places.flatMap((place) => {
    const random = s[place].slice(s[place].indexOf('a1b2') + 4).toLowerCase();
    const parts = [...random.slice(11)].map((_, at) => random.slice(at, at + 12));
    const at = parts.map((part) => all.indexOf(part)).find((index) => index >= 0);
    return at === undefined ? [] : `${place}: ${all.slice(Math.max(0, at - 200), at + 80)}`;
  });
  expect(leaks).toEqual([]);
}

test('no secret, and no part of one, comes out', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.noBias(secret), { minLength: places.length, maxLength: places.length }),
      fc.noBias(fc.nat(19)),
      plant,
    ),
    {
      seed: Number(process.env.PANDA_TEST_SEED ?? 20),
      numRuns: Number(process.env.PANDA_TEST_RUNS ?? 2),
      endOnFailure: true,
    },
  );
});

test('a file that is secret by its name reaches no seat, whether it is tracked, staged or neither', async () => {
  const run = scenario({ ...calculator, 'deploy/site.pem': 'tracked\n' }, { a: {} });
  run.write({
    ...fix,
    'deploy/site.pem': 'first-word\n',
    '.env': 'A=second-word\n',
    '.env.local': 'B=third-word\n',
    '.env.example': 'C=shown-word\n',
  });
  run.git('add', '.env');
  expect(await run.panda('check', ...quickly)).toMatchObject({
    status: 'checks_passed',
    headline: expect.stringContaining('.env'),
  });
  expect(run.requests('a')[0].prompt.match(/\w+-word/g)).toEqual(['shown-word']);
});
