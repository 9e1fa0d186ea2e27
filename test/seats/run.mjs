// Runs the real Claude Code, Codex, OpenCode, Gemini CLI and Qwen Code against a scripted server. Arguments go to vitest, and --install only installs.
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';

const versions = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  'opencode-ai': '1.19.5',
  '@google/gemini-cli': '0.72.0',
  '@qwen-code/qwen-code': '0.15.10',
};
const programs = {
  claude: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  codex: '@openai/codex/bin/codex.js',
  opencode: `opencode-linux-${process.arch}/bin/opencode`,
  gemini: '.bin/gemini',
  qwen: '.bin/qwen',
};
const root = path.resolve(import.meta.dirname, '../..');
const cache = path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'), 'panda-test-clis');

function fail(message) {
  console.error(message);
  process.exit(1);
}

function install() {
  const manifest = JSON.stringify({ private: true, dependencies: versions });
  const stamp = path.join(cache, 'installed.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === manifest) return;
  console.log(`Installing the coding CLIs (about 1.5 GB) into ${cache}`);
  mkdirSync(cache, { recursive: true });
  writeFileSync(path.join(cache, 'package.json'), manifest);
  const args = ['install', '--prefix', cache, '--ignore-scripts', '--no-audit', '--no-fund'];
  if (spawnSync('npm', args, { cwd: cache, stdio: 'inherit' }).status !== 0)
    fail('npm could not install them.');
  writeFileSync(stamp, manifest);
}

install();
if (process.argv.includes('--install')) process.exit(0);

const isolated = ['--net', ...(process.getuid?.() === 0 ? [] : ['--map-root-user'])];
const withLoopback = [...isolated, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
if (spawnSync('unshare', [...withLoopback, 'true']).status !== 0) {
  fail('These tests need Linux with "unshare" and "ip", and leave to make a network namespace.');
}

const home = mkdtempSync(path.join(tmpdir(), 'panda-seats-'));
const clients = path.join(home, 'clients');
mkdirSync(clients);
for (const [name, file] of Object.entries(programs)) {
  symlinkSync(path.join(cache, 'node_modules', file), path.join(clients, name));
}
const vitest = [
  path.join(root, 'node_modules/vitest/vitest.mjs'),
  'run',
  '--config',
  'test/seats/vitest.config.ts',
];
const { status } = spawnSync(
  'unshare',
  [...withLoopback, process.execPath, ...vitest, ...process.argv.slice(2)],
  {
    cwd: root,
    stdio: 'inherit',
    // The tests narrow this PATH to a list of ordinary tools before they start anything.
    env: { PATH: process.env.PATH, HOME: home, PANDA_TEST_CLIENTS: clients },
  },
);
rmSync(home, { recursive: true, force: true });
process.exit(status ?? 1);
