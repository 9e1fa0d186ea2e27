// Lays out what release 8f566c6 left behind (see `fixtures/released-state/record.mjs`) in a temporary folder.
import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { atTerminal } from './mock-terminal';
import { type Files, temporaryFolder, writeFiles } from './repository';

const archive = path.join(import.meta.dirname, '../fixtures/released-state/state.json.br');
const recorded = JSON.parse(brotliDecompressSync(readFileSync(archive)).toString());
const sha256 = (text: string) => createHash('sha256').update(text, 'latin1').digest('hex');

/** Each line holds its own hash and that of the line before. None of Panda's code has a say in them here. */
function rechained(journal: string) {
  let parent = null;
  return journal.replace(/^(.*),"hash":"\w+"}$/gm, (_line, old) => {
    const body = old.replace(/"parent":[^,]+/, `"parent":${JSON.stringify(parent)}`);
    parent = sha256(body);
    return `${body},"hash":"${parent}"}`;
  });
}

/** Only the top folder's path changes, with the names and hashes that follow from it. Blobs keep their bytes. */
export function releasedWorkspace(name: 'approval' | 'offered' | 'applied' | 'waived' | 'accepted') {
  const top = temporaryFolder('released');
  const root = path.join(top, name);
  const homeOf = (folder: string) => `${name}-${sha256(`${folder}/${name}`).slice(0, 12)}`;
  const moved = (text: string) =>
    text.replaceAll(homeOf(recorded.top), homeOf(top)).replaceAll(recorded.top, top);
  for (const [file, content] of Object.entries<string>(recorded.files)) {
    const text = file.includes('/journal.blobs/') ? content : moved(content);
    const bytes = Buffer.from(file.endsWith('/journal.jsonl') ? rechained(text) : text, 'latin1');
    if (file.endsWith('/')) mkdirSync(path.join(top, moved(file)), { recursive: true });
    else writeFiles(top, { [moved(file)]: bytes });
  }
  const seat = path.join(import.meta.dirname, 'scripted-seat.mjs');
  writeFiles(top, { 'bin/scripted-seat': `#!/bin/sh\nexec node '${seat}' '${top}/seats' "$1"\n` });
  chmodSync(path.join(top, 'bin/scripted-seat'), 0o755);
  const env = {
    ...process.env,
    PATH: path.join(top, 'bin') + path.delimiter + process.env.PATH,
    PANDA_HOME: path.join(top, 'state'),
    PANDA_PREFERENCES_FILE: path.join(top, 'preferences.json'),
  };
  return {
    /** The JSON result that the release printed last. */
    said: JSON.parse(moved(JSON.stringify(recorded.said[name]))),
    read: (file: string) => readFileSync(path.resolve(root, file), 'utf8'),
    write: (files: Files) => writeFiles(root, files),
    async panda(...args: string[]) {
      process.chdir(root);
      const { json, text } = await atTerminal([...args, '--json'], env);
      if (!json || json.status === 'error') throw new Error(`panda failed: ${text}${JSON.stringify(json)}`);
      return json;
    },
  };
}
