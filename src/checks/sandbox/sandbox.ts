import { mkdir, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import which from 'which';
import { runProcess, type ProcessRequest, type ProcessResult } from '../../system/process';
import { bubblewrapArguments, isolation } from './bubblewrap';
import { cacheAccess } from './caches';
import { forwardPorts } from './port-forwarding';
import { listeningPorts, seatbeltProfile } from './seatbelt';
import { standInHome } from './stand-in-home';

export interface Confinement {
  command: string;
  env: Record<string, string>;
  /** Writable, as is `temporary`. */
  root: string;
  temporary: string;
  ports: number[];
}

export interface Sandbox {
  status(): Promise<{ available: boolean; detail: string }>;
  /** Never runs the command unconfined: without a sandbox, it does not start. */
  run(request: ProcessRequest, confinement: Confinement): Promise<ProcessResult>;
}

type Tool = { program: string; overlays: boolean; detail: string } | { program: null; detail: string };

const seatbelt = '/usr/bin/sandbox-exec';

function notConfined(why: string): ProcessResult {
  const nothing = { stdout: '', stderr: '', output: '', truncated: false, timedOut: false, durationMs: 0 };
  return { ...nothing, exitCode: null, spawnError: `it cannot be confined. ${why}` };
}

export function createSandbox(
  env: Record<string, string>,
  signal: AbortSignal,
  platform = process.platform,
): Sandbox {
  const attempt = (command: string[]): Promise<ProcessResult> =>
    runProcess({ command, cwd: tmpdir(), env, deadline: Date.now() + 60_000, signal });

  /** Being installed is not enough: containers and some distributions forbid the namespaces. */
  async function findTool(): Promise<Tool> {
    const nothing = ['/bin/sh', '-c', ':'];
    if (platform === 'darwin') {
      const { exitCode, output } = await attempt([
        seatbelt,
        '-p',
        seatbeltProfile([tmpdir()], [1]),
        ...nothing,
      ]);
      return exitCode === 0
        ? { program: seatbelt, overlays: false, detail: 'Seatbelt' }
        : { program: null, detail: `Seatbelt cannot start: ${output.trim()}` };
    }
    if (platform !== 'linux') return { program: null, detail: 'This platform has no supported sandbox.' };
    const program = await which('bwrap', { path: env.PATH ?? '/usr/bin', nothrow: true });
    if (program === null)
      return { program, detail: 'bubblewrap is not installed. Install the package "bubblewrap".' };
    const { exitCode, output } = await attempt([program, ...isolation, ...nothing]);
    if (exitCode !== 0) return { program: null, detail: `bubblewrap cannot start here: ${output.trim()}` };
    const overlay = await attempt([
      program,
      ...isolation,
      '--overlay-src',
      '/etc',
      '--tmp-overlay',
      '/etc',
      ...nothing,
    ]);
    return { program, overlays: overlay.exitCode === 0, detail: 'bubblewrap' };
  }

  let found: Promise<Tool> | undefined;
  const tool = (): Promise<Tool> => (found ??= findTool());

  return {
    status: () => tool().then(({ program, detail }) => ({ available: program !== null, detail })),

    async run(request, confinement) {
      const using = await tool();
      if (using.program === null) return notConfined(using.detail);
      const { temporary, ports } = confinement;
      const root = await realpath(confinement.root);
      const scratch = path.join(temporary, 'tmp');
      await mkdir(scratch);
      const caches = await cacheAccess(confinement.env, root, using.overlays);
      const HOME = await standInHome(confinement.env.HOME, temporary);
      const temporaries = { TMPDIR: scratch, TMP: scratch, TEMP: scratch, HOME };
      const env = { ...confinement.env, ...caches.env, ...temporaries };
      const writable = [root, temporary, ...caches.writable];
      const shell = ['/bin/sh', '-c', confinement.command];

      if (using.program === seatbelt) {
        const listening = listeningPorts((await attempt(['/usr/sbin/netstat', '-an', '-p', 'tcp'])).stdout);
        if (listening === null)
          return notConfined('netstat did not say which ports are in use, so they cannot be closed.');
        const profile = seatbeltProfile(
          writable,
          listening.filter((port) => !ports.includes(port)),
        );
        return runProcess({ ...request, env, command: [seatbelt, '-p', profile, ...shell] });
      }
      const forwarding = await forwardPorts(ports, temporary);
      try {
        const walls = bubblewrapArguments({
          writable,
          overlaid: caches.overlaid,
          env: confinement.env,
          command: confinement.command,
          cwd: request.cwd,
        });
        return await runProcess({
          ...request,
          env,
          command: [using.program, ...walls, ...forwarding.prefix, ...shell],
        });
      } finally {
        forwarding.close();
      }
    },
  };
}
