import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { writeWhole } from '../../system/write-whole';

/** The running Panda: its bundled entry file, and the Node or editor that runs it. */
export interface Source {
  cli: string;
  node: string;
}

/** How a host starts Panda. */
export interface Launcher {
  command: string;
  args: string[];
  /** The same for a shell. */
  line: string;
}

/**
 * Copies the CLI into the folder and writes a script that starts it. An extension's folder is replaced on every
 * update, and a machine with only the extension may have no Node but the editor's.
 */
export async function writeLauncher(folder: string, { cli, node }: Source): Promise<Launcher> {
  const copy = path.join(folder, 'cli');
  const chunks = path.join(path.dirname(cli), 'chunks');
  await mkdir(path.join(copy, 'chunks'), { recursive: true });
  // Chunks are named by their content. The old ones stay, for a server that is still running.
  const present = new Set(await readdir(path.join(copy, 'chunks')));
  for (const name of (await readdir(chunks)).filter((each) => !present.has(each))) {
    await writeWhole(path.join(copy, 'chunks', name), await readFile(path.join(chunks, name)), {
      fsync: false,
    });
  }
  await writeFile(path.join(copy, 'package.json'), '{ "type": "module" }\n');
  const entry = path.join(copy, 'panda.js');
  await writeWhole(entry, await readFile(cli));

  if (process.platform === 'win32') {
    const script = path.join(folder, 'panda.cmd');
    await writeWhole(script, batchScript(node));
    return { command: 'cmd', args: ['/d', '/c', script], line: `"${script.replaceAll('\\', '/')}"` };
  }
  const script = path.join(folder, 'panda');
  await writeWhole(script, shellScript(node, entry), { mode: 0o755 });
  return { command: script, args: [], line: quoted(script) };
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

function shellScript(node: string, entry: string): string {
  return [
    '#!/bin/sh',
    `node=${quoted(node)}`,
    '[ -x "$node" ] || node=$(command -v node) || {',
    `  echo 'Panda finds no Node. Install its plugin again, from the editor or with "panda install".' >&2`,
    '  exit 1',
    '}',
    `ELECTRON_RUN_AS_NODE=1 exec "$node" ${quoted(entry)} "$@"`,
    '',
  ].join('\n');
}

function batchScript(node: string): string {
  return [
    '@echo off',
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    `set "PANDA_NODE=${node.replaceAll('%', '%%')}"`,
    'if not exist "%PANDA_NODE%" set PANDA_NODE=node',
    '"%PANDA_NODE%" "%~dp0cli\\panda.js" %*',
    '',
  ].join('\r\n');
}
