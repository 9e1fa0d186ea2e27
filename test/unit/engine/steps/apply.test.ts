import { existsSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { sha256 } from '../../../../src/core/digest';
import { apply } from '../../../../src/engine/steps/apply';
import { commit } from '../../../../src/engine/steps/commit';
import { undo } from '../../../../src/engine/undo';
import { diskWriter } from '../../../../src/workspace/disk-writer';
import { temporaryFolder, unredacted } from '../../../support/repository';
import { contentsOf, project, withTexts } from '../../../support/workspace';

async function bench(files = { a: 'a1', b: 'b1' }, texts = { a: 'a2', b: 'b2' }) {
  const repo = await project(files);
  const kept = await withTexts(repo.workspace, repo.base, texts);
  const blobs = new Map();
  const events = [];
  const state = { applying: null, applied: [] };
  const stop = new AbortController();
  const context = {
    state,
    workspace: repo.workspace,
    writer: diskWriter,
    signal: stop.signal,
    journal: {
      putBlob: async (bytes) => (blobs.set(sha256(bytes), bytes), sha256(bytes)),
      getBlob: async (hash) => blobs.get(hash),
    },
    async record(event) {
      events.push(event);
      if (event.type === 'apply_started') state.applying = event;
      if (event.type === 'apply_finished')
        Object.assign(state, { applying: null, applied: [...state.applied, event.files] });
    },
  };
  const run = async (writer = diskWriter, step = { from: repo.base, kept }) => {
    await apply({ type: 'apply', candidate: step.kept, ...step }, { ...context, writer });
    return events.at(-1);
  };
  /** Leaves the journal and the disk as a kill after that many files would. */
  const crashAfter = (count: number) =>
    new Promise((resolve) => {
      void run({
        write: (root, all) => new Promise(() => resolve(diskWriter.write(root, all.slice(0, count)))),
      });
    });
  return { ...repo, kept, events, context, stop, run, crashAfter, undo: () => undo(state, context) };
}

describe('apply', () => {
  it('writes the candidate, and names what the user changed elsewhere', async () => {
    const { write, read, run, events } = await bench();
    write({ notes: 'typing' });
    expect(await run()).toMatchObject({ type: 'apply_finished', others_changed: ['notes'] });
    expect([events[0].type, read('a'), read('b')]).toEqual(['apply_started', 'a2', 'b2']);
  });

  it('writes nothing over newer work, nor over an ignored file', async () => {
    const { write, read, run } = await bench(
      { a: 'a1', b: 'b1', '.gitignore': 'c' },
      { a: 'a2', b: 'b2', c: 'c2' },
    );
    write({ b: 'newer', c: 'ignored' });
    expect(await run()).toMatchObject({ type: 'apply_failed', reason: { code: 'drift', paths: ['b', 'c'] } });
    expect(['a', 'b', 'c'].map(read)).toEqual(['a1', 'newer', 'ignored']);
  });

  it('writes nothing when a file is saved between the plan and the write', async () => {
    const { write, read, run } = await bench();
    const late = { write: (root, files) => (write({ b: 'late' }), diskWriter.write(root, files)) };
    expect(await run(late)).toMatchObject({ reason: { code: 'drift' } });
    expect(['a', 'b'].map(read)).toEqual(['a1', 'late']);
  });

  it('keeps CRLF on disk where git stores LF', async () => {
    const { read, run, kept } = await bench(
      { '.gitattributes': '* text=auto\n', a: '1\r\n2\r\n' },
      { a: '1\n3\n' },
    );
    expect(await run()).toMatchObject({ snapshot: kept });
    expect(read('a')).toBe('1\r\n3\r\n');
  });

  it('records the bytes as a formatter saved them, so that undo still works', async () => {
    const { write, read, run, undo, workspace } = await bench();
    const formatting = {
      async write(root, files, onFormatted) {
        await diskWriter.write(root, files);
        write({ a: 'formatted' });
        onFormatted('a', Buffer.from('formatted'));
        return null;
      },
    };
    const { snapshot, others_changed } = await run(formatting);
    expect([await workspace.read(snapshot, 'a'), others_changed]).toEqual(['formatted', []]);
    await undo();
    expect(read('a')).toBe('a1');
  });

  it.each([0, 2])('finishes after a crash with %i of 2 files written', async (count) => {
    const { read, run, crashAfter, kept } = await bench();
    await crashAfter(count);
    expect(await run()).toMatchObject({ type: 'apply_finished', snapshot: kept });
    expect(['a', 'b'].map(read)).toEqual(['a2', 'b2']);
  });

  it('escalates a half-written apply, which undo puts back', async () => {
    const { read, run, crashAfter, undo } = await bench();
    await crashAfter(1);
    expect(await run()).toMatchObject({
      reason: { code: 'interrupted_apply', paths: ['a'], advice: 'undo' },
    });
    expect(await undo()).toMatchObject({ restored: ['a'], left: [] });
    expect(['a', 'b'].map(read)).toEqual(['a1', 'b1']);
  });

  it('rolls back when the disk fills part-way', async () => {
    const { read, run } = await bench();
    const filling = {
      async write(root, files) {
        await diskWriter.write(root, files.slice(0, 1));
        if (files.length > 1) throw new Error('ENOSPC: no space left on device');
        return null;
      },
    };
    expect(await run(filling)).toMatchObject({
      reason: { code: 'write_failed', message: expect.stringContaining('ENOSPC') },
    });
    expect(['a', 'b'].map(read)).toEqual(['a1', 'b1']);
  });

  it('is not cut in half by Stop', async () => {
    const { read, run, stop } = await bench();
    await run({ write: (root, files) => (stop.abort(), diskWriter.write(root, files)) });
    expect(['a', 'b'].map(read)).toEqual(['a2', 'b2']);
  });
});

describe('undo', () => {
  it("changes only Panda's files, and keeps staging, later edits and ignored data", async () => {
    const { root, git, write, read, run, undo } = await bench(
      { a: '1', b: '1', c: '1', d: '1' },
      { b: '2', d: '2', 'new/e': '2' },
    );
    write({ a: 'staged' });
    git('add', 'a');
    await run();
    write({ c: 'later', d: 'mine now', 'data/x': 'data', '.gitignore': 'data/\n' });
    expect(await undo()).toEqual({ type: 'apply_undone', restored: ['b', 'new/e'], left: ['d'] });
    expect(['a', 'b', 'c', 'd', 'data/x'].map(read)).toEqual(['staged', '1', 'later', 'mine now', 'data']);
    expect([git('diff', '--cached', '--name-only'), existsSync(path.join(root, 'new'))]).toEqual([
      'a',
      false,
    ]);
  });

  it('goes back through several applies, but not past an edit between them', async () => {
    const { write, read, run, undo, workspace } = await bench();
    await run();
    write({ b: 'between' });
    const { tree: from } = await workspace.snapshot();
    await run(diskWriter, { from, kept: await withTexts(workspace, from, { a: 'a3', b: 'b3' }) });
    await undo();
    expect(['a', 'b'].map(read)).toEqual(['a1', 'between']);
  });
});

describe('a save by the user is kept', () => {
  /** The disk writer, with a save at the moment when it takes up the new bytes of this file. */
  const savingAt = (name: string, save: () => void) => ({
    write: (root, files) =>
      diskWriter.write(
        root,
        files.map((file) => {
          if (file.path !== name) return file;
          const after = Object.defineProperty({ ...file.after }, 'bytes', {
            get: () => (save(), file.after.bytes),
          });
          return { ...file, after };
        }),
      ),
  });

  it('in a written file while others are being written, and the verdict must wait for a new check', async () => {
    const { write, read, run, undo } = await bench();
    const finished = await run(savingAt('b', () => write({ a: 'a2 mine' })));
    expect(finished).toMatchObject({ type: 'apply_finished', others_changed: ['a'] });
    expect(await undo()).toMatchObject({ restored: ['b'], left: ['a'] });
    expect(['a', 'b'].map(read)).toEqual(['a2 mine', 'b1']);
  });

  it.each(['b', 'new'])('between the look at %s and its write', async (name) => {
    const { write, read, run } = await bench(undefined, { a: 'a2', b: 'b2', new: 'n' });
    expect(await run(savingAt(name, () => write({ [name]: 'mine' })))).toMatchObject({
      reason: { code: 'drift' },
    });
    expect(['a', name].map(read)).toEqual(['a1', 'mine']);
  });

  it('on top of a write that cannot then be put back, which is not called unwritten', async () => {
    const { write, read, run, undo } = await bench();
    expect(await run(savingAt('b', () => write({ a: 'a2 mine', b: 'mine' })))).toMatchObject({
      reason: { code: 'interrupted_apply', paths: ['a', 'b'] },
    });
    expect(await undo()).toMatchObject({ restored: [], left: ['a', 'b'] });
    expect(['a', 'b'].map(read)).toEqual(['a2 mine', 'mine']);
  });

  it('during a roll-back', async () => {
    const { write, read, run } = await bench();
    const failing = {
      async write(root, files) {
        await diskWriter.write(root, files);
        if (files.length > 1) throw new Error('the editor could not save');
        write({ b: 'mine' });
        return null;
      },
    };
    expect(await run(failing)).toMatchObject({ reason: { code: 'interrupted_apply', paths: ['b'] } });
    expect(['a', 'b'].map(read)).toEqual(['a1', 'mine']);
  });

  it('while an interrupted apply is being resumed', async () => {
    const { write, read, run, crashAfter, undo, context, workspace } = await bench();
    await crashAfter(2);
    const readDisk = (file) => workspace.readDisk(file).finally(() => file === 'b' && write({ a: 'mine' }));
    context.workspace = { ...workspace, readDisk };
    expect(await run()).toMatchObject({ type: 'apply_finished', others_changed: ['a'] });
    await undo();
    expect(['a', 'b'].map(read)).toEqual(['mine', 'b1']);
  });

  it.each([
    ['Nothing was undone', { b: 'mine' }, 'a1'],
    ['Undo stopped part-way', { a: 'mine too', b: 'mine' }, 'mine too'],
  ])('during an undo: %s', async (message, saves, a) => {
    const { write, read, run, undo, context } = await bench();
    await run();
    context.writer = savingAt('b', () => write(saves));
    await expect(undo()).rejects.toThrow(message);
    await undo();
    expect(['a', 'b'].map(read)).toEqual([a, 'mine']);
  });
});

describe('the disk writer', () => {
  const file = (text: string, mode = 0o644, symlink = false) => ({ bytes: Buffer.from(text), mode, symlink });

  it('never writes through a link or into .git', async () => {
    const [root, elsewhere] = [temporaryFolder(), temporaryFolder()];
    symlinkSync(elsewhere, path.join(root, 'out'));
    for (const name of ['out/x', '../x', '.git/config']) {
      expect(await diskWriter.write(root, [{ path: name, before: null, after: file('x') }])).toHaveProperty(
        'refused',
      );
    }
    expect([contentsOf(root), contentsOf(elsewhere)]).toEqual([{}, {}]);
  });

  it('makes and replaces links and modes, and puts files back when a later one fails', async () => {
    const root = temporaryFolder();
    const link = file('a', 0o777, true);
    await diskWriter.write(root, [
      { path: 'a', before: null, after: file('1', 0o750) },
      { path: 'link', before: null, after: link },
    ]);
    expect([statSync(path.join(root, 'a')).mode & 0o777, readlinkSync(path.join(root, 'link'))]).toEqual([
      0o750,
      'a',
    ]);
    const doomed = [
      { path: 'link', before: link, after: file('plain') },
      { path: 'a/x', before: null, after: file('x') },
    ];
    await expect(diskWriter.write(root, doomed)).rejects.toThrow();
    expect([contentsOf(root), readlinkSync(path.join(root, 'link'))]).toEqual([{ a: '1' }, 'a']);
  });
});

it.each([
  [true, 'b'],
  [false, 'a\nb'],
])(
  "commit takes the user's uncommitted change only when it was judged (first draft: %s)",
  async (first_draft, files) => {
    const { git, write, workspace, base, context, events } = await bench();
    write({ a: 'user' });
    const start = await workspace.snapshot();
    const snapshot = await withTexts(workspace, start.tree, { b: 'panda' });
    const contract = { objective: 'Fix b', write: { first_draft } };
    const state = {
      id: '7f3a',
      contract,
      start,
      applied: [],
      base: { tree: base, commit: git('rev-parse', 'HEAD') },
    };
    await commit({ type: 'commit', branch: 'fix', snapshot }, { ...context, state, redact: unredacted });
    expect(events).toEqual([{ type: 'branch_committed', branch: 'fix', commit: git('rev-parse', 'fix') }]);
    expect([git('diff', '--name-only', 'HEAD', 'fix'), git('log', '-1', '--format=%s', 'fix')]).toEqual([
      files,
      'Fix b',
    ]);
  },
);
