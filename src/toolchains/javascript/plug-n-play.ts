import path, { posix } from 'node:path';
import { pathInside } from '../../system/files';
import type { CopyRules } from '../toolchain';

/** A package with peers is reached through a virtual folder, whose number counts the steps up from `.yarn`. */
const virtual = /^(\.\/\.yarn\/(?:__virtual__|\$\$virtual)\/[^/]+)\/(\d+)\/(.*)$/;

/** Yarn's map of packages names the shared cache by a relative path, which leads nowhere from a copy. */
export const plugAndPlay: CopyRules['moved'] = {
  files: /(^|\/)\.pnp\.(c?js|data\.json)$/,
  rewrite(text, file, { from, to }) {
    function moved(location: string, start: string): string {
      const target = path.resolve(from, posix.dirname(file), start, location);
      if (pathInside(from, target) !== null) return location;
      return `${path.relative(path.join(to, posix.dirname(file), start), target).replaceAll(path.sep, '/')}/`;
    }
    return text.replace(/(?<="packageLocation": ")[^"]+/g, (location) => {
      const [, folder, depth, rest = ''] = virtual.exec(location) ?? [];
      if (folder === undefined) return moved(location, '.');
      const real = moved('../'.repeat(Number(depth)) + rest, '.yarn');
      const below = real.replace(/^(\.\.\/)+/, '');
      return `${folder}/${(real.length - below.length) / 3}/${below}`;
    });
  },
};
