import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { vi } from 'vitest';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A real model on one thread and a free loopback port. */
export async function startLlamaServer() {
  const { PANDA_TEST_LLAMA_SERVER: program, PANDA_TEST_MODEL: model } = process.env;
  if (!program || !model) {
    throw new Error(
      "Put llama.cpp's llama-server on the PATH, and a GGUF instruction model's path in PANDA_TEST_MODEL.",
    );
  }
  const port = await freePort();
  const args = [
    '-m',
    model,
    '--host',
    '127.0.0.1',
    '--port',
    `${port}`,
    '-c',
    '8192',
    '-t',
    '1',
    '-np',
    '1',
    '--offline',
  ];
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (text) => (log = (log + text).slice(-2000)));
  const origin = `http://127.0.0.1:${port}`;
  const stop = () => void child.kill('SIGKILL');
  const loaded = vi.waitFor(
    async () => {
      if (child.exitCode === null && !(await fetch(`${origin}/health`)).ok) throw new Error('Still loading');
    },
    { timeout: 240_000, interval: 500 },
  );
  await loaded.catch(stop);
  if (child.exitCode !== null || child.killed) throw new Error(`llama-server did not start:\n${log}`);
  return { origin, stop };
}
