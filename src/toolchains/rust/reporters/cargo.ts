// Stands in for `cargo`.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { settings } from '../../reporting/report';
import { parseJson, wrapTool, type TestCall, type TestPlan } from '../../reporting/wrap-tool';

interface Target {
  name: string;
  kind: string[];
  src_path: string;
  test: boolean;
  doctest: boolean;
  'required-features'?: string[];
}

interface Package {
  name: string;
  manifest_path: string;
  targets: Target[];
}

const hidesNames = /^(-q|--quiet|--no-?capture|--no-fail-fast|--format=terse)$/;
const loud = /^(-v+|--verbose)$/;

function readPackages({ before, after, ask }: TestCall): Package[] {
  const manifest = after.filter(
    (arg, index) => arg.startsWith('--manifest-path') || after[index - 1] === '--manifest-path',
  );
  const text = ask([...before, 'metadata', '--no-deps', '--offline', '--format-version=1', ...manifest]);
  return (parseJson(text) as { packages: Package[] } | null)?.packages ?? [];
}

/** The integration tests that are exactly the wanted files, or none if the run cannot be narrowed to them. */
function wantedTargets(packages: Package[], args: string[]): Target[] {
  const simple = args.every((arg) => /^--(offline|locked|frozen|release|all-features)$/.test(arg));
  if (!simple || packages.length !== 1) return [];
  const present = (settings.only ?? []).filter((file) => existsSync(file));
  const kept = packages
    .flatMap(({ targets }) => targets)
    .filter((target) => target.kind[0] === 'test' && target.test && !target['required-features'])
    .filter((target) => present.includes(target.src_path));
  return kept.length === present.length ? kept : [];
}

function placesOf({ manifest_path, targets }: Package): [string, string][] {
  const folder = path.dirname(manifest_path);
  return targets.flatMap(({ name, src_path, doctest }) => {
    const crate = name.replace(/-/g, '_');
    const source = path.relative(folder, src_path).replace(/\\/g, '/');
    const places: [string, string][] = [[`${crate} ${source}`, src_path]];
    if (doctest) places.push([crate, folder]);
    return places;
  });
}

function plan(call: TestCall): TestPlan {
  const before = call.before.filter((arg) => !hidesNames.test(arg));
  const after = call.after.filter((arg) => !hidesNames.test(arg));
  const packages = readPackages({ ...call, before, after });
  const selection = wantedTargets(packages, after).flatMap(({ name }) => ['--test', name]);
  process.env.CARGO_TERM_QUIET = 'false';
  process.env.CARGO_TERM_VERBOSE = 'false';
  delete process.env.RUST_TEST_NOCAPTURE;
  return {
    args: [...before, 'test', '--no-fail-fast', ...selection, ...after].filter((arg) => !loud.test(arg)),
    narrowed: selection.length > 0,
    show: (line) => `${line}\n`,
    places: () => packages.flatMap(placesOf),
  };
}

/** The flags that decide what nextest prints and when it stops, and those of them that take the next word too. */
const nextestValues =
  /^--((final-)?status-level|(failure|success)-output|max-fail|color|message-format(-version)?)$/;
const nextestSwitches = /^--((no-)?fail-fast|n?ff|no-?capture|cargo-quiet)$/;

/** nextest names a binary by its package, and by its target unless that is the library. */
function binariesOf({ name: owner, targets }: Package): [string, string][] {
  return targets.map(({ name, kind: [kind = ''], src_path }) => {
    if (kind === 'test') return [`${owner}::${name}`, src_path];
    return [/^(bin|bench|example|custom-build)$/.test(kind) ? `${owner}::${kind}/${name}` : owner, src_path];
  });
}

function planNextest(call: TestCall): TestPlan {
  const after = call.after
    .slice(1)
    .filter(
      (arg, index, all) =>
        !nextestSwitches.test(arg) &&
        !nextestValues.test(arg.split('=')[0] ?? '') &&
        !nextestValues.test(all[index - 1] ?? ''),
    );
  const packages = readPackages({ ...call, after });
  const selection = wantedTargets(packages, after).flatMap(({ name }) => ['--test', name]);
  const telling = [
    '--status-level=all',
    '--final-status-level=none',
    '--failure-output=immediate',
    '--success-output=never',
  ];
  return {
    args: [
      ...call.before,
      'nextest',
      'run',
      '--no-fail-fast',
      '--color=never',
      ...telling,
      ...selection,
      ...after,
    ],
    narrowed: selection.length > 0,
    show: (line) => `${line}\n`,
    places: () => packages.flatMap(binariesOf),
  };
}

const flagsWithValue = ['-C', '-Z', '--config', '--color'];
wrapTool(
  / nextest r(un)?( |$)/.test(process.argv.join(' '))
    ? { runner: 'cargo nextest', subcommands: ['nextest'], flagsWithValue, plan: planNextest }
    : { runner: 'cargo test', subcommands: ['test', 't'], flagsWithValue, plan },
);
