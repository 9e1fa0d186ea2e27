import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { directCall, programWord, quoteForShell } from '../../system/shell-words';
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
  /** The same for whichever shell the host uses. */
  line: string;
  /** The same for sh, which git has on every system. */
  script: string;
}

/**
 * Copies the CLI into the folder and writes a script that starts it. An extension's folder is replaced on every
 * update, and a machine with only the extension may have no Node but the editor's.
 */
export async function writeLauncher(
  folder: string,
  { cli, node }: Source,
  platform = process.platform,
): Promise<Launcher> {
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

  const script = path.join(folder, platform === 'win32' ? 'panda.cmd' : 'panda');
  if (platform === 'win32') await writeWhole(script, batchScript(node));
  else await writeWhole(script, shellScript(node, entry), { mode: 0o755 });
  return launcherOf(script, platform);
}

function launcherOf(script: string, platform: NodeJS.Platform): Launcher {
  return {
    ...directCall(script, platform),
    line: programWord(script, platform),
    script: quoteForShell(platform === 'win32' ? script.replaceAll('\\', '/') : script),
  };
}

function shellScript(node: string, entry: string): string {
  return [
    '#!/bin/sh',
    `node=${quoteForShell(node)}`,
    '[ -x "$node" ] || node=$(command -v node) || {',
    `  echo 'Panda finds no Node. Install its plugin again, from the editor or with "panda install".' >&2`,
    '  exit 1',
    '}',
    `ELECTRON_RUN_AS_NODE=1 exec "$node" ${quoteForShell(entry)} "$@"`,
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
