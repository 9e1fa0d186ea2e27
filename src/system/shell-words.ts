export function quoteForShell(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * A program's absolute path as the first word of a command. On Windows the shell may be cmd, PowerShell or Git Bash.
 * PowerShell takes a line that starts with a quote for a string, so only the folders that need quotes get them.
 */
export function programWord(file: string, platform: NodeJS.Platform): string {
  if (platform !== 'win32') return quoteForShell(file);
  return file
    .split(/[\\/]/)
    .map((part) => (/^[\w.:-]*$/.test(part) ? part : `"${part}"`))
    .join('/');
}

/** How to start a script with no shell. Without `call`, cmd drops the first and the last quote of its line. */
export function directCall(script: string, platform: NodeJS.Platform): { command: string; args: string[] } {
  return platform === 'win32'
    ? { command: 'cmd', args: ['/d', '/c', 'call', script] }
    : { command: script, args: [] };
}

/** A path as one word of a command, in the shell that runs checks. */
export function pathWord(path: string, platform = process.platform): string {
  if (platform === 'win32') return `"${path.replaceAll('/', '\\')}"`;
  return /^[\p{L}\p{N}_@./+-]+$/u.test(path) ? path : quoteForShell(path);
}

/** A command with one variable set. The value must need no quotes. */
export function withVariable(
  name: string,
  value: string,
  command: string,
  platform = process.platform,
): string {
  return platform === 'win32' ? `set "${name}=${value}" && ${command}` : `${name}=${value} ${command}`;
}

/** How a command names a script in the current folder. */
export const localScript = (name: string, platform = process.platform): string =>
  platform === 'win32' ? name : `./${name}`;
