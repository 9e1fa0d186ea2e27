// Stands in for `go`.
import path from 'node:path';
import { settings } from '../../reporting/report';
import { parseJson, wrapTool, type TestCall, type TestPlan } from '../../reporting/wrap-tool';
import { coverFlags } from './cover';

interface TestEvent {
  Action?: string;
  Package?: string;
  Output?: string;
}

function plan({ before, after, ask }: TestCall): TestPlan {
  const { only } = settings;
  const given = after.filter((arg) => arg !== '-failfast');
  const locate = (packages: string[]): [string, string][] =>
    ask([...before, 'list', '-e', '-f', '{{.ImportPath}}\t{{.Dir}}', ...packages])
      .split('\n')
      .map((line) => line.trim().split('\t'))
      .filter((entry): entry is [string, string] => entry.length === 2);
  // Only where the pattern cannot be a flag's value, and no build tag changes which packages there are.
  const simple = given.every((arg) => /^(\.\/\.\.\.|-(v|race|short|cover)|-(?!tags)\w+=.*)$/.test(arg));
  const folders = (only ?? []).map((file) => path.dirname(file));
  const all = only && simple && given.includes('./...') ? locate(['./...']) : [];
  const kept = all.filter(([, folder]) => folders.includes(folder)).map(([name]) => name);
  const narrowed = kept.length > 0;
  const rest = given.flatMap((arg) => (narrowed && arg === './...' ? kept : [arg]));
  const packages = new Set<string>();
  return {
    args: [...before, 'test', '-json', '-count=1', ...coverFlags({ before, after, ask }), ...rest],
    narrowed,
    show(line) {
      const event = parseJson(line) as TestEvent | null;
      if (event?.Package) packages.add(event.Package);
      return event?.Action && !rest.includes('-json') ? (event.Output ?? '') : `${line}\n`;
    },
    places: () => (packages.size > 0 ? locate([...packages]) : []),
  };
}

wrapTool({ runner: 'go test', subcommands: ['test'], flagsWithValue: ['-C'], plan });
