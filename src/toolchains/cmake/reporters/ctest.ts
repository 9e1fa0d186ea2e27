// Stands in for `ctest`. Beside its records it leaves ctest's JUnit report, and the command of each test.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { claimReport, isActive } from '../../reporting/report';
import { given, program, run, valueOf } from '../../reporting/stand-in';

const runsNoTest =
  /^(-N|-h|--help.*|--version|--show-only.*|--list-presets|--print-labels|--build-and-test|-S)$/;

if (isActive() && !given.some((arg) => runsNoTest.test(arg))) {
  const report = claimReport('ctest');
  // Stopping at the first failure would make the remaining tests look as if they had vanished.
  const args = given.filter((arg) => arg !== '--stop-on-failure');
  const listing = spawnSync(program, [...args, '--show-only=json-v1'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  writeFileSync(`${report.log}.ctest.json`, listing.stdout || '');

  const results = `${report.log}.ctest.xml`;
  const own = valueOf('--output-junit');
  run(own === undefined ? [...args, '--output-junit', results] : args);
  const written = own === undefined ? results : path.resolve(valueOf('--test-dir') ?? '', own);
  if (written !== results && existsSync(written)) copyFileSync(written, results);
  report.end();
} else {
  run(given);
}
