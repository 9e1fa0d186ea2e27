/** The TCP ports that `netstat -an` shows as listening. Null if it showed nothing at all. */
export function listeningPorts(netstat: string): number[] | null {
  if (!/^Proto\b/m.test(netstat)) return null;
  return [...new Set([...netstat.matchAll(/\.(\d+)\s+\S+\s+LISTEN/g)].map(([, port]) => Number(port)))];
}

/**
 * macOS cannot give a process a loopback of its own, so the ports on which something already listens are
 * closed to it instead. In a profile, the last rule that matches wins.
 */
export function seatbeltProfile(writable: string[], closedPorts: number[]): string {
  const folders = writable.map((folder) => `(subpath ${JSON.stringify(folder)})`).join(' ');
  return [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    `(allow file-write* ${folders} (regex #"^/dev/(null|zero|tty.*|ptmx|fd/.*|std(out|err)|dtracehelper)$"))`,
    '(deny appleevent-send)',
    '(deny lsopen)',
    '(deny network*)',
    // A server that binds every address does not match `localhost`.
    '(allow network-bind network-inbound (local ip "*:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    `(allow network* ${folders})`,
    ...closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
  ].join('\n');
}
