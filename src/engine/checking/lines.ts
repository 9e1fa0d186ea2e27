import { digest } from '../../core/digest';
import type { CheckRequest, CheckRun } from '../../core/gate/check-run';
import type { FileLines } from '../../core/gate/line-record';
import type { TreeId } from '../../core/snapshot';
import type { ChangedLines, Sighting, Watch, WatchedFile } from '../../ports/lines';
import type { StepContext } from '../../ports/step-context';

const mostTestsKept = 12;

export async function changedLinesOf(
  snapshot: TreeId,
  { state, workspace, checks }: StepContext,
): Promise<ChangedLines | null> {
  const measure = state.measures[snapshot];
  if (!measure) return null;
  const { folder, base, contract } = state;
  const request = {
    trees: workspace,
    folder,
    base: base.tree,
    snapshot,
    changes: measure.changes,
    rules: contract.checks,
  };
  return checks.changedLines(request, measure.split, contract.pin);
}

export const unknownLines = (path: string, why: string): FileLines => ({ path, ran: [], unrun: [], why });

/** Makes the run with these files watched. Only a run that went to its end can show that a line is never reached. */
export async function watching(
  files: WatchedFile[],
  execute: (watch: Watch) => Promise<CheckRun>,
): Promise<{ run: CheckRun; lines: FileLines[] }> {
  const sightings: Sighting[] = [];
  const run = await execute({ files, saw: (more) => sightings.push(...more) });
  const suites = run.results.filter(({ role }) => role !== 'plain');
  const isWhole = suites.every(({ exit_code, fault }) => exit_code === 0 && !fault);
  const lines = files.map((file) => {
    const own = sightings.filter(({ path }) => path === file.path);
    const unseen = own.length === 0 ? 'Panda could not watch the test command run this language' : undefined;
    return linesIn(
      file,
      own,
      isWhole ? (unseen ?? own.find(({ doubt }) => doubt)?.doubt) : 'The tests do not pass',
    );
  });
  return { run, lines };
}

function linesIn(
  { path, statements }: WatchedFile,
  sightings: Sighting[],
  doubt: string | undefined,
): FileLines {
  const reach = new Map<number, Set<string | null>>();
  for (const { line, test } of sightings.flatMap(({ ran }) => ran))
    reach.set(line, (reach.get(line) ?? new Set()).add(test));
  const absent = new Set(sightings.flatMap((each) => each.absent ?? []));
  const file: FileLines = { path, ran: [], unrun: [] };
  let open: FileLines['unrun'][number] | null = null;
  for (const { line, changed, adjoins } of statements) {
    const [first = line, last = line] = [changed[0], changed.at(-1)];
    const tests = [...(reach.get(line) ?? [])];
    if (tests.length > 0) {
      const named = tests.filter((test) => test !== null);
      file.ran.push({
        line: first,
        ...(named.length === tests.length && tests.length <= mostTestsKept && { tests: named.sort() }),
      });
      open = null;
    } else if (!absent.has(line)) {
      if (!open || !adjoins) file.unrun.push((open = { line_start: first, line_end: last, statements: 0 }));
      Object.assign(open, { line_end: last, statements: open.statements + 1 });
    }
  }
  return doubt !== undefined && file.unrun.length > 0 ? { ...file, unrun: [], why: doubt } : file;
}

/** The run on which a snapshot is judged also shows which of its changed lines ran. */
export async function withLines(
  { tree, place, only, tests_only, rerun }: CheckRequest,
  context: StepContext,
  execute: (watch?: Watch) => Promise<CheckRun>,
): Promise<CheckRun> {
  const { contract, rounds } = context.state;
  const round = rounds.at(-1);
  const isJudged =
    tree === round?.snapshot && place === round.place && only === null && !tests_only && !rerun;
  const changed = isJudged && contract.proof.measure_lines ? await changedLinesOf(tree, context) : null;
  if (!changed) return execute();
  if (await isKnownToDisturb(changed, context))
    return { ...(await execute()), lines: unwatchedLines(changed) };
  const { run, lines } = await watching(changed.watched, execute);
  return { ...run, lines: [...lines, ...otherLines(changed)] };
}

function otherLines({ marked, unmeasured }: ChangedLines): FileLines[] {
  return [
    ...marked.map(({ path }) => ({ ...unknownLines(path, 'The checks have not passed'), deferred: true })),
    ...unmeasured.map(({ path, why }) => unknownLines(path, why)),
  ];
}

export function unwatchedLines(changed: ChangedLines): FileLines[] {
  const why = 'Watching disturbs a test, so the tests ran without it';
  return [...changed.watched.map(({ path }) => unknownLines(path, why)), ...otherLines(changed)];
}

const disturbanceKey = ({ watched }: ChangedLines, { state }: StepContext): string =>
  `disturbed:${digest([state.base.tree, state.folder, state.contract.checks.commands, watched.map(({ path }) => path)])}`;

export async function isKnownToDisturb(changed: ChangedLines, context: StepContext): Promise<boolean> {
  return !context.state.fresh && (await context.cache.get(disturbanceKey(changed, context))) === true;
}

export const rememberDisturbance = (changed: ChangedLines, context: StepContext): Promise<void> =>
  context.cache.put(disturbanceKey(changed, context), true);
