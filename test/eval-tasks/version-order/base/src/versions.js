/** -1, 0 or 1. Both versions are valid, such as 1.4.0 or 2.0.0-rc.1+build.5. */
export function compareVersions(a, b) {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function newest(versions) {
  return [...versions].sort(compareVersions).at(-1);
}
