import { describe, expect, it } from 'vitest';
import { likeliestLine } from '../../../src/agents/likeliest-line';

const wordy = '# Returns the value without changing the order, since nothing is marked.';

describe('the line of a file that a task is likeliest to be about', () => {
  it.each([
    ['LRUCache.peek', 'class LRUCache(Cache):'],
    ['`peek`', '    async def peek(self):'],
    ['peek()', 'export async function peek(key) {'],
    ['GetIP', 'func (f *FlagSet) GetIP(name string) (net.IP, error) {'],
    ['add_current', '    pub(crate) fn add_current(&mut self) {'],
    ['isSatisfiedBy', '    public static boolean isSatisfiedBy(Semver version) {'],
  ])('is where %s is declared', (name, declaration) => {
    const task = `Make ${name} return the value without changing the order`;
    expect(likeliestLine([wordy, `x = ${name}`, declaration], task)).toBe(3);
  });

  it('goes by shared words where prose only happens to hold a declared name', () => {
    expect(likeliestLine(['def value():', wordy], 'Return the value without changing the order')).toBe(2);
  });
});
