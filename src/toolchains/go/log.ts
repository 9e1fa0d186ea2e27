import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { namesIn } from '../../system/disk';
import { longestMessage, toTestCase, type LogReader, type RawCase } from '../report';
import { withTree } from '../syntax';
import { grammar, testFunctions } from './syntax';

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().default(''),
  Test: z.string().optional(),
  Output: z.string().default(''),
});
type GoEvent = z.infer<typeof eventSchema>;
type Definitions = Map<string, { file: string; line: number }>;

const statuses: Record<string, RawCase['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const append = (text: string, more: string): string => (text.length < longestMessage ? text + more : text);

/** Reads `go test -json`. `folders` maps import paths to folders. */
export function goReader(root: string, folders: Record<string, string>): LogReader {
  const cases: (RawCase & { scope: string })[] = [];
  /** The output so far of each package, and of its tests that have not ended. */
  const packages = new Map<string, { output: string; running: Map<string, string>; failed: boolean }>();
  let buildOutput = '';

  function take({ Action, Package: scope, Test: name, Output }: GoEvent): void {
    if (scope === '') {
      buildOutput = append(buildOutput, Output);
      return;
    }
    const state = packages.get(scope) ?? { output: '', running: new Map<string, string>(), failed: false };
    packages.set(scope, state);
    const status = statuses[Action];
    if (name === undefined) {
      state.output = append(state.output, Output);
      if (status === undefined) return;
      for (const [unfinished, output] of state.running) {
        if (unfinished.startsWith('Benchmark')) continue;
        state.failed = true;
        cases.push({
          scope,
          name: unfinished,
          status: 'failed',
          message: `The test did not finish.\n${output}`,
        });
      }
      if (status === 'failed' && !state.failed) {
        const unbuilt = /\[(build|setup) failed]/.test(state.output);
        cases.push({ scope, status, failure: 'load', message: unbuilt ? buildOutput : state.output });
      }
      packages.delete(scope);
    } else if (status !== undefined) {
      const message = state.running.get(name) ?? '';
      cases.push({
        scope,
        name,
        status,
        failure: /^panic: /m.test(message) ? 'error' : 'assertion',
        message,
      });
      state.failed ||= status === 'failed';
      state.running.delete(name);
    } else if (Action === 'run' || state.running.has(name)) {
      state.running.set(
        name,
        append(state.running.get(name) ?? '', /^(===|\s*---) /.test(Output) ? '' : Output),
      );
    }
  }

  return {
    add(line) {
      // Before Go 1.24, a package that does not build is reported in plain text.
      const unbuilt = /^FAIL\s+(\S+) \[(build|setup) failed]/.exec(line)?.[1];
      take(
        parseEvent(line) ?? {
          Action: unbuilt ? 'fail' : 'output',
          Package: unbuilt ?? '',
          Output: `${line}\n`,
        },
      );
    },
    async finish() {
      const scopes = new Set(cases.map(({ scope }) => scope));
      const definitions = new Map<string, Definitions>();
      for (const scope of scopes) definitions.set(scope, await findDefinitions(folders[scope]));
      const tests = cases.map((raw) => {
        const place = definitions.get(raw.scope)?.get(raw.name?.split('/')[0] ?? '');
        return toTestCase({ ...raw, ...place }, root, raw.scope);
      });
      return { tests, flaw: packages.size > 0 ? 'a package gave no result' : null };
    },
  };
}

function parseEvent(line: string): GoEvent | null {
  try {
    return eventSchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}

/** If the tests removed their own folder, their results stand without a place. */
async function findDefinitions(folder: string | undefined): Promise<Definitions> {
  const definitions: Definitions = new Map();
  if (folder === undefined) return definitions;
  for (const name of (await namesIn(folder)).filter((entry) => entry.endsWith('_test.go'))) {
    const file = path.join(folder, name);
    await withTree(grammar, await readFile(file, 'utf8').catch(() => ''), (root) => {
      for (const { name: test, node } of testFunctions(root))
        definitions.set(test, { file, line: node.startPosition.row + 1 });
    });
  }
  return definitions;
}
