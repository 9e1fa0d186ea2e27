import type { TestCase } from '../../core/gate/check-run';
import type { TreeProject } from '../../toolchains/project';
import type { Outline } from '../../toolchains/syntax';
import { outlineIn } from '../commands/projects';

/** What a test may be called where it is defined: its title, or the name of its function. */
export function namesOf({ id }: TestCase): string[] {
  const title = id.split(' > ').at(-1) ?? '';
  return [
    title,
    title
      .replace(/[[(/].*/s, '')
      .split(/::|\./)
      .at(-1) ?? '',
  ];
}

/** The tests that a file defines and a runner files under another, as with a shared suite or an inherited method. */
export async function reportedElsewhere(
  outline: Outline | null,
  tests: TestCase[],
  project: TreeProject,
): Promise<TestCase[]> {
  const defines = (of: Outline | null): ((test: TestCase) => boolean) => {
    const names = new Set(of?.tests.map(({ name }) => name));
    return (test) => names.size > 0 && namesOf(test).some((name) => names.has(name));
  };
  const namesakes = tests.filter(defines(outline));
  const found: TestCase[] = [];
  for (const file of new Set(namesakes.flatMap((test) => test.file ?? []))) {
    const isOwn = defines(await outlineIn(project, file));
    found.push(...namesakes.filter((test) => test.file === file && !isOwn(test)));
  }
  return found;
}
