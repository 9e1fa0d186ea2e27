import { pathWord } from '../quote';
import type { Site } from '../site';
import { childrenOf, field, withTree } from '../syntax';
import type { Detected } from '../toolchain';
import { interpreter } from './interpreter';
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
  const args = await testArguments(site);
  if (args === null) return {};
  const module = args === '-m pytest' ? 'pytest' : /manage\.py|django|runtests/.test(args) ? 'django' : null;
  return { commands: [`${await interpreter(site, module)} ${args}`] };
}

async function testArguments(site: Site): Promise<string | null> {
  const inner = site.inner();
  const testFiles = site.files.filter(
    (file) =>
      /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/.test(file) &&
      !inner.some((folder) => file.startsWith(`${folder}/`)),
  );
  const manifests = site.files.filter((file) =>
    /^(pyproject\.toml|setup\.(cfg|py)|(tox|hatch)\.(ini|toml)|noxfile\.py|environment\.ya?ml|Pipfile|[\w-]*requirements[\w/-]*\.(txt|in))$/.test(
      file,
    ),
  );
  const configured = site.files.some((file) =>
    /^(\.?pytest\.(ini|toml)|(tests?\/)?conftest\.py)$/.test(file),
  );
  const declared = (await Promise.all(manifests.map((file) => site.read(file)))).join('\n');
  const isDjango = site.files.includes('manage.py');
  // Without its plugin, pytest cannot set Django up.
  if (configured || (isDjango ? /\bpytest[-_]django\b|^\[tool[.:]pytest/m : /\bpytest\b/).test(declared))
    return '-m pytest';
  // A stray Python file does not make another kind of project a Python one.
  if (site.hasOtherManifest && manifests.length === 0 && !isDjango) return null;

  const samples = await Promise.all(testFiles.slice(0, 20).map((file) => site.read(file)));
  if ((await Promise.all(samples.map(needsPytest))).includes(true)) return '-m pytest';
  const sample = testFiles.find((_, index) => /\bunittest\b|TestCase\b/.test(samples[index] ?? ''));
  if (sample === undefined) return null;
  if (isDjango) return 'manage.py test';
  // A Django library has no site, and its tests cannot be imported without settings.
  if (/\bdjango\b/i.test(declared)) {
    const script = ['runtests.py', 'tests/runtests.py'].find((file) => site.files.includes(file));
    if (script) return script;
    if (site.files.includes('tests/settings.py')) return '-m django test --settings tests.settings';
  }
  const top = sample.includes('/') ? sample.slice(0, sample.indexOf('/')) : null;
  const importable = top === null || site.files.includes(`${top}/__init__.py`);
  return `-m unittest${importable ? '' : ` discover -s ${pathWord(top)}`}`;
}
