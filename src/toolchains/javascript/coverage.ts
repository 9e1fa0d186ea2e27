import { readFile } from 'node:fs/promises';
import type { Profiler } from 'node:inspector';
import path from 'node:path';
import type { Sighting, WatchedFile } from '../../ports/lines';
import { namesIn, textOf } from '../../system/disk';
import type { Coverage } from '../coverage';
import type { Job } from '../runner';
import { enclosing } from '../shapes';
import { field, nodesOf } from '../syntax';
import type { Take } from './reporters/lines';
import recorder from './reporters/lines.ts?text';
import { fileOf, isOwn, matters, type Settings } from './reporters/script-files';
import { placesIn, ranAt, type Places, type Script } from './script-lines';
import { isScript } from './syntax';

const kinds = [
  ...'expression if for for_in while do switch try return throw break continue'
    .split(' ')
    .map((kind) => `${kind}_statement`),
  'lexical_declaration',
  'variable_declaration',
];

/** By the ending of the file that a process leaves. */
const doubts = {
  '.open': 'A process that the tests started was killed before it could say what it ran',
  '.escaped': 'The tests start another runtime, or Node with an environment of their own',
  '.browser': 'The tests run code outside Node',
};

const readJson = async <Value>(file: string): Promise<Value> =>
  JSON.parse(await readFile(file, 'utf8')) as Value;

const settingsFor = (files: WatchedFile[], root: string): Settings => ({
  root,
  files: files.map((file) => path.join(root, file.path)),
});

/** With the counts that Node wrote for the project's own tool. Null if that has removed them. */
async function completed(take: Take, settings: Settings): Promise<Take | null> {
  const { theirs } = take;
  if (!theirs) return take;
  const pattern = new RegExp(`^coverage-${theirs.pid}-\\d+-${theirs.threadId}\\.json$`);
  const names = (await namesIn(theirs.folder)).filter((each) => pattern.test(each));
  const own: Profiler.ScriptCoverage[] = [];
  for (const name of names) {
    const { result } = await readJson<{ result: Profiler.ScriptCoverage[] }>(path.join(theirs.folder, name));
    own.push(...result.filter(({ url }) => isOwn(settings, fileOf(url))));
  }
  const counts = own.filter(({ url }) => matters(settings, fileOf(url)));
  return names.length === 0
    ? null
    : { ...take, counts, loaded: [...take.loaded, ...own.map(({ url }) => fileOf(url))] };
}

/** A script that passed through no compiler is the file on disk, as its length shows. Any other has no known text. */
async function scriptOf({ url, functions }: Profiler.ScriptCoverage, { sources }: Take): Promise<Script> {
  const file = fileOf(url);
  const text = sources[file] ?? (await textOf(file)) ?? '';
  const [whole] = functions[0]?.functionName === '' ? functions[0].ranges : [];
  const differs = !(file in sources) && whole?.startOffset === 0 && whole.endOffset !== text.length;
  return { file, functions, source: differs ? '' : text };
}

async function read(
  files: WatchedFile[],
  folder: string,
  { root }: Job,
  reported: string[],
): Promise<Sighting[] | null> {
  const names = await namesIn(folder);
  let doubt = Object.entries(doubts).find(([ending]) => names.some((name) => name.endsWith(ending)))?.[1];
  const seen = new Map(
    files.map((file) => [file.path, { ran: [] as Sighting['ran'], coded: new Set<number>(), loaded: false }]),
  );
  const known = new Map<string, Map<string, Places> | null>();
  const loadedAnywhere = new Set<string>();
  const untraced = new Set<string>();

  for (const name of names.filter((each) => each.endsWith('.take'))) {
    const given = await readJson<Take>(path.join(folder, name));
    const whole = await completed(given, settingsFor(files, root));
    if (!whole) doubt ??= "The project's own coverage tool keeps the counts to itself";
    const take = whole ?? given;
    for (const file of take.loaded) loadedAnywhere.add(file);
    const tests = reported.filter((test) => take.loaded.includes(path.join(root, test)));
    for (const counts of take.counts) {
      const script = await scriptOf(counts, take);
      const key = script.file + script.source;
      if (!known.has(key)) known.set(key, await placesIn(script, files, root));
      const origins = known.get(key);
      if (!origins) untraced.add(script.file);
      for (const [file, places] of origins ?? []) {
        const own = seen.get(file);
        if (!own) continue;
        own.loaded = true;
        for (const [line, offsets] of places) {
          own.coded.add(line);
          if (offsets.some((offset) => ranAt(script, offset)))
            own.ran.push(...(tests.length > 0 ? tests : [null]).map((test) => ({ line, test })));
        }
      }
    }
  }
  // Otherwise the tests ran somewhere else, and only a launcher ran in Node.
  const scripts = reported.filter(isScript).map((test) => path.join(root, test));
  const ranInNode =
    scripts.length > 0 ? scripts.some((test) => loadedAnywhere.has(test)) : loadedAnywhere.size > 0;
  if (!ranInNode) return null;

  return files.map(({ path: file, statements }): Sighting => {
    const { ran = [], coded, loaded = false } = seen.get(file) ?? {};
    const absolute = path.join(root, file);
    const isUntraced =
      untraced.has(absolute) || (!loaded && (untraced.size > 0 || loadedAnywhere.has(absolute)));
    // A bundler leaves out functions that nothing uses, and those did not run.
    const isOwnScript = loaded && loadedAnywhere.has(absolute);
    const absent = isOwnScript ? statements.map(({ line }) => line).filter((line) => !coded?.has(line)) : [];
    return {
      path: file,
      ran,
      absent,
      doubt: doubt ?? (isUntraced ? 'The tests run compiled code that has no source map' : undefined),
    };
  });
}

export const coverage: Coverage = {
  mutation: {
    false: 'false',
    never: (condition) => `(${condition}) && false`,
    nothing: ';',
    noValue: 'undefined',
  },
  statements: (root) =>
    [
      ...nodesOf(root, ...kinds),
      ...nodesOf(root, 'arrow_function')
        .flatMap((arrow) => field(arrow, 'body') ?? [])
        .filter(({ type }) => type !== 'statement_block'),
    ].filter(
      (node) =>
        enclosing(node, ['ambient_declaration']) === null && node.firstChild?.type !== 'internal_module',
    ),
  attach(files, folder, { root }) {
    // Node's own coverage would count these against the project's floor anywhere else.
    const program = path.join(folder, 'node_modules/lines.cjs');
    return {
      files: {
        [program]: recorder,
        [path.join(folder, 'settings.json')]: JSON.stringify(settingsFor(files, root)),
        'node_modules/lines.cjs': `require(${JSON.stringify(program)});\n`,
      },
    };
  },
  read,
};
