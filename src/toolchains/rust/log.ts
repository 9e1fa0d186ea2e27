import { existsSync } from 'node:fs';
import path from 'node:path';
import type { TestCase } from '../../core/gate/check-run';
import { longestMessage, relativeFile, toTestCase, type LogReader, type RawCase } from '../report';

/** One run of a test binary, from "running N tests" to "test result". */
interface Block {
  expected: number;
  verdicts: Map<string, string>;
  messages: Map<string, string>;
  failed: Set<string>;
  /** Past "failures:", lines are the tests' own output and then the names of those that failed. */
  summarising: boolean;
  explaining: string | null;
}

/** Reads the text of `cargo test`. `places` maps "crate source" to that source, and "crate" to its folder. */
export function cargoReader(root: string, places: Record<string, string>): LogReader {
  const tests: TestCase[] = [];
  let target = '';
  let block: Block | null = null;
  let flaw: string | null = null;
  let compilerErrors = '';

  function close(finished: boolean): void {
    if (block === null) return;
    const { verdicts, messages, failed, expected } = block;
    if (!finished || verdicts.size < expected) flaw = `${target} stopped before it had reported every test`;
    for (const [name, verdict] of verdicts) {
      // Output that escapes capture can come between a name and its verdict; the summary settles those.
      const passed = !failed.has(name) && (finished || verdict === 'ok');
      const status = verdict.startsWith('ignored') ? 'skipped' : passed ? 'passed' : 'failed';
      const message = messages.get(name) ?? 'The test did not finish.';
      const failure = /assert|did not panic/.test(message) ? 'assertion' : 'error';
      tests.push(locate({ name, status, failure, message }));
    }
    block = null;
  }

  function locate(raw: RawCase & { name: string }): TestCase {
    const place = places[target];
    const doctest = /^(.+?) - (.*?) ?\(line (\d+)\)$/.exec(raw.name);
    if (doctest) {
      const [, source = '', item = '', line] = doctest;
      const folders = [place ?? root, root, path.dirname(place ?? root), path.join(place ?? root, '../..')];
      const file = folders.map((folder) => path.join(folder, source)).find((entry) => existsSync(entry));
      return toTestCase(
        { ...raw, file, name: item || source, line: Number(line) },
        root,
        `${target} doctest`,
      );
    }
    const scope = (place && relativeFile(root, place)) ?? target;
    return toTestCase({ ...raw, file: place && moduleFile(place, raw.name) }, root, scope);
  }

  return {
    add(line) {
      const binary = /^\s+Running (?:unittests )?(.+) \(.*?([^\\/]+)-[\da-f]{16}(?:\.exe)?\)$/.exec(line);
      const next = binary ? `${binary[2] ?? ''} ${binary[1] ?? ''}` : /^\s+Doc-tests (\S+)$/.exec(line)?.[1];
      const count = /^running (\d+) tests?$/.exec(line)?.[1];
      if (next !== undefined && !block?.summarising) {
        close(false);
        target = next.replaceAll('\\', '/');
      } else if (block === null && count !== undefined) {
        const empty = { verdicts: new Map(), messages: new Map(), failed: new Set<string>() };
        block = { expected: Number(count), ...empty, summarising: false, explaining: null };
      } else if (block === null) {
        const relevant = compilerErrors !== '' || /^error(\[|:)/.test(line);
        if (relevant && compilerErrors.length < longestMessage) compilerErrors += `${line}\n`;
        const crate = /^error: could not compile `(.+?)`/.exec(line)?.[1];
        if (crate === undefined) return;
        const file = /--> (.+?):\d+:\d+/.exec(compilerErrors)?.[1];
        const known = file !== undefined && existsSync(path.resolve(root, file)) ? file : null;
        const raw = { file: known, status: 'failed', failure: 'load', message: compilerErrors } as const;
        if (!tests.some(({ id }) => id === crate)) tests.push(toTestCase(raw, root, crate));
      } else if (line.startsWith('test result: ')) {
        close(true);
      } else {
        readBlockLine(block, line);
      }
    },
    finish() {
      close(false);
      return { tests, flaw };
    },
  };
}

function readBlockLine(block: Block, line: string): void {
  const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
  if (line === 'failures:' || line === 'successes:') {
    block.summarising = true;
    block.explaining = line === 'failures:' ? null : '';
  } else if (!block.summarising) {
    const [, name, verdict = ''] =
      /test (\S+|\S+ - .*?\(line \d+\))(?: - (?:should panic|compile(?: fail)?))? \.\.\. (.*)$/.exec(line) ??
      [];
    if (name === undefined) return;
    block.verdicts.set(name, verdict);
    if (verdict === 'FAILED') block.failed.add(name);
  } else if (heading !== undefined) {
    block.explaining = heading;
  } else if (block.explaining !== null) {
    const message = block.messages.get(block.explaining) ?? '';
    if (message.length < longestMessage) block.messages.set(block.explaining, `${message}${line}\n`);
  } else {
    block.failed.add(line.trim());
  }
}

/** The deepest module in the test's path that has a file of its own. */
export function moduleFile(crateRoot: string, name: string): string {
  const modules = name.split('::').slice(0, -1);
  for (let depth = modules.length; depth > 0; depth--) {
    const stem = path.join(path.dirname(crateRoot), ...modules.slice(0, depth));
    const file = [`${stem}.rs`, path.join(stem, 'mod.rs')].find((candidate) => existsSync(candidate));
    if (file) return file;
  }
  return crateRoot;
}
