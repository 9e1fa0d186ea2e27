import { statSync } from 'node:fs';
import path from 'node:path';
import { Parser, type Result } from 'tap-parser';
import type { TestCase } from '../core/gate/check-run';
import { toTestCase, type Results } from './report';

interface TapDocument {
  parser: Parser;
  found: TestCase[];
  versioned: boolean;
  /** Counted here, because the parser makes up a plan for a document that ends before its first result. */
  planned: number | null;
  points: number;
}

interface TapReader {
  add(line: string): void;
  finish(): Results;
  seen(): boolean;
}

const protocolLine = /^\s*(?:(?:not )?ok\b|\d+\.\.\d+|#|Bail out!|})/;

/** Reads one or more TAP documents from among other output. Finding none is a flaw if one is `required`. */
export function tapReader(root: string, required = false): TapReader {
  const tests: TestCase[] = [];
  let flaw: string | null = null;
  let seen = false;
  let document: TapDocument | null = null;
  let inDiagnostics = false;

  function close(): void {
    if (document === null) return;
    const { parser, found, versioned, planned, points } = document;
    parser.end();
    document = null;
    // A stray "ok" is not TAP: it takes a version line, or a plan and a result.
    if (!versioned && (planned === null || found.length === 0)) return;
    seen = true;
    for (const test of found) tests.push(test);
    if (parser.bailedOut !== false || planned !== points) flaw = 'its TAP output does not match its plan';
  }

  return {
    add(line) {
      const versioned = /^TAP version \d+$/.test(line);
      const complete = document !== null && document.planned === document.points;
      if (versioned || (complete && /^(?:(?:not )?ok 1\b|1\.\.\d)/.test(line))) close();
      inDiagnostics = /^\s+---$/.test(line) || (inDiagnostics && /^(\s|$)/.test(line));
      // The parser keeps what it does not understand, so other output stays out of it.
      if (versioned || inDiagnostics || protocolLine.test(line)) {
        document ??= openDocument(root, versioned);
        document.parser.write(`${line}\n`);
        const plan = /^1\.\.(\d+)/.exec(line);
        if (plan) document.planned = Number(plan[1]);
        if (/^(not )?ok\b/.test(line)) document.points++;
      }
      if (/^\s+\.\.\.$/.test(line)) inDiagnostics = false;
    },
    finish() {
      close();
      return { tests, flaw: required && !seen ? 'it wrote no TAP output' : flaw };
    },
    seen: () => seen,
  };
}

const MOST_HELD = 2 ** 20;

/** Most commands that print TAP also have a reporter that says more, so short output is parsed only if asked for. */
export function patientTapReader(root: string): TapReader {
  const reader = tapReader(root);
  const held: string[] = [];
  let size = 0;
  const catchUp = (): TapReader => {
    for (const line of held.splice(0)) reader.add(line);
    return reader;
  };
  return {
    add(line) {
      held.push(line);
      size += line.length + 1;
      if (size > MOST_HELD) catchUp();
    },
    finish: () => catchUp().finish(),
    seen: () => reader.seen(),
  };
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function openDocument(root: string, versioned: boolean): TapDocument {
  const found: TestCase[] = [];

  function listen(parser: Parser, titles: string[]): void {
    // tape announces each test with a comment, and then numbers only its assertions.
    let heading = '';
    parser.on('comment', (comment: string) => {
      if (versioned && !comment.startsWith('# Subtest')) heading = comment.replace(/^#\s*/, '').trim();
    });
    parser.on('child', (child: Parser) => listen(child, [...titles, child.name]));
    parser.on('assert', (result: Result) => {
      const skipped = result.skip !== false || result.todo !== false;
      const status = skipped ? 'skipped' : result.ok ? 'passed' : 'failed';
      const name = [...titles, heading, result.name.trim()].filter(Boolean).join(' > ');
      const message = result.diag ? JSON.stringify(result.diag, null, 1) : result.name;
      const failure = /"operator": "error"/.test(message) ? 'error' : 'assertion';
      // A harness that runs one file for each test names the test after it.
      const file = [...titles, result.name.trim()].find((each) => isFile(path.resolve(root, each)));
      found.push(toTestCase({ file, name, status, failure, message }, root, ''));
    });
  }

  const parser = new Parser();
  listen(parser, []);
  return { parser, found, versioned, planned: null, points: 0 };
}
