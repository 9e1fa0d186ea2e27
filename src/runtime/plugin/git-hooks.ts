// Adds Panda to a repository's git hooks, beside whatever manages them.
import { appendFile, mkdir, readFile, rm, rmdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../../core/errors';
import { ifPresent, namesIn } from '../../system/disk';
import { pathInside } from '../../system/files';
import { writeWhole } from '../../system/write-whole';
import type { HookPlaces } from '../../workspace/git/hook-places';
import { gitEvents, type GitEvent } from './agent-hosts';
import type { Launcher } from './launcher';
import { isWindows } from '../../system/platform';

const [begin, end] = ['# Added by "panda install git"', '# End of what Panda added'];
const ownLines = new RegExp(`${begin}\\r?\\n[^]*?${end}\\r?\\n`, 'g');
const shebang = '#!/bin/sh\n';
const lefthookLocal = 'lefthook-local.yml';

/** Names no path of this machine, so a file that holds it can be committed: it does nothing for anyone else. */
const scriptOf = (event: GitEvent): string => `"$(git rev-parse --git-common-dir)/panda/${event}"`;

function shellLines(event: GitEvent): string[] {
  const script = scriptOf(event);
  if (event === 'pre-commit') return [`[ ! -x ${script} ] || ${script} || exit 1`];
  // The rest of the hook must get git's input too.
  return [
    `if [ -x ${script} ]; then`,
    '  panda_input=$(cat)',
    `  printf '%s\\n' "$panda_input" | ${script} || exit 1`,
    '  [ -z "$panda_input" ] || exec <<PANDA_INPUT',
    '$panda_input',
    'PANDA_INPUT',
    'fi',
  ];
}

const marked = (lines: string[]): string => [begin, ...lines, end, ''].join('\n');

/** Bytes pass through Latin-1 unchanged, whatever the file's encoding. */
const read = (file: string): Promise<string | null> => ifPresent(readFile(file, 'latin1'));

async function write(file: string, text: string, mode: number): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  const before = (await ifPresent(stat(file)))?.mode;
  await writeWhole(file, Buffer.from(text, 'latin1'), { mode: before ?? mode });
}

/** Husky makes git's hooks anew at each install, and calls the scripts one folder up. */
function hookFile({ hooks }: HookPlaces, event: GitEvent): string {
  return path.join(path.basename(hooks) === '_' ? path.dirname(hooks) : hooks, event);
}

async function usesLefthook({ root }: HookPlaces): Promise<boolean> {
  return (await namesIn(root)).some((name) => /^\.?lefthook\.(ya?ml|toml|jsonc?)$/.test(name));
}

function notAdded(cause: string, event: GitEvent): InputError {
  const remedy = `Have your own ${event} hook run "panda hook git ${event}" instead.`;
  return new InputError('bad_file', `${cause}, so Panda has changed nothing. ${remedy}`);
}

async function addToScript(places: HookPlaces, event: GitEvent): Promise<string[]> {
  const file = hookFile(places, event);
  const text = ((await read(file)) ?? shebang).replace(ownLines, '');
  if (text.includes('\0') || /^#!(?!.*\b(ba|da|z|k)?sh\b)/.test(text))
    throw notAdded(`${file} is no shell script`, event);
  const isOff = !isWindows() && (((await ifPresent(stat(file)))?.mode ?? 0o100) & 0o100) === 0;
  if (isOff && path.dirname(file) === places.hooks)
    throw notAdded(`${file} is not executable, and git passes it over`, event);
  // Husky 8 starts the script again from its first line.
  const [head = ''] = /^(#!.*\n)?(\s*\. .*husky\.sh.*\n)?/.exec(text) ?? [];
  await write(file, head + marked(shellLines(event)) + text.slice(head.length), 0o755);
  const isShared = pathInside(places.root, file) !== null && pathInside(places.common, file) === null;
  return [
    `Added a few lines to ${file}.${isShared ? ' You can commit them: they do nothing for anyone else.' : ''}`,
  ];
}

/** Lefthook overwrites git's hooks, and has a file for one person's own commands. */
async function addToLefthook({ root, common, hooks }: HookPlaces, event: GitEvent): Promise<string[]> {
  const others = (await namesIn(root)).filter((name) => /^\.?lefthook-local\./.test(name));
  const file = path.join(root, lefthookLocal);
  const text = ((await read(file)) ?? '').replace(ownLines, '').replace(/[^\n]$/, '$&\n');
  if (others.some((name) => name !== lefthookLocal) || new RegExp(`^["']?${event}\\b`, 'm').test(text))
    throw notAdded(`${others.join(' and ')} holds settings that Panda's would clash with`, event);
  const run = `[ ! -x ${scriptOf(event)} ] || ${scriptOf(event)}`;
  const command = ['  commands:', '    panda:', `      run: '${run}'`, '      use_stdin: true'];
  await write(file, text + marked([`${event}:`, ...command]), 0o644);
  const exclude = path.join(common, 'info', 'exclude');
  await mkdir(path.dirname(exclude), { recursive: true });
  if (!(await read(exclude))?.includes(lefthookLocal)) await appendFile(exclude, `\n/${lefthookLocal}\n`);
  const isActive = (await read(path.join(hooks, event)))?.includes('lefthook');
  return [`Added a command to ${file}.${isActive ? '' : ' Run "lefthook install" to put it in force.'}`];
}

/** Replaces an earlier install. Returns what to tell the user. */
export async function addGitHook(
  places: HookPlaces,
  event: GitEvent,
  { script }: Launcher,
): Promise<string[]> {
  const said = await ((await usesLefthook(places)) ? addToLefthook : addToScript)(places, event);
  await removeEvents(
    places,
    gitEvents.filter((other) => other !== event),
  );
  const lines = [
    `[ -e ${script} ] || { echo 'Panda is gone, so nothing was checked. Run "panda install git" again.' >&2; exit 0; }`,
    `exec ${script} hook git ${event}`,
  ];
  await mkdir(path.join(places.common, 'panda'), { recursive: true });
  await writeWhole(path.join(places.common, 'panda', event), `${shebang}${lines.join('\n')}\n`, {
    mode: 0o755,
  });
  return said;
}

export async function removeGitHook(places: HookPlaces): Promise<void> {
  await removeEvents(places, gitEvents);
  await takeOut(path.join(places.root, lefthookLocal));
  await rmdir(path.join(places.common, 'panda')).catch(() => undefined);
}

async function removeEvents(places: HookPlaces, events: readonly GitEvent[]): Promise<void> {
  for (const event of events) {
    await rm(path.join(places.common, 'panda', event), { force: true });
    // Other repositories may need the lines in a hook that they share.
    const isOwn = [places.root, places.common].some((folder) => pathInside(folder, places.hooks) !== null);
    if (isOwn) await takeOut(hookFile(places, event));
  }
}

async function takeOut(file: string): Promise<void> {
  const text = await read(file);
  const rest = text?.replace(ownLines, '');
  if (rest === undefined || rest === text) return;
  await (rest === '' || rest === shebang ? rm(file) : write(file, rest, 0o755));
}
