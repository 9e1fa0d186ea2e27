import path from 'node:path';
import { textOf } from '../../system/disk';
import { pathInside, replaceFile, statOf } from '../../system/files';
import type { Relocation } from '../relocation';
import type { CopyRules } from '../toolchain';

/** The `go.work` above the workspace that go would use there, with its paths made to suit the copy. */
async function outerGoWork(named: string | undefined, relocation: Relocation): Promise<string | null> {
  const { from, to } = relocation;
  const above = (folder: string): string[] =>
    path.dirname(folder) === folder
      ? []
      : [path.join(path.dirname(folder), 'go.work'), ...above(path.dirname(folder))];
  if (named === 'off' || (named ? pathInside(to, named) !== null : await statOf(path.join(to, 'go.work'))))
    return null;
  for (const file of named ? [named] : above(from)) {
    const text = await textOf(file);
    if (text === null) continue;
    return text.replace(
      /(?<=^\s*(?:use\s+)?|=>\s*)"?(\.\.?(?:\/[^\s"]*)?|\/[^/\s"][^\s"]*)"?/gm,
      (_, each: string) => {
        const target = path.resolve(path.dirname(file), each);
        const inside = pathInside(from, target);
        return JSON.stringify(inside === null ? target : path.join(to, inside));
      },
    );
  }
  return null;
}

export const copy: CopyRules = {
  manifests: /(^|\/)go\.(mod|work)$/,
  makers: ({ project, folder, outputs }) =>
    project.has(path.posix.join(folder, 'go.mod')) && outputs.some((file) => file.endsWith('.go'))
      ? ['go generate ./...']
      : [],
  async relocate(place, env): Promise<Record<string, string>> {
    const text =
      place.paths.some((file) => file.endsWith('go.mod')) && (await outerGoWork(env.GOWORK, place));
    if (!text) return {};
    const GOWORK = path.join(place.slot, 'go', 'go.work');
    if ((await textOf(GOWORK)) !== text) await replaceFile(GOWORK, text);
    return { GOWORK };
  },
};
