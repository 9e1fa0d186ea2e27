// Builds Panda and opens it: on a throwaway copy of the sample, or with `npm start -- FOLDER` on your own project.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline/promises';
import { execaSync } from 'execa';
import which from 'which';
import { createSample } from '../media/sample/create.mjs';
import { findCodeServer, startCodeServer } from './code-server.mjs';

const root = path.dirname(import.meta.dirname);
const cli = path.join(root, 'dist', 'panda.js');

function fail(message) {
  console.error(message);
  process.exit(2);
}

function node(args, env = {}) {
  return (
    spawnSync(process.execPath, args, { stdio: ['ignore', 1, 2], env: { ...process.env, ...env } }).status ??
    1
  );
}

/** npm runs scripts in the package's folder, and INIT_CWD is where the user typed the command. */
function ownFolder() {
  const [given, ...rest] = process.argv.slice(2);
  if (given === undefined) return null;
  if (rest.length > 0 || given.startsWith('-')) fail('Usage: npm start [-- FOLDER]');
  const folder = path.resolve(process.env.INIT_CWD ?? '.', given);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    fail(`${folder} is not a folder. Name your project’s folder.`);
  return folder;
}

function findEditor() {
  const bundled = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
  const hasDisplay =
    process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
  const desktop =
    hasDisplay &&
    ['code', 'code-insiders', bundled].map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (desktop) return { name: 'VS Code', open: (...args) => openDesktop(desktop, ...args) };
  const server = findCodeServer();
  return server && { name: 'code-server', open: (...args) => openServer(server, ...args) };
}

async function agrees(question) {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${question} [Y/n] `).catch(() => process.exit(130));
  terminal.close();
  return !/^\s*n/i.test(answer);
}

/** The sample gets an editor profile of its own, which is also what lets its environment reach the new window. */
function openDesktop(program, { project, env, isSample }, scratch) {
  const own = isSample
    ? ['--user-data-dir', path.join(scratch, 'user'), '--extensions-dir', path.join(scratch, 'extensions')]
    : [];
  const plan = isSample ? [path.join(project, 'PLAN.md')] : [];
  const { exitCode } = execaSync(
    program,
    ['--new-window', `--extensionDevelopmentPath=${root}`, ...own, project, ...plan],
    { env, stdio: 'inherit', reject: false },
  );
  if (isSample) console.log(`The sample is a copy in ${scratch}. Delete it when you are done.`);
  return { status: exitCode ?? 1, keep: isSample };
}

async function openServer(program, { project, env }, scratch) {
  const { packExtension } = await import('./vsix.mjs');
  const vsix = path.join(scratch, 'panda.vsix');
  await packExtension(vsix);
  // Whoever reaches the port has a shell as this user, so it takes a password even on loopback.
  const PASSWORD = randomBytes(9).toString('base64url');
  const server = await startCodeServer({
    program,
    folder: scratch,
    vsixes: [vsix],
    env: { ...process.env, ...env, PASSWORD },
  });
  console.log(
    `\nOpen ${server.url}/?folder=${encodeURIComponent(project)}\nPassword: ${PASSWORD}\nPress Ctrl+C to stop.`,
  );
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => void server.stop());
  await server.exited;
  return { status: 0 };
}

function runInTerminal({ project, env, isSample }) {
  if (!isSample) return { status: node([cli, 'check', '--workspace', project, '--no-review']) };
  console.error(
    'Running the sample with scripted seats. Its tests and the verdict are real, and its first draft is wrong.\n',
  );
  const task = readFileSync(path.join(project, 'PLAN.md'), 'utf8');
  return {
    status: node(
      [cli, 'run', '--workspace', project, '--task', task, '--yes', '--privacy-mode', 'full-context'],
      env,
    ),
  };
}

function trustSample(scratch) {
  const settings = path.join(scratch, 'user', 'User', 'settings.json');
  mkdirSync(path.dirname(settings), { recursive: true });
  const values = {
    'security.workspace.trust.enabled': false,
    'workbench.secondarySideBar.defaultVisibility': 'hidden',
  };
  writeFileSync(settings, JSON.stringify(values, null, 2));
}

const folder = ownFolder();
if (!which.sync('git', { nothrow: true })) fail('Panda needs git. Install it, then run "npm start" again.');
if (node([path.join(root, 'esbuild.mjs')]) !== 0) process.exit(1);

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'panda-')));
let outcome;
try {
  const target = folder
    ? { project: folder, env: {}, isSample: false }
    : { ...(await createSample(scratch)), isSample: true };
  const editor = process.stdin.isTTY && process.stdout.isTTY && findEditor();
  const inEditor =
    editor &&
    (await agrees(`Open ${folder ?? 'the sample project'} in ${editor.name}? Otherwise it runs here.`));
  if (inEditor && target.isSample) trustSample(scratch);
  outcome = inEditor ? await editor.open(target, scratch) : runInTerminal(target);
} finally {
  if (!outcome?.keep) rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
process.exitCode = outcome.status;
