import { joinPath } from '../../core/paths';
import { asRecord } from '../data';
import type { CopyRules } from '../toolchain';
import { plugAndPlay } from './plug-n-play';

function scriptNames(manifest: string | null): string[] {
  try {
    return Object.keys(asRecord(asRecord(JSON.parse(manifest ?? '{}')).scripts));
  } catch {
    return [];
  }
}

export const copy: CopyRules = {
  installRecords: /(^|\/)(\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/,
  moved: plugAndPlay,
  manifests: /(^|\/)(package|[jt]sconfig)\.json$/,
  async makers(site) {
    const manager = /\b(pnpm|yarn|bun)\b/.exec(site.commands.join(' '))?.[1] ?? 'npm';
    const names = scriptNames(await site.project.read(joinPath(site.folder, 'package.json')));
    // Both `generate:types` and `prisma:generate` are common.
    const tasks = names.filter((name) => site.isTask(name) || /^[\w-]+:(gen|generate|codegen)$/.test(name));
    return [
      ...tasks.map((name) => `${manager} run ${name}`),
      ...site.scripts.filter((file) => /\.[cm]?js$/.test(file)).map((file) => `node ${file}`),
    ];
  },
};
