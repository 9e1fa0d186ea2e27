export function quotedForSh(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * A program's absolute path as the first word of a command. On Windows the shell may be cmd, PowerShell or Git Bash.
 * PowerShell takes a line that starts with a quote for a string, so only the folders that need quotes get them.
 */
export function programWord(file: string, platform: NodeJS.Platform): string {
  if (platform !== 'win32') return quotedForSh(file);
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
