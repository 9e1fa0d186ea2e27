import { messageOf } from '../../core/errors';
import type { Split } from '../../core/gate/check-run';
import { joinPath } from '../../core/paths';
import type { TreeId } from '../../core/snapshot';
import type { ChangeRequest } from '../../ports/checks';
import { toolchains } from '../../toolchains/all';
import type { Divider } from '../../toolchains/divider';
import type { Composition } from '../../toolchains/project';
import { toolchainOf } from '../../toolchains/source';
import { followSource } from '../changed-tests/follow';
import { projectInTree } from '../commands/projects';
import { classify, isTest, type Kind } from './classify';
import { takePart, takeWhole, dividerFor } from './compose';
import { findKinds, type Side } from './file-kinds';
import { areIsolated } from './isolation';
import { readRunnerSettings } from './runner-settings';

/** Files in which the runners found tests: those that hold nothing else, and those that hold code too. */
export type FoundTests = Map<string, 'whole' | 'inline'>;

/** Divides a change into code and test set-up, and composes each side's code with the other's set-up. */
export async function splitChange(request: ChangeRequest, found: FoundTests = new Map()): Promise<Split> {
  const [base, snapshot] = await readSides(request);
  const kinds = await findKinds(request, base, snapshot);
  for (const [path, where] of found) if (where === 'whole') kinds.set(path, 'test');
  const baseTests: Composition = { code: snapshot.project, setup: base.project, overrides: new Map() };
  const newTests: Composition = { code: base.project, setup: snapshot.project, overrides: new Map() };
  const setUp = new Map<string, Kind>();
  const partial: string[] = [];
  const searched: string[] = [];

  for (const { path } of request.changes) {
    const kind = kinds.get(path) ?? 'code';
    if (kind !== 'code' && kind !== 'mixed') {
      setUp.set(path, kind);
      for (const composition of [baseTests, newTests]) takeWhole(composition, path);
      continue;
    }
    const inline = kind === 'code';
    const divider = inline
      ? inlineDivider(path, [base, snapshot], found)
      : dividerFor(path, [base.settings.reach, snapshot.settings.reach]);
    if (divider === null) continue;
    if (inline) searched.push(path);
    try {
      const texts = await readBoth(path, base, snapshot);
      const [before, after] = await Promise.all(texts.map(async (text) => divider.divide(text)));
      if (before?.setup !== after?.setup) {
        setUp.set(path, inline ? 'test' : 'configuration');
        for (const composition of [baseTests, newTests]) await takePart(composition, path, divider, inline);
      }
    } catch (error) {
      setUp.set(path, inline ? 'test' : 'configuration');
      const cause = messageOf(error).split('\n')[0] ?? '';
      partial.push(
        `The tests or test settings in ${path} cannot be told from its code (${cause}). Move them to a file of their own.`,
      );
    }
  }
  // Swapped along with a test, a script that is really the program would meet only its own old expectations.
  for (const path of setUp.size > 1 ? base.settings.reach.libraries : []) {
    if (!setUp.has(path) || classify(path, request.rules) !== 'code') continue;
    partial.push(
      `The test command reads in ${path}, which may be code or a part of the tests. Keep code under src or lib, and list a part of the tests in test_paths.`,
    );
  }
  const sides = {
    trees: request.trees,
    base: base.project,
    snapshot: snapshot.project,
    edited: request.changes.filter(({ status }) => status === 'modified').map(({ path }) => path),
    isCode: (path: string) => classify(path, request.rules) === 'code',
  };
  for (const toolchain of toolchains) {
    for (const { manifest, message } of (await toolchain.setUp?.diversions?.(sides)) ?? []) {
      setUp.set(manifest, 'configuration');
      partial.push(message);
    }
  }

  const ofKind = (kind: Kind): string[] => [...setUp.keys()].filter((path) => setUp.get(path) === kind);
  const testFiles = ofKind('test');
  const onlyTests = testFiles.length === setUp.size && testFiles.every((path) => kinds.get(path) === 'test');
  return followSource(request, {
    base_tests_tree: await composeTree(baseTests, request),
    new_tests_tree: await composeTree(newTests, request),
    setup_paths: [...setUp.keys()],
    test_files: testFiles,
    rules_changed: ofKind('configuration').length > 0,
    isolated: onlyTests && (await areIsolated(testFiles, [base, snapshot], request)),
    base_has_tests:
      request.changes.some(({ path, status }) => status !== 'added' && kinds.get(path) === 'test') ||
      (await hasTests(base, request)),
    searched_for_tests: searched,
    partial,
  });
}

async function readSides({
  trees,
  base,
  snapshot,
  changes,
  rules,
  folder,
}: ChangeRequest): Promise<[Side, Side]> {
  const nearby = new Set(['', folder]);
  for (const file of [`${folder}/.`, ...changes.map(({ path }) => path)]) {
    for (let end = file.indexOf('/'); end > 0; end = file.indexOf('/', end + 1))
      nearby.add(file.slice(0, end));
  }
  async function readSide(tree: TreeId): Promise<Side> {
    // Of a large workspace's packages, only those that the change touches are read.
    const project = await projectInTree(trees, tree, (manifest) => nearby.has(joinPath(manifest, '..')));
    return { project, settings: await readRunnerSettings(rules.commands, folder, project, nearby) };
  }
  return Promise.all([readSide(base), readSide(snapshot)]);
}

function readBoth(path: string, ...sides: Side[]): Promise<string[]> {
  return Promise.all(sides.map(async ({ project }) => (await project.read(path)) ?? ''));
}

function inlineDivider(path: string, sides: Side[], found: FoundTests): Divider | null {
  const tests = toolchainOf(path)?.inlineTests;
  const collected = found.has(path) || sides.some(({ settings }) => tests?.areCollected(settings.text));
  return (collected ? tests?.dividerFor(path) : null) ?? null;
}

async function composeTree(composition: Composition, { trees, changes }: ChangeRequest): Promise<TreeId> {
  for (const { setUp } of toolchains) await setUp?.complete?.(composition);
  const { code, setup, overrides } = composition;
  if (overrides.size === 0) return code.tree;
  const allTaken = changes.every(({ path }) => 'from' in (overrides.get(path) ?? {}));
  return allTaken ? setup.tree : trees.compose(code.tree, [...overrides.values()]);
}

async function hasTests(side: Side, { trees, rules }: ChangeRequest): Promise<boolean> {
  const { project, settings } = side;
  if (project.files.some((path) => isTest(path, rules)) || project.files.some(settings.selects)) return true;
  // A script of the project's own, or a runner that Panda does not know, may hold tests anywhere.
  if (settings.loaded.size + settings.programs.size > 0 && settings.runners.includes(null)) return true;
  const marks = toolchains.flatMap((toolchain) =>
    toolchain.inlineTests?.areCollected(settings.text) &&
    project.files.some((path) => toolchainOf(path) === toolchain)
      ? toolchain.inlineTests.marks
      : [],
  );
  marks.push(...settings.runners.flatMap((runner) => runner?.marks ?? []));
  return (
    marks.length > 0 &&
    (await trees.search(project.tree, { text: marks.join('|'), regex: true, limit: 1 })).length > 0
  );
}
