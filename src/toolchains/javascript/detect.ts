import { joinPath } from '../../core/paths';
import { asRecord } from '../data';
import type { Site } from '../site';
import type { Detected } from '../toolchain';
import { buildCommands } from './detect-build';
import { parseManifest } from './package-scripts';
import { workspaceOf } from './workspaces';

const lockFiles = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

const isTestScript = (script: unknown): boolean =>
  typeof script === 'string' && script.trim() !== '' && !/no test specified/i.test(script);

export async function detect(site: Site): Promise<Detected> {
  if (!site.files.includes('package.json')) return {};
  const manifest = parseManifest(await site.read('package.json'));
  const scripts = asRecord(manifest.scripts);
  const manager = await packageManager(site);
  const own = manager === 'bun' ? 'bun run test' : `${manager} test`;
  const command = isTestScript(scripts.test) ? own : await testEveryMember(site, manager);
  if (command === null) return {};
  return { commands: [command], build_commands: await buildCommands(site, command, manager, manifest) };
}

async function testEveryMember(site: Site, manager: string): Promise<string | null> {
  const workspace = await workspaceOf(site);
  if (workspace?.folder !== site.folder) return null;
  if (!workspace.members.some(({ manifest }) => isTestScript(asRecord(manifest.scripts).test))) return null;
  const yarn = site.files.includes('.yarnrc.yml')
    ? 'yarn workspaces foreach -A run test'
    : 'yarn workspaces run test';
  const everywhere: Record<string, string> = { pnpm: 'pnpm -r test', yarn };
  return everywhere[manager] ?? 'npm test --workspaces --if-present';
}

async function packageManager({ project, upwards }: Site): Promise<string> {
  for (const folder of upwards) {
    const { packageManager: declared } = parseManifest(await project.read(joinPath(folder, 'package.json')));
    const named = typeof declared === 'string' ? /^(npm|pnpm|yarn|bun)@/.exec(declared)?.[1] : undefined;
    const manager =
      named ?? Object.entries(lockFiles).find(([file]) => project.has(joinPath(folder, file)))?.[1];
    if (manager) return manager;
  }
  return 'npm';
}
