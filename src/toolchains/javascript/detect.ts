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
  // Nx has targets that no script shows, and both know what must be built first.
  const exec = { npm: 'npx --no', pnpm: 'pnpm exec', bun: 'bun run' }[manager] ?? manager;
  if (site.files.includes('nx.json')) return `${exec} nx run-many -t test`;
  if (/"test"\s*:/.test(await site.read('turbo.json'))) return `${exec} turbo run test`;

  const workspace = await workspaceOf(site);
  if (workspace?.folder !== site.folder) return null;
  if (!workspace.members.some(({ manifest }) => isTestScript(asRecord(manifest.scripts).test))) return null;
  const isModern = site.files.includes('.yarnrc.yml') || /^__metadata:/m.test(await site.read('yarn.lock'));
  // Yarn 1 fails on the first package that has no such script, and npm can run them from Yarn's install.
  const everywhere: Record<string, string | undefined> = {
    pnpm: 'pnpm -r --no-bail test',
    yarn: isModern ? 'yarn workspaces foreach -A run test' : undefined,
    bun: 'bun run --filter "*" test',
  };
  return everywhere[manager] ?? 'npm test --workspaces --if-present';
}

/** A workspace's commands reach its members. Elsewhere, a package with a lock file of its own is on its own. */
export async function standsApart(site: Site): Promise<boolean> {
  const workspace = await workspaceOf(site);
  const isMember = workspace !== null && workspace.folder !== site.folder;
  return !isMember && Object.keys(lockFiles).some((name) => site.files.includes(name));
}

export async function packageManager({ project, upwards }: Site): Promise<string> {
  for (const folder of upwards) {
    const { packageManager: declared } = parseManifest(await project.read(joinPath(folder, 'package.json')));
    const named = typeof declared === 'string' ? /^(npm|pnpm|yarn|bun)@/.exec(declared)?.[1] : undefined;
    const manager =
      named ?? Object.entries(lockFiles).find(([file]) => project.has(joinPath(folder, file)))?.[1];
    if (manager) return manager;
  }
  return 'npm';
}
