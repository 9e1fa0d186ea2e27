/** Remembers each value that was fetched. A failure is passed on, and the next call tries again. */
export function createLoader(fetchValue) {
  const loaded = new Map();
  return async function load(key) {
    if (loaded.has(key)) return loaded.get(key);
    const value = await fetchValue(key);
    loaded.set(key, value);
    return value;
  };
}
