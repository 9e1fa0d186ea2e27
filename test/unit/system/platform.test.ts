// What macOS and Windows do differently, shown on any system.
import { chmodSync, existsSync, lstatSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { listeningPorts, seatbeltProfile } from '../../../src/checks/sandbox/seatbelt';
import { stateDirectory } from '../../../src/journal/home';
import { windowsSandbox } from '../../../src/seats/cli/codex';
import { despiteScanners, folderForCopies, pathIdentity } from '../../../src/system/platform';
import {
  directCall,
  localScript,
  pathWord,
  programWord,
  withVariable,
} from '../../../src/system/shell-words';
import { followDescendants, type Listed } from '../../../src/system/windows-descendants';
import { systemPython } from '../../../src/toolchains/python/interpreter';
import { cloneDependency } from '../../../src/workspace/copies/clone';
import { temporaryFolder, writeFiles } from '../../support/repository';

it('spells commands for cmd, PowerShell and sh', () => {
  expect(programWord('C:\\Users\\Jo Do\\panda.cmd', 'win32')).toBe('C:/Users/"Jo Do"/panda.cmd');
  expect(programWord("/home/jo's/panda", 'darwin')).toBe(String.raw`'/home/jo'\''s/panda'`);
  expect(directCall('C:\\a b\\p.cmd', 'win32').args).toEqual(['/d', '/c', 'call', 'C:\\a b\\p.cmd']);
  expect([pathWord('a/b', 'win32'), pathWord('a/b', 'linux')]).toEqual(['"a\\b"', 'a/b']);
  expect(withVariable('A', 'off', 'x', 'win32')).toBe('set "A=off" && x');
  expect([localScript('w', 'win32'), localScript('w', 'darwin')]).toEqual(['w', './w']);
  expect(pathIdentity('C:\\A', 'win32')).toBe(pathIdentity('c:\\a', 'win32'));
});

it('tries a rename again while a scanner holds the file, on Windows alone', async () => {
  const heldTwice = () => {
    let tries = 0;
    return async () =>
      ++tries > 2 ? tries : Promise.reject(Object.assign(new Error('held'), { code: 'EPERM' }));
  };
  expect(await despiteScanners(heldTwice(), 'win32')).toBe(3);
  await expect(despiteScanners(heldTwice(), 'linux')).rejects.toThrow('held');
});

it('finds what a test left running on Windows, and no stranger with a reused id', async () => {
  const row = (pid: number, parent: number, started: number): Listed => ({ pid, parent, started });
  let rows = [
    row(10, process.pid, 1000),
    row(11, 10, 1100),
    row(12, 11, 1200),
    row(13, 11, 1200),
    row(20, 10, 500),
  ];
  const list = vi.fn(async () => rows);
  const leftOver = followDescendants(10, 1000, list, 20);
  await vi.waitFor(() => expect(list).toHaveBeenCalled());
  rows = [row(12, 11, 1200), row(14, 12, 1500), row(20, 10, 500), row(13, 1, 2000), row(30, 13, 2100)];
  expect(await leftOver()).toEqual([12, 14]);
});

it("turns on Codex's sandbox on Windows unless the user has chosen one", () => {
  expect([
    windowsSandbox(undefined, true),
    windowsSandbox('elevated', true),
    windowsSandbox(undefined, false),
  ]).toEqual([['windows.sandbox="unelevated"'], [], []]);
});

it('lets a server bind any address under Seatbelt, and takes a silent netstat for no answer', () => {
  expect(seatbeltProfile(['/a'], [])).toContain('network-bind network-inbound (local ip "*:*")');
  expect(listeningPorts('')).toBeNull();
  expect(listeningPorts('Proto Recv-Q Send-Q\ntcp4 0 0 *.5432 *.* LISTEN\n')).toEqual([5432]);
});

describe.skipIf(process.platform === 'win32')('with links and modes', () => {
  it('keeps copies on macOS under a path with no space', () => {
    expect(folderForCopies(stateDirectory({ HOME: '/Users/jo' }, 'darwin'), 'darwin')).toBe(
      '/Users/jo/Library/Caches/panda',
    );
  });

  it('takes the launcher on Windows where `python` only opens the store', async () => {
    const folder = temporaryFolder();
    for (const file of ['WindowsApps/python', 'Windows/py', 'Real/python']) {
      writeFiles(folder, { [file]: '' });
      chmodSync(path.join(folder, file), 0o755);
    }
    const among = (...names: string[]) =>
      systemPython({ PATH: names.map((name) => path.join(folder, name)).join(':') }, true);
    expect([await among('WindowsApps', 'Windows'), await among('Real', 'Windows')]).toEqual(['py', 'python']);
  });

  it.each([
    ['file by file, as on Windows', { windows: true, cloner: null }],
    ['whole, as on macOS', { windows: false, cloner: ['cp', '-RP'] }],
    ['file by file where the disk cannot clone', { windows: false, cloner: ['false'] }],
  ])('clones dependencies %s', async (_name, how) => {
    const [from, to] = [temporaryFolder(), temporaryFolder()];
    writeFiles(from, { 'node_modules/a/x.js': 'x', 'node_modules/.cache/old': '', 'lib/y.js': 'y' });
    writeFiles(to, { 'lib/y.js': 'copied' });
    symlinkSync(path.join(from, 'lib'), path.join(from, 'node_modules/lib'));
    symlinkSync('a/x.js', path.join(from, 'node_modules/x'));
    await cloneDependency('node_modules', { from, to, signal: new AbortController().signal }, how);
    const at = (name: string) => path.join(to, 'node_modules', name);
    expect([readFileSync(at('x'), 'utf8'), lstatSync(at('x')).isSymbolicLink()]).toEqual(['x', !how.windows]);
    expect([realpathSync(at('lib')), existsSync(at('.cache'))]).toEqual([path.join(to, 'lib'), false]);
  });
});
