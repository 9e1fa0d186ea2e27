import { existsSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { joinPath } from '../core/paths';
import type { TreeId } from '../core/snapshot';
import type { Trees } from '../engine/ports/workspace';
import { asRecord } from '../toolchains/data';
import { parseManifest } from '../toolchains/javascript/package-scripts';
import { makefileNames, parseMakefile } from './commands/makefile';
import { projectInTree, type Site } from './commands/projects';
import { workspaceOf } from './commands/workspaces';
import { buildCommands } from './detect-build';

interface DetectedCommands {
  commands: string[];
  build_commands: string[];
  setup_commands: string[];
}

type Detected = Partial<DetectedCommands>;

const lockFiles = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

/** The commands that the project's manifests imply. They name nothing by absolute path, so they work in a copy. */
export async function detectCommands(request: {
  trees: Trees;
  tree: TreeId;
  folder: string;
  root: string;
}): Promise<DetectedCommands> {
  const { trees, root, folder } = request;
  const project = await projectInTree(trees, request.tree);
  const segments = folder.split('/').filter(Boolean);
  const prefix = folder === '' ? '' : `${folder}/`;
  const site: Site = {
    trees,
    project,
    root,
    folder,
    upwards: [...segments.map((_, index) => segments.slice(0, segments.length - index).join('/')), ''],
    files: [...project.files].flatMap((file) => (file.startsWith(prefix) ? [file.slice(prefix.length)] : [])),
    read: async (name) => (await project.read(prefix + name)) ?? '',
  };
  const found = [await detectJavaScript(site), await detectPython(site), await detectCompiled(site)];
  if (found.every(({ commands = [] }) => commands.length === 0)) found.push(await detectMake(site));
  return {
    commands: found.flatMap(({ commands = [] }) => commands),
    build_commands: found.flatMap(({ build_commands = [] }) => build_commands),
    setup_commands: found.flatMap(({ setup_commands = [] }) => setup_commands),
  };
}

const isTestScript = (script: unknown): boolean =>
  typeof script === 'string' && script.trim() !== '' && !/no test specified/i.test(script);

async function detectJavaScript(site: Site): Promise<Detected> {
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

async function detectPython(site: Site): Promise<Detected> {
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
  const foreign = ['package.json', 'go.mod', 'Cargo.toml', 'pom.xml'].some((name) =>
    site.files.includes(name),
  );
  if (foreign && manifests.length === 0) return {};

  const samples = await Promise.all(testFiles.slice(0, 20).map((file) => site.read(file)));
  if (samples.some((text) => /^((import|from) pytest\b|(async )?def test|class Test\w*:)/m.test(text))) {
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

async function detectCompiled({ files, upwards, project, read }: Site): Promise<Detected> {
  const commands = [];
  const inModule = upwards.some((folder) => project.has(joinPath(folder, 'go.mod')));
  if (inModule && files.some((file) => file.endsWith('.go'))) commands.push('go test ./...');
  if (files.includes('Cargo.toml')) {
    // Where the root is a package too, Cargo tests only that one unless told otherwise.
    commands.push(/^\[workspace]/m.test(await read('Cargo.toml')) ? 'cargo test --workspace' : 'cargo test');
  }
  if (files.includes('pom.xml')) {
    const wrapper = process.platform === 'win32' ? 'mvnw' : './mvnw';
    commands.push(`${files.includes('mvnw') ? wrapper : 'mvn'} -B test`);
  }
  return { commands };
}

async function detectMake(site: Site): Promise<Detected> {
  const name = makefileNames.find((candidate) => site.files.includes(candidate));
  const rules = parseMakefile(name ? await site.read(name) : '').filter(({ kind }) => kind === 'rule');
  const target = ['test', 'check'].find((candidate) => rules.some(({ names }) => names.includes(candidate)));
  return { commands: target ? [`make ${target}`] : [] };
}
