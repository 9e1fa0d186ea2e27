import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { sha256 } from '../../../src/core/digest';
import { fold } from '../../../src/core/run/fold';
import { findRun, openJournal, readBlob, readJournal } from '../../../src/journal';
import { temporaryFolder } from '../../support/repository';
import { context, note, notesOf, otherProcess, record, recordedRun } from './support';

const fileIn = (directory: string) => path.join(directory, 'journal.jsonl');
const linesIn = (directory: string) => readFileSync(fileIn(directory), 'utf8').trimEnd().split('\n');
const posix = process.platform !== 'win32';

test('each line holds its version, place, parent and context', async () => {
  const directory = temporaryFolder();
  const journal = await openJournal(directory);
  const step = { cycle: 2, phase: 'review', attempt: 3, input_digest: 'in', idempotency_key: 'key' } as const;
  await journal.append(note('a'), context);
  await journal.append(note('b'), step);
  await journal.close();

  const [first, second] = linesIn(directory).map((line) => JSON.parse(line));
  expect(first).toMatchObject({ format_version: 1, seq: 1, parent: null });
  expect(second).toMatchObject({ format_version: 1, seq: 2, parent: first.hash, ...step, event: note('b') });
  expect(await readJournal(directory)).toEqual({ entries: journal.entries, damage: null, live: false });
});

test('concurrent appends keep the order of the calls, large ones too', async () => {
  const reasons = Array.from({ length: 60 }, (_, index) =>
    index % 20 === 0 ? `${index}`.repeat(50_000) : `${index}`,
  );
  const directory = await record(temporaryFolder(), reasons);
  expect(notesOf((await readJournal(directory)).entries)).toEqual(reasons);
  expect(statSync(fileIn(directory)).size).toBeLessThan(50_000);
});

test('an event that could not be read back is refused, and the journal goes on', async () => {
  const directory = temporaryFolder();
  const journal = await openJournal(directory);
  await expect(journal.append({ type: 'time_spent', ms: NaN }, context)).rejects.toThrow();
  await journal.append(note('a'), context);
  await journal.close();
  await expect(journal.append(note('b'), context)).rejects.toThrow('closed');
  expect(notesOf((await readJournal(directory)).entries)).toEqual(['a']);
});

test('a blob keeps its bytes, and one that was changed is never returned', async () => {
  const directory = temporaryFolder();
  const journal = await openJournal(directory);
  const bytes = Buffer.from([0, 255, 13, 10]);
  const hash = await journal.putBlob(bytes);
  expect([hash, await journal.getBlob(hash)]).toEqual([sha256(bytes), bytes]);

  writeFileSync(path.join(directory, 'journal.blobs', hash), 'other');
  await expect(readBlob(directory, hash)).rejects.toMatchObject({ code: 'damaged_journal' });
  await expect(readBlob(directory, '../journal.jsonl')).rejects.toMatchObject({ code: 'damaged_journal' });
  await journal.putBlob(bytes);
  expect(await readBlob(directory, hash)).toEqual(bytes);
  await journal.close();
});

test.runIf(posix)('only the owner can read a run', async () => {
  const directory = await recordedRun(temporaryFolder(), 'a', ['x'.repeat(50_000)]);
  const modes = ['', ...readdirSync(directory, { recursive: true, encoding: 'utf8' })].map(
    (name) => statSync(path.join(directory, name)).mode & 0o077,
  );
  expect(new Set(modes)).toEqual(new Set([0]));
});

describe('after a crash or damage', () => {
  const reasons = ['a', 'é文😀', 'with "quotes"\nand lines', ',"hash":"0"}', 'e'];
  const directory = temporaryFolder();
  const fuzz = { seed: 20_240_607, numRuns: 100 };
  let whole: Buffer;
  const linesBefore = (offset: number) => whole.subarray(0, offset).filter((byte) => byte === 10).length;
  const offsets = () => fc.integer({ min: 0, max: whole.length - 1 });

  beforeAll(async () => {
    whole = readFileSync(fileIn(await record(directory, reasons)));
  });

  async function expectRefusal(bytes: Uint8Array | string, readable: number, message: string | RegExp) {
    writeFileSync(fileIn(directory), bytes);
    const { entries, damage } = await readJournal(directory);
    expect(notesOf(entries)).toEqual(reasons.slice(0, readable));
    expect(damage).toMatch(message);
    await expect(openJournal(directory)).rejects.toMatchObject({ code: 'damaged_journal', message: damage });
    expect(readFileSync(fileIn(directory)).equals(Buffer.from(bytes))).toBe(true);
  }

  test('a journal cut at any byte loses only its torn line, and resumes', () =>
    fc.assert(
      fc.asyncProperty(offsets(), async (length) => {
        writeFileSync(fileIn(directory), whole.subarray(0, length));
        await record(directory, ['next']);
        const { entries, damage } = await readJournal(directory);
        expect([damage, notesOf(entries)]).toEqual([
          null,
          [...reasons.slice(0, linesBefore(length + 1)), 'next'],
        ]);
      }),
      { ...fuzz, examples: [[0], [whole.length - 1], [whole.length - 2]] },
    ));

  test('any changed byte refuses resume, and what comes before it can still be read', () =>
    fc.assert(
      fc.asyncProperty(offsets(), fc.integer({ min: 1, max: 255 }), async (offset, flip) => {
        fc.pre(offset < whole.length - 1);
        const bytes = Buffer.from(whole);
        bytes[offset] ^= flip;
        await expectRefusal(bytes, linesBefore(offset), /not resumed|newer Panda/);
      }),
      { ...fuzz, numRuns: 200 },
    ));

  test.each([
    ['lost', [0, 1, 3, 4], 2],
    ['repeated', [0, 1, 1, 2], 2],
    ['swapped', [0, 2, 1, 3], 1],
    ['lost at the start', [1, 2], 0],
  ])('a line that is %s is damage', async (_, order, readable) => {
    const lines = whole.toString().split(/(?<=\n)/);
    await expectRefusal(
      order.map((index) => lines[index]).join(''),
      readable,
      'does not follow the line before it',
    );
  });

  test('a newer format says so', () =>
    expectRefusal(
      `${whole}{"format_version":2}\n`,
      reasons.length,
      'a newer Panda (format version 2). Update Panda',
    ));

  test.each([
    ['zeros from a power cut', () => Buffer.concat([whole, Buffer.alloc(4096)])],
    [
      'a last line with an unwritten block',
      () => Buffer.concat([whole, Buffer.alloc(512), Buffer.from('"}\n')]),
    ],
    ['CRLF from a checkout', () => whole.toString().replaceAll('\n', '\r\n')],
  ])('%s loses nothing', async (_, bytes) => {
    writeFileSync(fileIn(directory), bytes());
    await record(directory, ['next']);
    expect(notesOf((await readJournal(directory)).entries)).toEqual([...reasons, 'next']);
  });

  test('a missing payload is damage', async () => {
    const run = await record(temporaryFolder(), ['a', 'x'.repeat(50_000)]);
    rmSync(path.join(run, 'journal.blobs'), { recursive: true });
    expect(await readJournal(run)).toMatchObject({
      entries: [{ event: note('a') }],
      damage: expect.stringContaining('Line 2'),
    });
  });

  test('reading leaves a torn line alone, since its writer may still be at work', async () => {
    const run = await record(temporaryFolder(), ['a']);
    appendFileSync(fileIn(run), '{"format_ver');
    expect((await readJournal(run)).damage).toBeNull();
    expect(linesIn(run)).toHaveLength(2);
  });
});

test.runIf(posix)('a full disk gives a clear error, and leaves a journal that resumes', async () => {
  const directory = temporaryFolder();
  const writer = otherProcess(
    `process.on('SIGXFSZ', () => {}); // A size limit stands in for the full disk, which sends no signal.
    const journal = await api.openJournal(${JSON.stringify(directory)});
    const failure = (work) => work.then(() => null, (error) => error.code + ': ' + error.message);
    const blob = await failure(journal.putBlob('x'.repeat(100000)));
    let written = 0, first;
    while (!(first = await failure(journal.append(note('y'.repeat(700)), context)))) written++;
    const later = await failure(journal.append(note(''), context));
    await journal.close();
    console.log(JSON.stringify({ written, errors: [blob, first, later] }));`,
    'ulimit -f 8',
  );
  const { written, errors } = JSON.parse(await writer.line());
  expect(errors).toEqual(
    Array(3).fill(expect.stringMatching(/^disk_full: .*Free some disk space, then resume/)),
  );
  expect(written).toBeGreaterThan(0);
  await record(directory, ['next']);
  expect(notesOf((await readJournal(directory)).entries)).toEqual([
    ...Array(written).fill('y'.repeat(700)),
    'next',
  ]);
});

test('a writer that is killed keeps every event that it was told is safe', async () => {
  const directory = temporaryFolder();
  const writer = otherProcess(
    `const journal = await api.openJournal(${JSON.stringify(directory)});
    for (let index = 0; ; index++) { await journal.append(note(String(index)), context); console.log(index); }`,
  );
  while ((await writer.line()) !== '20');
  await writer.kill();
  await record(directory, ['next']);
  const notes = notesOf((await readJournal(directory)).entries);
  expect(notes.length).toBeGreaterThan(21);
  expect(notes).toEqual([...notes.slice(0, -1).keys()].map(String).concat('next'));
});

test('every release opens a journal of format version 1', async () => {
  const directory = temporaryFolder();
  cpSync(path.resolve(import.meta.dirname, '../../fixtures/journal-v1/finished'), directory, {
    recursive: true,
  });
  const journal = await openJournal(directory);
  const state = fold(journal.entries);
  await journal.append(note('later'), context);
  await journal.close();

  expect(state.contract.objective).toBe('Make add return the sum');
  expect(state).toMatchObject({
    rest: { type: 'finished', status: 'ready' },
    applied: [[{ path: 'src/add.js' }, {}]],
  });
  expect((await findRun(temporaryFolder(), { directory })).id).toBe(state.id);
  expect(fold((await readJournal(directory)).entries).aborted).toBe('later');
});
