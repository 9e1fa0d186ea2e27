import { posix } from 'node:path';
import * as toml from 'smol-toml';
import { asRecord, valueAt } from '../../toolchains/data';
import {
  divideBySpans,
  insertion,
  removal,
  replaceSpans,
  type Divider,
  type Span,
} from '../../toolchains/divider';
import { viteDivider } from '../../toolchains/javascript/vite-config';
import { parseMakefile, reachedEntries, type MakeEntry } from '../commands/makefile';
import type { Reach } from '../commands/reach';
import { pomDivider } from './pom';

type Data = Record<string, unknown>;
interface Format {
  parse(text: string): Data;
  stringify(data: Data): string;
}

const json: Format = {
  parse: (text) => asRecord(JSON.parse(text || '{}')),
  stringify: (data) => `${JSON.stringify(data, null, 2)}\n`,
};
const tomlFormat: Format = {
  parse: (text) => toml.parse(text, { integersAsBigInt: true }),
  stringify: (data) => `${toml.stringify(data, { numbersAsFloat: true })}\n`,
};

const runnerKeys = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'vitest', 'jest-junit', 'config'];
const pythonTools = ['pytest', 'coverage', 'tox', 'hatch.envs.hatch-test'];
const cargoKeys = ['test', 'package.autotests', 'lib.test', 'lib.doctest', 'lib.harness', 'profile.test'];

/** `reaches` are what the commands stand for on each side of the change. */
export function dividerFor(path: string, reaches: Reach[]): Divider | null {
  const name = posix.basename(path);
  if (name === 'package.json') {
    const scripts = reaches.flatMap((reach) => [...(reach.scripts.get(path) ?? [])]);
    return dataDivider(json, () => [
      ...runnerKeys.map((key) => [key]),
      ...scripts.map((script) => ['scripts', script]),
    ]);
  }
  if (name === 'pyproject.toml') {
    const keys = [
      ...pythonTools.map((tool) => `tool.${tool}`),
      ...['poe.tasks', 'pdm.scripts', 'hatch.envs.default.scripts'].map((table) => `tool.${table}.test`),
    ];
    return dataDivider(tomlFormat, () => keys.map((key) => key.split('.')));
  }
  if (name === 'Cargo.toml') {
    const ofBinaries = ({ bin }: Data): string[] =>
      Object.keys(asRecord(bin)).flatMap((index) => [`bin.${index}.test`, `bin.${index}.harness`]);
    return dataDivider(tomlFormat, (data) =>
      [...cargoKeys, ...ofBinaries(data)].map((key) => key.split('.')),
    );
  }
  if (name === 'setup.cfg' || name === 'tox.ini') return sectionDivider;
  if (name === 'pom.xml') return pomDivider;
  if (name.startsWith('vite.config.')) return viteDivider(path);
  const targets = reaches.flatMap((reach) => reach.targets.get(path) ?? []);
  return targets.length > 0 || /^(GNUm|[Mm])akefile$/.test(name) ? makeDivider(targets) : null;
}

/** Setting nothing removes the key, and the tables that this leaves empty. */
function setAt(data: Data, [key = '', ...rest]: string[], value: unknown): void {
  if (rest.length === 0 && value !== undefined) {
    data[key] = value;
    return;
  }
  if (rest.length > 0) {
    if (data[key] === undefined && value === undefined) return;
    const inner = asRecord((data[key] ??= {}));
    const wasEmpty = Object.keys(inner).length === 0;
    setAt(inner, rest, value);
    if (wasEmpty || Object.keys(inner).length > 0) return;
  }
  Reflect.deleteProperty(data, key);
}

function dataDivider(format: Format, keysOf: (data: Data) => string[][]): Divider {
  const canonical = (data: Data): string =>
    Object.keys(data).length === 0
      ? ''
      : JSON.stringify(data, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value), 1);
  return {
    divide(text) {
      const code = format.parse(text);
      const setup: Data = {};
      for (const keys of keysOf(code).sort()) {
        if (valueAt(code, keys) === undefined) continue;
        setup[keys.join('.')] = valueAt(code, keys);
        setAt(code, keys, undefined);
      }
      return { code: canonical(code), setup: canonical(setup) };
    },
    graft(codeText, setupText) {
      const [code, setup] = [format.parse(codeText), format.parse(setupText)];
      for (const keys of keysOf(code)) setAt(code, keys, valueAt(setup, keys));
      return format.stringify(code);
    },
  };
}

function runnerSections(text: string): Span[] {
  const sections = /^\[(?:tool:pytest|pytest|tox|testenv|coverage:|nosetests)[^\]]*][^]*?(?=^\[|$(?![^]))/gm;
  return [...text.matchAll(sections)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));
}

const sectionDivider: Divider = {
  divide: (text) => divideBySpans(text, runnerSections(text)),
  graft: (code, setup) =>
    [
      replaceSpans(code, runnerSections(code).map(removal)),
      ...runnerSections(setup).map(({ start, end }) => setup.slice(start, end)),
    ].join('\n'),
};

function makeDivider(targets: string[][]): Divider {
  // Exports and special targets such as .IGNORE reach every recipe.
  const global = /^(\.(IGNORE|ONESHELL|SHELLFLAGS|EXPORT_ALL_VARIABLES)|SHELL|MAKEFLAGS)$/;
  function reached(text: string): MakeEntry[] {
    const entries = parseMakefile(text);
    const used = new Set(targets.flatMap((list) => reachedEntries(entries, list)));
    const steers = ({ names, start }: MakeEntry): boolean =>
      names.some((name) => global.test(name)) ||
      /^(export|[-s]?include)\s/.test(text.slice(start, start + 10));
    return entries.filter((entry) => used.has(entry) || (targets.length > 0 && steers(entry)));
  }
  const keyOf = ({ kind, names, value }: MakeEntry): string => `${kind} ${names.join(' ') || value}`;
  return {
    divide: (text) => divideBySpans(text, reached(text)),
    graft(code, setup) {
      const incoming = reached(setup);
      const keys = new Set(incoming.map(keyOf));
      const outgoing = new Set(reached(code).map(({ start }) => start));
      const textOf = ({ start, end }: Span): string => `${setup.slice(start, end).trimEnd()}\n`;
      // Entries take the place of their namesakes, since order and conditionals matter to make.
      const replaced = parseMakefile(code)
        .filter((entry) => outgoing.has(entry.start) || keys.has(keyOf(entry)))
        .map((entry) => {
          const at = incoming.findIndex((other) => keyOf(other) === keyOf(entry));
          return { ...entry, text: at < 0 ? '' : incoming.splice(at, 1).map(textOf).join('') };
        });
      const added = incoming.map((entry) =>
        insertion(entry.kind === 'rule' ? code.length : 0, `\n${textOf(entry)}`),
      );
      return replaceSpans(code, [...replaced, ...added]);
    },
  };
}
