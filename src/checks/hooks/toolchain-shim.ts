/**
 * `toolchain.cjs TOOL PROGRAM ARGS…` stands in for `go` and `cargo`. Test runs are made to name every test
 * and are logged; whoever reads the output still gets the tool's text.
 */
export const toolchainShim = String.raw`
'use strict';
const { spawn, spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { StringDecoder } = require('string_decoder');
const reports = require('./report.cjs');

delete process.env.ELECTRON_RUN_AS_NODE;
const [tool, program, ...args] = process.argv.slice(2);
const { only } = reports.settings;
const ask = (question) => spawnSync(program, question, { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout || '';

function planGo(at) {
  const before = args.slice(0, at);
  let rest = args.slice(at + 1).filter((arg) => arg !== '-failfast');
  const locate = (packages) =>
    ask([...before, 'list', '-e', '-f', '{{.ImportPath}}\t{{.Dir}}', ...packages])
      .split('\n')
      .map((line) => line.trim().split('\t'))
      .filter((entry) => entry.length === 2);
  // Only where the pattern cannot be a flag's value, and no build tag changes which packages there are.
  const simple = rest.every((arg) => /^(\.\/\.\.\.|-(v|race|short|cover)|-(?!tags)\w+=.*)$/.test(arg));
  const folders = (only || []).map((file) => path.dirname(file));
  const kept = only && simple && rest.includes('./...') ? locate(['./...']).filter(([, dir]) => folders.includes(dir)) : [];
  if (kept.length > 0) rest = rest.flatMap((arg) => (arg === './...' ? kept.map(([name]) => name) : [arg]));
  const packages = new Set();
  return {
    args: [...before, 'test', '-json', '-count=1', ...rest],
    narrowed: kept.length > 0,
    show(line) {
      let event;
      try {
        event = JSON.parse(line);
      } catch {}
      if (event && event.Package) packages.add(event.Package);
      return event && event.Action && !rest.includes('-json') ? event.Output || '' : line + '\n';
    },
    places: () => (packages.size > 0 ? locate([...packages]) : []),
  };
}

function planCargo(at) {
  const hidesNames = /^(-q|--quiet|--no-?capture|--no-fail-fast|--format=terse)$/;
  const [before, rest] = [args.slice(0, at), args.slice(at + 1)].map((part) => part.filter((arg) => !hidesNames.test(arg)));
  const manifest = rest.flatMap((arg, index) =>
    arg.startsWith('--manifest-path') || rest[index - 1] === '--manifest-path' ? [arg] : [],
  );
  let packages = [];
  try {
    ({ packages } = JSON.parse(ask([...before, 'metadata', '--no-deps', '--offline', '--format-version=1', ...manifest])));
  } catch {}
  const targets = packages.flatMap((item) => item.targets.map((target) => ({ ...target, manifest: item.manifest_path })));
  const present = (only || []).filter((file) => fs.existsSync(file));
  const kept = targets.filter(
    (target) => target.kind[0] === 'test' && target.test && !target['required-features'] && present.includes(target.src_path),
  );
  const simple = packages.length === 1 && rest.every((arg) => /^--(offline|locked|frozen|release|all-features)$/.test(arg));
  const narrowed = simple && kept.length > 0 && kept.length === present.length;
  process.env.CARGO_TERM_QUIET = 'false';
  process.env.CARGO_TERM_VERBOSE = 'false';
  delete process.env.RUST_TEST_NOCAPTURE;
  const loud = /^(-v+|--verbose)$/;
  return {
    args: [...before, 'test', '--no-fail-fast', ...(narrowed ? kept.flatMap(({ name }) => ['--test', name]) : []), ...rest].filter((arg) => !loud.test(arg)),
    narrowed,
    show: (line) => line + '\n',
    places: () =>
      targets.flatMap(({ name, src_path, manifest, doctest }) => {
        const crate = name.replace(/-/g, '_');
        const source = path.relative(path.dirname(manifest), src_path).replace(/\\/g, '/');
        return [[crate + ' ' + source, src_path], ...(doctest ? [[crate, path.dirname(manifest)]] : [])];
      }),
  };
}

function runLogged(plan, report) {
  if (plan.narrowed) report.narrowed();
  // One file for both streams keeps their order, which says what binary a test belongs to.
  const log = fs.openSync(report.log, 'a+');
  const buffer = Buffer.alloc(2 ** 20);
  const decoder = new StringDecoder();
  let position = 0;
  let pending = '';
  function relay() {
    for (let size; (size = fs.readSync(log, buffer, 0, buffer.length, position)) > 0; position += size) {
      const lines = (pending + decoder.write(buffer.subarray(0, size))).split('\n');
      pending = lines.pop();
      process.stdout.write(lines.map(plan.show).join(''));
    }
  }
  const timer = setInterval(relay, 200);
  process.stdout.on('error', () => {});
  return spawn(program, plan.args, { stdio: ['inherit', log, log] }).on('close', (code) => {
    clearInterval(timer);
    relay();
    process.stdout.write(pending);
    report.write({ type: 'places', places: Object.fromEntries(plan.places()) });
    if (code !== null) report.end();
  });
}

const at = args.findIndex((arg, index) => !/^[-+]/.test(arg) && !/^(-C|-Z|--config|--color)$/.test(args[index - 1]));
const tests = (args[at] === 'test' || (tool === 'cargo' && args[at] === 't')) &&
  !args.some((arg) => /^(-c|-h|-n|--help|--no-run|--?list(=.*)?)$/.test(arg));
const report = tests && reports.active() ? reports.claim(tool + ' test') : null;
const child = report ? runLogged((tool === 'go' ? planGo : planCargo)(at), report) : spawn(program, args, { stdio: 'inherit' });
child.on('error', () => console.error(program + ': command not found'));
child.on('close', (code) => (process.exitCode = code === null ? 1 : code < 0 ? 127 : code));
`;
