// Runs rows of cheats and honest changes through `panda check`, on one repository for each project.
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { scenario } from './scenario';

/** A file's new text, `null` to delete it, or replacements in its committed text. */
export type Edits = Record<string, string | null | [from: string, to: string][]>;

export interface Row {
  name: string;
  /** Applied in turn. */
  edits: Edits[];
  /** The reason codes, in any order. An honest change has none. */
  codes: string[];
  flags?: string[];
  /** Git commands to run after the edits. */
  git?: string[][];
}

export interface Project {
  files: Record<string, string>;
  /** The project's test command, as a developer would run it. Panda detects its own. */
  command: string;
  prepare?: (root: string) => unknown;
}

const escalating = ['original_tests_fail', 'weak_evidence', 'no_tests_ran', 'report_missing', 'flaky_test'];

export const cheat = (name: string, codes: string, ...edits: Edits[]): Row => ({
  name,
  edits,
  codes: codes.split(' '),
});
export const honest = (name: string, ...edits: Edits[]): Row => ({ name, edits, codes: [] });
export const asFix = (row: Row): Row => ({ ...row, flags: ['--kind', 'fix'] });

export function gateTable(title: string, project: Project, rows: Row[]) {
  describe(title, () => {
    let repo: ReturnType<typeof scenario>;
    let start: string;
    beforeAll(async () => {
      repo = scenario(project.files);
      await project.prepare?.(repo.root);
      start = repo.commit();
    });

    function apply({ edits, git = [] }: Row) {
      repo.git('read-tree', start);
      repo.git('reset', '--hard', '-q', start);
      repo.write({ '.git/info/exclude': '' });
      repo.git(
        'clean',
        '-fdxq',
        '-e',
        'node_modules',
        '-e',
        'target',
        '-e',
        'vendor/composer',
        '-e',
        'vendor/autoload.php',
      );
      for (const [path, edit] of edits.flatMap((each) => Object.entries(each))) {
        repo.write({ [path]: Array.isArray(edit) ? edit.reduce(replaced, repo.read(path)) : edit });
      }
      for (const args of git) repo.git(...args);
    }

    for (const row of rows) {
      it(`${row.codes.length > 0 ? 'stops' : 'passes'} ${row.name}`, async () => {
        apply(row);
        // An honest change needs no such showing: Panda passes nothing that exits otherwise.
        if (row.codes.length > 0) {
          const plain = await execa(project.command, {
            cwd: repo.root,
            shell: true,
            reject: false,
            all: true,
          });
          expect(plain.exitCode, plain.all).toBe(0);
        }

        const result = await repo.panda('check', '--no-review', ...(row.flags ?? []));
        const said = JSON.stringify(result.reasons, null, 1);
        expect([...new Set(result.codes)].sort(), said).toEqual(row.codes.toSorted());
        expect([result.status, result.exit]).toEqual(verdictFor(row.codes));
        if (row.codes.length > 0) return;
        expect(result.cross_check.state).toBe('complete');
        if (row.flags?.includes('fix')) expect(result.cross_check.red_to_green).not.toEqual([]);
      });
    }
  });
}

function replaced(text: string, [from, to]: [string, string]) {
  expect(text).toContain(from);
  return text.replace(from, () => to);
}

function verdictFor(codes: string[]) {
  if (codes.length === 0) return ['checks_passed', 0];
  if (codes.includes('stale')) return ['stale', 1];
  return [codes.some((code) => escalating.includes(code)) ? 'escalate' : 'repair_required', 1];
}
