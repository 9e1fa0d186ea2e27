import picomatch from 'picomatch';
import { filesIn, joinPath } from '../../core/paths';
import { toolchains } from '../../toolchains/all';
import type { Invocation, Reach } from '../../toolchains/commands';
import { anyOf } from '../../toolchains/file-kinds';
import { allPatterns } from '../../toolchains/files';
import { programName } from '../../toolchains/program-name';
import type { TreeProject } from '../../toolchains/project';
import type { Runner } from '../../toolchains/runner';
import { isSource, outlineOf, toolchainOf } from '../../toolchains/source';
import { isHousekeeping } from '../commands/programs';
import { reachOf } from '../commands/reach';
import { classifyByName } from './classify';
import { dividerFor } from './compose';

/** What the commands and the runners' configuration say of one tree. */
export interface RunnerSettings {
  reach: Reach;
  /** Null stands for a program that is neither a known runner nor a plain check. */
  runners: (Runner | null)[];
  /** Files that a runner is told to load. */
  loaded: Set<string>;
  /** Programs that the commands run, which may also be the project's own. */
  programs: Set<string>;
  /** Whether the commands or the configuration select the file as a test. */
  selects: (path: string) => boolean;
  /** The commands' words and the configuration's text, to look for options in. */
  text: string;
}

const known = toolchains.flatMap(({ setUp }) => setUp ?? []);
const loadingFlags = anyOf(/^(-c|--config(-file)?)$/, ...known.map((each) => each.loadingFlags));
const valueFlags = anyOf(/^--(ignore|exclude)$/, ...known.map((each) => each.valueFlags));
const loadingKeys = known.flatMap((each) => each.loadingKeys ?? []);
const selectingKeys = known.flatMap((each) => each.selectingKeys ?? []);
const interpreters = anyOf(...toolchains.map(({ commands }) => commands?.interpreters));
const plugins = allPatterns('plugins');

/** The words in the values of these keys, in source, JSON, YAML, TOML or INI alike. */
function valuesOf(keys: string[], text: string): string[] {
  const entry = new RegExp(
    String.raw`(?<![\w-])(?:${keys.join('|')})["']?\s*[:=][ \t]*(\[[^\]]*]|\{[^}]*}|.*(?:\n[ \t]*- .*)*)`,
    'g',
  );
  return [...text.matchAll(entry)]
    .flatMap(
      ([, value = '']) => value.replaceAll('<rootDir>', '.').match(/[\w@./*?-]+(?:\{[\w,]+}[\w.]*)?/g) ?? [],
    )
    .filter((word) => /[\w]/.test(word));
}

export async function readRunnerSettings(
  commands: string[],
  folder: string,
  project: TreeProject,
  /** Folders whose configuration matters besides the commands' own: those above changed files. */
  nearby: Set<string>,
): Promise<RunnerSettings> {
  const reach = await reachOf(commands, folder, project);
  const work = reach.invocations.filter((invocation) => !invocation.plain && !isHousekeeping(invocation));
  const loaded = new Set(reach.shellScripts);
  const programs = new Set<string>();
  const patterns: string[] = [];
  const texts = work.map(({ written }) => written.join(' '));

  function resolve(from: string, name: string): string[] {
    const candidates = [name, ...known.flatMap((each) => each.candidates?.(name) ?? [])];
    return candidates
      .map((file) => joinPath(from, file))
      .filter((file) => project.has(file))
      .slice(0, 1);
  }

  for (const invocation of work) {
    const { options, operands } = readArguments(invocation);
    for (const file of options.flatMap((name) => resolve(invocation.folder, name))) loaded.add(file);
    const { runner, words } = invocation;
    const interpreted = interpreters.test(programName(words[0] ?? ''));
    if (runner === null) {
      const program = (interpreted ? operands[0] : invocation.words[0]) ?? '';
      for (const file of resolve(invocation.folder, program)) programs.add(file);
    } else {
      patterns.push(
        ...operands.flatMap((operand) => selection(runner, joinPath(invocation.folder, operand), invocation)),
      );
    }
  }

  const folders = new Set([...nearby, ...work.map((invocation) => invocation.folder)]);
  const settingsFiles = new Set(
    [...loaded].filter((file) => /config|rc\b|\.(ini|toml|cfg|json|ya?ml)$/.test(file)),
  );
  for (const file of [...folders].flatMap((each) => filesIn(project.files, each)).sort()) {
    if (/^(configuration|mixed)$/.test(classifyByName(file).kind) || plugins.test(file))
      settingsFiles.add(file);
  }
  for (const file of settingsFiles) {
    const text = await runnerPart(file, (await project.read(file)) ?? '', reach);
    const from = joinPath(file, '..');
    texts.push(text);
    const imports = (await outlineOf(file, text))?.imports.filter((name) => /^\.\.?\//.test(name)) ?? [];
    const names = [
      // In source, another language's keys are ordinary words.
      ...valuesOf(toolchainOf(file)?.setUp?.loadingKeys ?? loadingKeys, text),
      ...imports,
      ...[...text.matchAll(/(?:-p|--require|--import)[ ="',]+([\w./-]+)/g)].map(([, name = '']) => name),
    ];
    for (const found of names.flatMap((name) => resolve(from, name))) {
      if (classifyByName(found).kind !== 'mixed') loaded.add(found);
    }
    for (const glob of valuesOf(selectingKeys, text).filter(
      (word) => isSource(word) || word.includes('*.'),
    )) {
      if (!/^(\*\*\/)?\*\.\w+$/.test(glob))
        patterns.push(joinPath(from, glob.includes('/') ? glob : `**/${glob}`));
    }
  }

  const text = texts.join('\n');
  patterns.push(...known.flatMap((each) => each.selectedBy?.(text) ?? []));
  const selects = patterns.length > 0 ? picomatch(patterns, { dot: true }) : (): boolean => false;
  return {
    reach,
    runners: work.map(({ runner }) => runner),
    loaded,
    programs,
    selects: (path) => selects(path),
    text,
  };
}

async function runnerPart(file: string, text: string, reach: Reach): Promise<string> {
  try {
    // The scripts that matter have been followed already.
    const scripts = { ...reach, scripts: new Map() };
    return (await dividerFor(file, [scripts])?.divide(text))?.setup ?? text;
  } catch {
    return '';
  }
}

function readArguments({ written, words }: Invocation): { options: string[]; operands: string[] } {
  const spread = (list: string[]): string[] =>
    list.flatMap((word) => (/^(--[\w-]+|\w+_OPTIONS)=/.test(word) ? word.split(/[= ]/) : [word]));
  const options = spread(written).filter((_, index, all) => loadingFlags.test(all[index - 1] ?? ''));
  const operands = words
    .slice(1)
    .filter(
      (word, index) =>
        !word.startsWith('-') && ![loadingFlags, valueFlags].some((flags) => flags.test(words[index] ?? '')),
    );
  return { options, operands };
}

/** The files that an operand makes a runner treat as tests. */
function selection(runner: Runner, operand: string, { words }: Invocation): string[] {
  if (operand === '' || /^(src|lib|app)(\/\*\*)?(\/\*\.\w+)?$/.test(operand)) return [];
  return runner.selects?.(operand, words) ?? [];
}
