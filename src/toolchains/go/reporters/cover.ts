import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hooks } from '../../reporting/report';
import type { TestCall } from '../../reporting/wrap-tool';

export interface Settings {
  /** Where to write, and the folders of the changed packages. */
  folder: string;
  packages: string[];
}

/** What one `go test` leaves beside its profile: the folder of each import path, and why it may lack something. */
export interface Note {
  folders: Record<string, string>;
  doubt?: string;
}

/** What a test binary does when a test starts it again, or a program that a test builds, is in no profile. */
const startsItself =
  /\bos\.Args\[0](?<!\bos\.Args = .*)|\bos\.Executable\(|\btestscript\.|\bCommand(Context)?\([^)]*"go"/;

/** The flags that make this run write a profile of the changed packages, if it is measured and that is safe. */
export function coverFlags({ before, after, ask }: TestCall): string[] {
  const settings = path.join(hooks, 'go-lines.json');
  if (!existsSync(settings)) return [];
  const { folder, packages } = JSON.parse(readFileSync(settings, 'utf8')) as Settings;
  const name = path.join(folder, `${process.pid}-${Date.now()}`);
  const note = (content: Note): void => writeFileSync(`${name}.note`, JSON.stringify(content));
  const decline = (doubt: string): string[] => (note({ folders: {}, doubt }), []);

  const [version = '', module = '', flags = ''] = ask([
    ...before,
    'env',
    'GOVERSION',
    'GOMOD',
    'GOFLAGS',
  ]).split(/\r?\n/);
  if (/(^|\s)--?(test\.)?(cover|fuzz\b|overlay)/.test([...after, flags].join(' ')))
    return decline('The test command has coverage flags of its own');
  if (!(Number(/go1\.(\d+)/.exec(version)?.[1]) >= 22)) return decline('Measuring needs Go 1.22 or later');
  const format =
    '{{.ImportPath}}\t{{.Dir}}{{range .TestGoFiles}}\t{{.}}{{end}}{{range .XTestGoFiles}}\t{{.}}{{end}}';
  const listed = ask([...before, 'list', '-e', '-find', '-f', format, path.join(path.dirname(module), '...')])
    .split(/\r?\n/)
    .map((line) => line.split('\t'))
    .map(([id = '', place = '', ...tests]) => ({ id, place, tests }));
  const changed = listed.filter(({ place }) => packages.includes(place));
  if (changed.length === 0) return [];
  const testsHold = (pattern: RegExp): boolean =>
    listed.some(({ place, tests }) =>
      tests.some((test) => pattern.test(readFileSync(path.join(place, test), 'utf8'))),
    );
  if (testsHold(/\bCoverMode\(/)) return decline('The tests ask whether coverage is on');
  // A package without tests needs this tool, which a downloaded toolchain may lack.
  if (changed.some(({ tests }) => tests.length === 0) && ask([...before, 'tool', '-n', 'covdata']) === '')
    return decline('This Go lacks its covdata tool');
  note({
    folders: Object.fromEntries(changed.map(({ id, place }) => [id, place])),
    doubt: testsHold(startsItself) ? 'The tests start Go programs of their own' : undefined,
  });
  return [`-coverprofile=${name}.profile`, `-coverpkg=${changed.map(({ id }) => id).join()}`];
}
