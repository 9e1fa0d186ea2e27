import picomatch from 'picomatch';

/** A pattern is a file, a folder (with or without its final slash) or a glob, from the repository's root. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const cleaned = patterns.map((pattern) => pattern.replace(/^(\.\/)+/, '').replace(/\/+$/, ''));
  if (cleaned.some((pattern) => pattern === '' || pattern === '.')) return () => true;
  const glob = picomatch(
    cleaned.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true, nonegate: true },
  );
  // Names such as `app/[id]/page.tsx` look like globs, so each pattern also stands for itself.
  return (path) =>
    cleaned.some((pattern) => path === pattern || path.startsWith(`${pattern}/`)) || glob(path);
}
