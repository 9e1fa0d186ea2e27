// code-server is VS Code's own workbench and extension host in a browser, for machines without the desktop editor.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import which from 'which';

export function findCodeServer(env = process.env) {
  const cached = path.join(homedir(), '.cache', 'panda-ci', 'code-server', 'bin', 'code-server');
  const named = env.PANDA_CODE_SERVER
    ? [env.PANDA_CODE_SERVER, path.join(env.PANDA_CODE_SERVER, 'code-server')]
    : [];
  return (
    [...named, 'code-server', cached].map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? null
  );
}

/** conda-forge's build runs whichever Node comes first on the PATH, and its extension host needs the one beside it. */
function withOwnNode(program, folder, PATH) {
  const node = path.join(path.dirname(realpathSync(program)), 'node');
  if (!existsSync(node)) return PATH;
  const first = path.join(folder, 'own-node');
  mkdirSync(first);
  symlinkSync(node, path.join(first, 'node'));
  return [first, PATH].join(path.delimiter);
}

/** Serves on a free loopback port, with its settings and extensions under `folder`. A PASSWORD in `env` is required of visitors. */
export async function startCodeServer({ program, folder, vsixes, env, args = [] }) {
  const places = [
    '--config',
    path.join(folder, 'code-server.yaml'),
    '--user-data-dir',
    path.join(folder, 'user'),
    '--extensions-dir',
    path.join(folder, 'extensions'),
  ];
  const options = { env: { ...env, PATH: withOwnNode(program, folder, env.PATH), EXTENSIONS_GALLERY: '{}' } };
  execFileSync(program, [...places, ...vsixes.flatMap((vsix) => ['--install-extension', vsix])], {
    ...options,
    stdio: 'pipe',
  });

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened'];
  const serving = ['--auth', env.PASSWORD ? 'password' : 'none', '--bind-addr', '127.0.0.1:0'];
  const server = spawn(program, [...places, ...quiet, ...serving, ...args], {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(server, 'exit');
  const end = () => {
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGTERM');
  };
  // It has a process group of its own, which Ctrl+C does not reach.
  process.once('exit', end);
  const url = await new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk) => {
      output = (output + chunk).slice(-4000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    exited.then(() => reject(new Error(`code-server ended before it listened:\n${output}`)), reject);
  });
  const stop = async () => {
    end();
    await exited;
  };
  return { url, stop, exited };
}
