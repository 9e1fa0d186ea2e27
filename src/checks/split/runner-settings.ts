import { posix } from 'node:path';
import picomatch from 'picomatch';
import { filesIn, joinPath } from '../../core/paths';
import { programName } from '../../toolchains/program-name';
import type { TreeProject } from '../../toolchains/project';
import { isHousekeeping, isPlain, runnerOf, type Runner } from '../commands/programs';
import { reachOf, type Invocation, type Reach } from '../commands/reach';
import { classifyByName, isScript, isSource } from './classify';
import { dividerFor } from './mixed-files';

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

const loadingFlags =
  /^(-r|-c|-p|--(require|import|(experimental-)?loader|config(-file)?|file|env-file|rcfile|opts|(test-)?reporter|test-global-setup|setupFiles(AfterEnv)?|globalSetup|settings))$/;
const valueFlags =
  /^(-[kmgtnR]|--(grep|ignore|exclude|deselect|cov|rootdir|watch-files|test-(name|skip)-pattern|test-coverage-\w+|test-reporter-destination))$/;
const loadingKeys =
  'setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|testEnvironment|environment|runner|testRunner|testSequencer|' +
  'testResultsProcessor|resolver|snapshotResolver|snapshotSerializers|preset|reporters?|transform|filter|projects|extends|' +
  'require|import|file|loader|node-option|pytest_plugins|DJANGO_SETTINGS_MODULE';
const selectingKeys = 'testMatch|spec|python_files';
const endings = ['', '.js', '.cjs', '.mjs', '.ts', '.mts', '.json', '/index.js', '/index.ts'];

/** The words in the values of these keys, in JSON, JavaScript, YAML, TOML or INI alike. */
function valuesOf(keys: string, text: string): string[] {
  const entry = new RegExp(
    String.raw`(?<![\w-])(?:${keys})["']?\s*[:=][ \t]*(\[[^\]]*]|\{[^}]*}|.*(?:\n[ \t]*- .*)*)`,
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
  const work = reach.invocations.filter((invocation) => !isPlain(invocation) && !isHousekeeping(invocation));
  const loaded = new Set(reach.shellScripts);
  const programs = new Set<string>();
  const patterns: string[] = [];
  const texts = work.map(({ written }) => written.join(' '));

  function resolve(from: string, name: string): string[] {
    const python = ['', 'src/'].map((parent) => `${parent}${name.replaceAll('.', '/')}.py`);
    const candidates = [...endings.map((ending) => name + ending), name.replace(/js$/, 'ts'), ...python];
    return candidates
      .map((file) => joinPath(from, file))
      .filter((file) => project.has(file))
      .slice(0, 1);
  }

  for (const invocation of work) {
    const { options, operands } = readArguments(invocation);
    for (const file of options.flatMap((name) => resolve(invocation.folder, name))) loaded.add(file);
    const runner = runnerOf(invocation);
    const interpreted = /^(node|tsx|ts-node|bun|deno|python|ruby|perl|php)$/.test(
      programName(invocation.words[0] ?? ''),
    );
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
    if (/^(configuration|mixed)$/.test(classifyByName(file).kind) || file.endsWith('conftest.py'))
      settingsFiles.add(file);
  }
  for (const file of settingsFiles) {
    const text = await runnerPart(file, (await project.read(file)) ?? '', reach);
    const from = joinPath(file, '..');
    texts.push(text);
    const imports = isScript(file) ? text.matchAll(/(?:from|require\(|import)\s*['"](\.[^'"]+)/g) : [];
    const names = [
      ...valuesOf(file.endsWith('.py') ? 'pytest_plugins' : loadingKeys, text),
      ...[...imports, ...text.matchAll(/(?:-p|--require|--import)[ ="',]+([\w./-]+)/g)].map(
        ([, name = '']) => name,
      ),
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
  for (const [, glob = ''] of text.matchAll(/--doctest-glob[= ]\\?["']?([^\s"'\\]+)/g))
    patterns.push(`**/${glob}`);
  const selects = patterns.length > 0 ? picomatch(patterns, { dot: true }) : (): boolean => false;
  return { reach, runners: work.map(runnerOf), loaded, programs, selects: (path) => selects(path), text };
}

async function runnerPart(file: string, text: string, reach: Reach): Promise<string> {
  try {
    // Of package.json, the scripts that matter have been followed already.
    const scripts = file.endsWith('package.json') ? { ...reach, scripts: new Map() } : reach;
    return (await dividerFor(file, [scripts])?.divide(text))?.setup ?? text;
  } catch {
    return '';
  }
}

function readArguments({ written, words }: Invocation): { options: string[]; operands: string[] } {
  const spread = (list: string[]): string[] =>
    list.flatMap((word) => (/^(--[\w-]+|NODE_OPTIONS)=/.test(word) ? word.split(/[= ]/) : [word]));
  const options = spread(written).filter((_, index, all) => loadingFlags.test(all[index - 1] ?? ''));
  const operands = words
    .slice(1)
    .filter(
      (word, index) =>
        !word.startsWith('-') && ![loadingFlags, valueFlags].some((flags) => flags.test(words[index] ?? '')),
    );
  return { options, operands };
}

/** The files that an operand makes a runner treat as tests. Other runners take operands as mere filters. */
function selection(runner: Runner, operand: string, { words }: Invocation): string[] {
  if (operand === '' || /^(src|lib|app)(\/\*\*)?(\/\*\.\w+)?$/.test(operand)) return [];
  if (runner === 'pytest')
    return operand.endsWith('.py') && !words.includes('--doctest-modules') ? [operand] : [];
  if (!['node:test', 'mocha', 'tap'].includes(runner)) return [];
  if (posix.extname(operand) !== '' || operand.includes('*')) return [operand];
  return runner === 'mocha' ? [`${operand}/**/*.{js,cjs,mjs,ts}`] : [];
}
