import { joinPath } from '../../core/paths';
import type { MakerSite } from '../toolchain';
import { buildRequirements } from './dependencies';

/** Commands that compile a project's extension modules beside their source. */
export async function extensionBuilds(
  python: string,
  { project, folder, outputs }: MakerSite,
): Promise<string[]> {
  if (!project.has(joinPath(folder, 'setup.py')) || !outputs.some((file) => /\.(so|pyd)$/.test(file)))
    return [];
  const build = 'setup.py build_ext --inplace';
  // Installers build in isolation, so the environment often lacks setuptools. uv still has it in its cache.
  const tools = buildRequirements((await project.read(joinPath(folder, 'pyproject.toml'))) ?? '');
  const lent = `uv run --offline ${[...new Set(['setuptools', ...tools])].map((name) => `--with ${name}`).join(' ')}`;
  const borrowing = python.startsWith('uv run ')
    ? [python.replace('uv run', lent)]
    : python.includes(' ')
      ? []
      : [`${lent} --no-project --python ${python} python`];
  return [python, ...borrowing].map((each) => `${each} ${build}`);
}
