import which from 'which';
import { longestMessage, relativeFile, toTestCase, type LogReader, type RawCase } from '../report';
import type { Site } from '../site';
import { cargoReader, moduleFile } from './log';

const resultLine = /^ {0,9}(?:TRY \d+ )?([A-Z][A-Z\d +-]*?) \[[ \d.s]+] (?:\([^)]*\) )?(\S+) +(\S.*)$/;
const inProgress = /^(START|SLOW|TERMINATING|TRMNTG|DELAY|RETRY|SETUP)/;

/** Reads the text of `cargo nextest run`. `places` maps each binary to the source at its root. */
export function nextestReader(root: string, places: Record<string, string>): LogReader {
  const build = cargoReader(root, {});
  const results = new Map<string, RawCase & { binary: string; name: string }>();
  let started = false;
  let explaining: RawCase | null = null;
  let passes: number | null = null;

  return {
    add(line) {
      started ||= /^ +Starting \d+ tests? across/.test(line);
      if (!started) build.add(line);
      if (!started || passes !== null) return;
      const summary = /^ {5}Summary \[.*] \d+ tests? run: (\d+) passed/.exec(line);
      const [, verdict = '', binary = '', name = ''] = resultLine.exec(line) ?? [];
      if (summary) passes = Number(summary[1]);
      else if (binary in places && !inProgress.test(verdict)) {
        const status = verdict === 'SKIP' ? 'skipped' : /PASS$|^LEAK$/.test(verdict) ? 'passed' : 'failed';
        const result = { binary, name, status, message: verdict === 'FAIL' ? '' : `${verdict}\n` } as const;
        // A later try takes the place of an earlier one.
        results.set(`${binary} ${name}`, result);
        explaining = status === 'failed' ? result : null;
      } else if (explaining && (explaining.message ?? '').length < longestMessage) {
        // The test binary's own frame around the failure holds a time, and the thread has a number.
        if (/^\s*($|running 1 test|test |failures:|─|.*std(out|err)\b.*[─-]{3})/i.test(line)) return;
        explaining.message = `${explaining.message ?? ''}${line.trim().replace(/' \(\d+\) panicked/, "' panicked")}\n`;
      }
    },
    async finish() {
      if (!started) return build.finish();
      const tests = [...results.values()].map(({ binary, ...raw }) => {
        const place = places[binary] ?? '';
        const failure = /assert|did not panic/.test(raw.message ?? '') ? 'assertion' : 'error';
        return toTestCase(
          { ...raw, failure, file: moduleFile(place, raw.name) },
          root,
          relativeFile(root, place) ?? binary,
        );
      });
      const isWhole = passes === tests.filter(({ status }) => status === 'passed').length;
      return { tests, flaw: isWhole ? null : 'it stopped before it had reported every test' };
    },
  };
}

/** For a project that has settings for nextest, whose tests may rely on a process each. It runs no doctests. */
export function nextestCommand({ files, env }: Site, scope: string): string | null {
  const isUsed =
    files.includes('.config/nextest.toml') && which.sync('cargo-nextest', { path: env.PATH, nothrow: true });
  if (!isUsed) return null;
  const hasLibrary = files.some(
    (file) => (scope === '' ? file : file.replace(/^.*\/(?=src\/)/, '')) === 'src/lib.rs',
  );
  return `cargo nextest run${scope}${hasLibrary ? ` && cargo test --doc${scope}` : ''}`;
}
