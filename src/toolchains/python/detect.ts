import { existsSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { joinPath } from '../../core/paths';
import type { Site } from '../site';
import { childrenOf, field, withTree } from '../syntax';
import type { Detected } from '../toolchain';
import { grammar, syntax } from './syntax';

/** Only pytest finds a test that is no method of a class with a base. */
const needsPytest = (text: string): Promise<boolean> =>
  withTree(grammar, text, (root) => {
    const top = childrenOf(root).map((node) => (field(node, 'definition') ?? node).id);
    const isBare = syntax
      .tests(root)
      .some(({ node }) => top.includes(node.id) && !field(node, 'superclasses'));
    return isBare || syntax.imports(root).includes('pytest');
  });

export async function detect(site: Site): Promise<Detected> {
  const testFiles = site.files.filter((file) => /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/.test(file));
  const manifests = site.files.filter((file) =>
    /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile|[\w-]*requirements[\w/-]*\.(txt|in))$/.test(file),
  );
  const configured = site.files.some((file) =>
    /^(\.?pytest\.(ini|toml)|(tests?\/)?conftest\.py)$/.test(file),
  );
  const texts = await Promise.all(manifests.map((file) => site.read(file)));
  const python = interpreter(site);
  if (configured || texts.some((text) => /\bpytest\b/.test(text)))
    return { commands: [`${python} -m pytest`] };
  // A stray Python file does not make another kind of project a Python one.
  if (site.hasOtherManifest && manifests.length === 0) return {};

  const samples = await Promise.all(testFiles.slice(0, 20).map((file) => site.read(file)));
  if ((await Promise.all(samples.map(needsPytest))).includes(true)) {
    return { commands: [`${python} -m pytest`] };
  }
  const sample = testFiles.find((_, index) => /\b(unittest|TestCase)\b/.test(samples[index] ?? ''));
  if (sample === undefined) return {};
  if (site.files.includes('manage.py')) return { commands: [`${python} manage.py test`] };
  const top = sample.includes('/') ? sample.slice(0, sample.indexOf('/')) : null;
  const importable = top === null || site.files.includes(`${top}/__init__.py`);
  return { commands: [`${python} -m unittest${importable ? '' : ` discover -s ${top}`}`] };
}

function interpreter({ root, folder, upwards, project }: Site): string {
  const windows = process.platform === 'win32';
  for (const parent of upwards) {
    for (const name of ['.venv', 'venv', 'env']) {
      const python = path.join(root, parent, name, windows ? 'Scripts/python.exe' : 'bin/python');
      if (existsSync(python)) return path.relative(path.join(root, folder), python);
    }
  }
  const managers = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'pdm.lock': 'pdm', 'Pipfile.lock': 'pipenv' };
  const manager = Object.entries(managers).find(([lock]) =>
    upwards.some((up) => project.has(joinPath(up, lock))),
  );
  const installed = manager && which.sync(manager[1], { nothrow: true });
  return installed ? `${manager[1]} run python` : windows ? 'python' : 'python3';
}
