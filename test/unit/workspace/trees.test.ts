import { chmodSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { replacePart, replaceWhole } from '../../../src/workspace/trees/text-edit';
import { project, withTexts } from '../../support/workspace';

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const legacy = (text: string) => Buffer.from(text, 'latin1');

describe('diffs', () => {
  it("show text whatever the user's settings, the change's attributes, the encoding or the name", async () => {
    const { git, write, workspace, base } = await project({
      '文档 x/é.js': 'a\nb\n',
      'run.ps1': utf16('$x = 1\r\n'),
      'old.c': legacy('// caf\xe9\nx=1\n'),
      gone: 'diff --git a/0 b/0\n',
    });
    git('config', 'diff.external', 'false');
    git('config', 'diff.noprefix', 'true');
    write({
      '.gitattributes': '* -diff\n',
      '文档 x/é.js': 'a\nc\n',
      'run.ps1': utf16('$x = 2\r\n'),
      gone: null,
    });
    write({ 'old.c': legacy('// caf\xe9\nx=2\n'), 'logo.png': Buffer.from([137, 0, 0, 1]) });
    const { tree } = await workspace.snapshot();
    const diffs = Object.fromEntries((await workspace.diff(base, tree)).map((each) => [each.path, each]));
    expect(diffs['文档 x/é.js'].patch).toBe(
      'diff --git a/文档 x/é.js b/文档 x/é.js\n--- a/文档 x/é.js\n+++ b/文档 x/é.js\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n',
    );
    expect(diffs['run.ps1'].patch).toContain('-$x = 1\r\n+$x = 2\r\n');
    expect(diffs['old.c'].patch).toContain(' // café\n-x=1\n+x=2\n');
    expect(diffs.gone.patch).toContain('+++ /dev/null\n@@ -1 +0,0 @@\n-diff --git a/0 b/0\n');
    expect(diffs['logo.png']).toEqual({ path: 'logo.png', patch: null, why: 'binary' });
    expect(
      (await workspace.changes(base, tree)).map((c) => [c.path, c.status, c.added, c.removed, c.binary]),
    ).toEqual([
      ['.gitattributes', 'added', 1, 0, false],
      ['gone', 'deleted', 0, 1, false],
      ['logo.png', 'added', 0, 0, true],
      ['old.c', 'modified', 1, 1, false],
      ['run.ps1', 'modified', 1, 1, false],
      ['文档 x/é.js', 'modified', 1, 1, false],
    ]);
    expect(await workspace.search(tree, { text: 'c', word: true, under: '文档 x', limit: 5 })).toEqual([
      { path: '文档 x/é.js', line: 2, text: 'c' },
    ]);
  });

  it('show source that holds a NUL byte in a comment', async () => {
    const { workspace, base } = await project({ 'a.js': 'safe();\n' });
    const tree = await withTexts(workspace, base, { 'a.js': '// \0\nharm();\n' });
    expect((await workspace.diff(base, tree))[0].patch).toContain('+harm();');
  });
});

describe('reading', () => {
  it('reads, searches and composes', async () => {
    const big = 'line\n'.repeat(200_000);
    const { workspace, base } = await project({ 'a/b.js': '\ufeffone\r\nfoo(12)\n', big });
    const read = await Promise.all(
      ['a/b.js', 'big', 'a', '../x', 'none'].map((name) => workspace.read(base, name)),
    );
    expect(read).toEqual(['one\r\nfoo(12)\n', big, null, null, null]);
    expect(await workspace.search(base, { text: 'line', limit: 3 })).toHaveLength(3);
    expect(await workspace.search(base, { text: 'fo+\\(', regex: true, limit: 3 })).toMatchObject([
      { line: 2 },
    ]);
    await expect(workspace.search(base, { text: '(', regex: true, limit: 3 })).rejects.toMatchObject({
      code: 'bad_pattern',
    });
    const more = await withTexts(workspace, base, { 'x/y/z': '1', 'a.b': '1' });
    expect(await workspace.list(more)).toEqual(['a.b', 'a/b.js', 'big', 'x/y/z']);
    expect(
      await workspace.compose(
        more,
        ['x/y/z', 'a.b'].map((path) => ({ path, from: base })),
      ),
    ).toBe(base);
  });

  it('ranks by rare parts of identifiers and paths, not by the count of common words', async () => {
    const { workspace, base } = await project({
      'src/http.js': 'function parseRetryHeader(value) { return value; }',
      'src/noise.js': 'value '.repeat(500),
      'src/cookie_jar.py': 'value = 1',
      'src/other.js': 'nothing',
    });
    expect(await workspace.rank(base, 'Parsing of retry headers drops the value', 1)).toEqual([
      'src/http.js',
    ]);
    expect(await workspace.rank(base, 'the CookieJar leaks', 5)).toEqual(['src/cookie_jar.py']);
  });
});

describe('editing text', () => {
  it.each([
    ['keeps CRLF on edited lines', 'a=1\r\nb=2\r\n', 'a=1\n', 'a=3\nc=4\n', 'a=3\r\nc=4\r\nb=2\r\n'],
    ['keeps CRLF within one line', 'x\r\na=1\r\n', 'a=1', 'a=3\nc=4', 'x\r\na=3\r\nc=4\r\n'],
    ['leaves mixed line ends as they are', 'a\r\nb\nc\r\n', 'a\nb\nc', 'a\nb\nd', 'a\r\nb\nd\r\n'],
    [
      'keeps the tab of a recipe quoted with spaces',
      'all:\n\techo a\n',
      '    echo a\n',
      '    echo b\n    echo c\n',
      'all:\n\techo b\n\techo c\n',
    ],
    [
      'keeps the tab when the quote is the end of the line',
      'all:\n\techo a\n',
      'echo a',
      'echo b',
      'all:\n\techo b\n',
    ],
    ['indents deeper lines with tabs', '{\n\ta\n}\n', '  a', '  if\n    a', '{\n\tif\n\t\ta\n}\n'],
    ['inserts replacement patterns literally', 'A;B;C', 'B', "x=$$+$&+'^a$'", "A;x=$$+$&+'^a$';C"],
    ['keeps a missing final newline', 'a\nb', 'b', 'c\n', 'a\nc'],
    ['keeps a final newline', 'a\nb\n', 'b\n', 'c', 'a\nc\n'],
    [
      'allows spread syntax and prose with dots',
      'x\n',
      'x',
      '...rest,\n...other\n[...existing]\n// Wait for the others...',
      '...rest,\n...other\n[...existing]\n// Wait for the others...\n',
    ],
  ])('%s', (_, text, oldText, newText, expected) => {
    expect(replacePart(text, oldText, newText)).toEqual({ text: expected });
  });

  it.each([
    '// ... rest unchanged',
    '# ... existing code ...',
    '/* rest of the file remains the same */',
    '// ...',
    '<!-- … other items … -->',
  ])('refuses %s in place of real code', (comment) => {
    const file = 'real();\n'.repeat(200);
    expect(replaceWhole(file, `a();\n${comment}\n`)).toEqual({
      problem: expect.stringContaining('placeholder'),
    });
    expect(replaceWhole(`${comment}\n${file}`, `${comment}\n`)).toEqual({ text: `${comment}\n` });
  });

  it('shows the exact text when a quote is near but wrong', () => {
    expect(replacePart('a\n\treturn total;\n', 'return totals;', '')).toEqual({
      problem: expect.stringContaining('line 2 and is exactly: "\\treturn total;"'),
    });
  });
});

describe('editing a tree', () => {
  let bench;
  beforeAll(async () => {
    bench = await project({
      'latin.c': legacy('// caf\xe9\nx=1\n'),
      'gbk.c': legacy('// \xd6\xd0\nx=1\n'),
      'run.ps1': utf16('x=1\r\n'),
      'bom.txt': '\ufeffx=1\r\n',
      'run.sh': 'x=1\n',
      'two.js': 'function a() {\n  return null;\n}\nfunction b() {\n  return null;\n}\n',
      '.gitignore': 'dist/\n',
    });
    chmodSync(path.join(bench.root, 'run.sh'), 0o755);
    symlinkSync('..', path.join(bench.root, 'up'));
    symlinkSync('.git', path.join(bench.root, 'meta'));
    bench.base = (await bench.workspace.snapshot()).tree;
  });

  it.each([
    [{ path: 'latin.c', old_text: 'x=1', new_text: 'x=2' }, legacy('// caf\xe9\nx=2\n'), 0],
    [{ path: 'gbk.c', old_text: 'x=1', new_text: 'x=2' }, legacy('// \xd6\xd0\nx=2\n'), 0],
    [{ path: 'run.ps1', content: 'x=2\n' }, utf16('x=2\r\n'), 0],
    [{ path: './bom.txt', content: 'x=2' }, Buffer.from('\ufeffx=2\r\n'), 0],
    [{ path: 'run.sh', content: 'x=2\n' }, Buffer.from('x=2\n'), 0o100],
  ])('keeps the encoding, line ends and mode for %j', async (edit, bytes, executable) => {
    const { tree } = await bench.workspace.edit(bench.base, [edit]);
    const [{ after }] = (await bench.workspace.planWrites(bench.base, tree)).files;
    expect([Buffer.from(after.bytes), after.mode & 0o100]).toEqual([bytes, executable]);
  });

  it('writes nothing of a batch with an ambiguous match, and names both lines', async () => {
    const edits = [
      { path: 'new.js', content: '1' },
      { path: 'two.js', old_text: 'return null;', new_text: '' },
    ];
    expect(await bench.workspace.edit(bench.base, edits)).toEqual({
      problems: [{ path: 'two.js', message: expect.stringContaining('lines 2, 5'), outside: false }],
    });
  });

  it.each([
    ['../x', true],
    ['/x', true],
    ['C:\\x', true],
    ['a/../../x', true],
    ['.git/config', true],
    ['sub/.GIT./hooks/x', true],
    ['up/x', true],
    ['meta/config', true],
    ['two.js/x', false],
    ['gbk.c', false],
    ['dist/new.js', false],
  ])('refuses to write %s', async (name, outside) => {
    const outcome = await bench.workspace.edit(bench.base, [{ path: name, content: '// 中\n' }]);
    expect(outcome).toMatchObject({ problems: [{ path: name, outside }] });
  });
});
