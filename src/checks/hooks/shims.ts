import path from 'node:path';
import which from 'which';
import { quoteForShell } from '../../toolchains/quote';
import type { Attachment } from '../../toolchains/runner';
import { isWindows } from '../../system/platform';

type Wrapped = NonNullable<Attachment['wrapped']>;

/** Each shim has a folder of its own and takes it off the PATH, so that a version manager cannot loop back. */
function leaveThePath(folder: string): string {
  return `#!/bin/sh
rest="$PATH:"
PATH=
while [ -n "$rest" ]; do
  [ "\${rest%%:*}" = ${quoteForShell(folder)} ] || PATH="\${PATH:+$PATH:}\${rest%%:*}"
  rest="\${rest#*:}"
done
`;
}

/** Scripts often assign a variable outright, which would drop the reporters. */
function interpreterShim(name: string, variable: string, { options = {}, paths = {} }: Attachment): string {
  const [separator, value = ''] = variable in options ? [' ', options[variable]] : [':', paths[variable]];
  return `hook=${quoteForShell(value)}
if [ -n "$PANDA_CHECK_REPORTS" ]; then
  case "$${variable}" in *"$hook"*) ;; *) export ${variable}="$hook\${${variable}:+${separator}$${variable}}" ;; esac
fi
exec ${name} "$@"
`;
}

const wrapperOf = (program: string, hooks: string): string[] => [
  process.execPath,
  path.join(hooks, `${program}.cjs`),
];

function wrapperShim(
  { program, subcommands }: Wrapped,
  hooks: string,
  found: string,
  windows: boolean,
): string {
  if (windows) {
    const words = [...wrapperOf(program, hooks), found].map((word) => `"${word}"`).join(' ');
    return `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@${words} %*\r\n`;
  }
  const wanted = subcommands.map((word) => `*" ${word} "*`).join(' | ') || '*';
  return `case " $* " in ${wanted}) ;; *) exec ${program} "$@" ;; esac
ELECTRON_RUN_AS_NODE=1 exec ${[...wrapperOf(program, hooks), program].map(quoteForShell).join(' ')} "$@"
`;
}

/** The text of each shim by its path. A program that is not installed gets none, and so stays missing. */
export function shimFiles(
  hooks: string,
  searchPath: string,
  attachments: Attachment[],
  windows = isWindows(),
): Record<string, string> {
  const files: Record<string, string> = {};
  function add(name: string, body: (found: string) => string): void {
    const found = which.sync(name, { path: searchPath, nothrow: true });
    const folder = path.join(hooks, 'shims', name);
    if (found !== null)
      files[path.join(folder, windows ? `${name}.cmd` : name)] =
        (windows ? '' : leaveThePath(folder)) + body(found);
  }
  for (const attachment of attachments) {
    const { interpreters, wrapped } = attachment;
    if (wrapped) add(wrapped.program, (found) => wrapperShim(wrapped, hooks, found, windows));
    if (!interpreters || windows) continue;
    for (const name of interpreters.programs)
      add(name, () => interpreterShim(name, interpreters.variable, attachment));
  }
  return files;
}

const outsideQuotes = String.raw`^(?:[^'"]|"[^"]*"|'[^']*')*`;

/** A command that names a program by its path, or sets a search path itself, would go past the shims. */
export function routeThroughShims(command: string, hooks: string, attachments: Attachment[]): string {
  if (isWindows()) return command;
  let routed = command;
  for (const { paths = {}, wrapped } of attachments) {
    for (const [name, folder] of Object.entries(paths)) {
      const assignment = new RegExp(String.raw`(?<!\S)(?=${name}=)(?<=${outsideQuotes})${name}=`, 'g');
      routed = routed.replace(assignment, (start) => `${start}${quoteForShell(folder)}:`);
    }
    if (!wrapped) continue;
    const next = wrapped.subcommands.length > 0 ? String.raw` (${wrapped.subcommands.join('|')})\b` : ' |$';
    const call = new RegExp(
      String.raw`(?<=^|&& |; |\w=\S* )(?<=${outsideQuotes})(?:[^\s'"=]*/)?${wrapped.program}(?=${next})`,
      'g',
    );
    const launch = wrapperOf(wrapped.program, hooks).map(quoteForShell).join(' ');
    routed = routed.replace(call, (program) => `ELECTRON_RUN_AS_NODE=1 ${launch} ${program}`);
  }
  return routed;
}
