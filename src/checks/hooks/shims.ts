import path from 'node:path';
import which from 'which';

const interpreters = ['node', 'python', 'python3', 'pytest'];
const toolchains = ['go', 'cargo'];

export const quoteForShell = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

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

/** Scripts often assign NODE_OPTIONS or PYTHONPATH outright, which would drop the hooks. */
function interpreterShim(name: string, hooks: string, nodeOption: string): string {
  const [variable, separator, value] =
    name === 'node' ? ['NODE_OPTIONS', ' ', nodeOption] : ['PYTHONPATH', ':', path.join(hooks, 'python')];
  return `hook=${quoteForShell(value)}
if [ -n "$PANDA_CHECK_REPORTS" ]; then
  case "$${variable}" in *"$hook"*) ;; *) export ${variable}="$hook\${${variable}:+${separator}$${variable}}" ;; esac
fi
exec ${name} "$@"
`;
}

function toolchainShim(name: string, hooks: string, program: string): string {
  const launch = [process.execPath, path.join(hooks, `${name}.cjs`)];
  if (process.platform === 'win32') {
    const words = [...launch, program].map((word) => `"${word}"`).join(' ');
    return `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@${words} %*\r\n`;
  }
  return `case " $* " in *" test "* | *" t "*) ;; *) exec ${name} "$@" ;; esac
ELECTRON_RUN_AS_NODE=1 exec ${[...launch, name].map(quoteForShell).join(' ')} "$@"
`;
}

/** The text of each shim by its path. A program that is not installed gets none, and so stays missing. */
export function shimFiles(hooks: string, searchPath: string, nodeOption: string): Record<string, string> {
  const windows = process.platform === 'win32';
  const files: Record<string, string> = {};
  for (const name of windows ? toolchains : [...interpreters, ...toolchains]) {
    const program = which.sync(name, { path: searchPath, nothrow: true });
    if (program === null) continue;
    const folder = path.join(hooks, 'shims', name);
    const body = toolchains.includes(name)
      ? toolchainShim(name, hooks, program)
      : interpreterShim(name, hooks, nodeOption);
    files[path.join(folder, windows ? `${name}.cmd` : name)] = windows ? body : leaveThePath(folder) + body;
  }
  return files;
}

const outsideQuotes = String.raw`^(?:[^'"]|"[^"]*"|'[^']*')*`;

/** A command that names a program by its path, or sets a search path itself, would go past the shims. */
export function routeThroughShims(command: string, hooks: string): string {
  if (process.platform === 'win32') return command;
  const launch = (tool: string): string =>
    [process.execPath, path.join(hooks, `${tool}.cjs`)].map(quoteForShell).join(' ');
  const pythonPath = new RegExp(String.raw`(?<!\S)(?=PYTHONPATH=)(?<=${outsideQuotes})PYTHONPATH=`, 'g');
  const toolchain = new RegExp(
    String.raw`(?<=^|&& |; |\w=\S* )(?<=${outsideQuotes})((?:[^\s'"=]*/)?(go|cargo)) (?=test\b)`,
    'g',
  );
  return command
    .replace(pythonPath, (name) => `${name}${quoteForShell(path.join(hooks, 'python'))}:`)
    .replace(
      toolchain,
      (_, program: string, tool: string) => `ELECTRON_RUN_AS_NODE=1 ${launch(tool)} ${program} `,
    );
}
