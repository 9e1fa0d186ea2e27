import { existsSync } from 'node:fs';
import path from 'node:path';
import { ancestorsOf } from '../files';

/** Installed dependencies are cloned into check copies. Caches are left behind. */
interface Generated {
  path: string;
  kind: 'dependency' | 'cache';
}

const DEPENDENCY =
  /^(node_modules|bower_components|__pypackages__|\.pnp\.(c?js|loader\.mjs|data\.json)|.+\.egg-info)$/;
const CACHE =
  /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.tox|\.nox|\.nyc_output|\.gradle|\.turbo|\.parcel-cache|\.eslintcache|\.panda-write-[\w.]+|\.DS_Store|\.coverage(\..+\.\d+\..+|\..+\.pid\d+\..+)?|.+\.tsbuildinfo)$/;
const COVERAGE_REPORTS = [
  'lcov.info',
  'coverage-final.json',
  'clover.xml',
  'lcov-report',
  'coverage_html.js',
];

/**
 * Finds the dependency folder or cache that holds a path which git does not track. A name that could also be
 * someone's source, such as `target` or `coverage`, counts only with the evidence beside or inside it.
 */
export function generatedFinder(root: string): (file: string) => Generated | null {
  const folders = new Map<string, Generated | null>();
  const has = (...parts: string[]): boolean => existsSync(path.join(root, ...parts));

  const byName = (file: string): Generated | null => {
    const name = path.posix.basename(file);
    if (DEPENDENCY.test(name)) return { path: file, kind: 'dependency' };
    return CACHE.test(name) ? { path: file, kind: 'cache' } : null;
  };
  const byEvidence = (folder: string): Generated | null => {
    const { base, dir } = path.posix.parse(folder);
    const environment = has(folder, 'pyvenv.cfg') && (has(folder, 'bin') || has(folder, 'Scripts'));
    if (environment || /(^|\/)\.yarn\/(cache|unplugged)$/.test(folder)) {
      return { path: folder, kind: 'dependency' };
    }
    const isCache =
      (base === 'target' && (has(dir, 'Cargo.toml') || has(dir, 'pom.xml'))) ||
      (base === 'coverage' && [...COVERAGE_REPORTS, 'tmp'].some((name) => has(folder, name))) ||
      (base === 'htmlcov' && has(folder, 'index.html'));
    return isCache ? { path: folder, kind: 'cache' } : null;
  };

  // A folder is given with its final slash, as git lists it.
  return (file) => {
    for (const folder of ancestorsOf(file)) {
      if (!folders.has(folder)) folders.set(folder, byName(folder) ?? byEvidence(folder));
      const found = folders.get(folder);
      if (found) return found;
    }
    return file.endsWith('/') ? null : byName(file);
  };
}
