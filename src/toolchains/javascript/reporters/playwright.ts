import path from 'node:path';
import { claimReport, filesToName, hooks } from '../../reporting/report';

/** Adds Panda's reporter to those of the project, through a variable that Playwright keeps for editors. */
export function attachToPlaywright(): void {
  const [subcommand, ...args] = process.argv.slice(2);
  if (subcommand !== 'test' || args.some((arg) => /^(-h|--help|--list|--ui)$/.test(arg))) return;
  const report = claimReport('playwright');
  Reflect.set(globalThis, Symbol.for('panda.report'), report);
  process.env.PW_TEST_REPORTER = path.join(hooks, 'playwright.cjs');
  // Operands are regular expressions, which are tried on a file's whole path.
  const files = filesToName(args).map((file) => `${file.slice(1).replace(/[^\w/-]/g, '.')}$`);
  if (files.length > 0) report.narrowed();
  process.argv.splice(3, 0, ...files, ...(files.length > 0 ? ['--pass-with-no-tests'] : []));
}
