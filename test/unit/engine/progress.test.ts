import { expect, it } from 'vitest';
import { checkOf } from '../../../src/core/gate/runs';
import { withProgress } from '../../../src/engine/checking/progress';

it('says which long run is under way, and how long it took last time', async () => {
  const stored = new Map();
  const cache = {
    get: async (key) => stored.get(key),
    put: async (key, value) => void stored.set(key, value),
  };
  async function sitting(...runs: [string, number][]) {
    const said: string[] = [];
    const state = { folder: '', contract: { checks: { commands: ['test'] } } };
    const context: any = { state, cache, workspace: {}, record: async ({ why }) => void said.push(why) };
    for (const [purpose, duration_ms] of runs)
      await withProgress(checkOf('tree'), purpose, context, async () => ({
        outcomes: [{ duration_ms } as any],
      }));
    return said;
  }
  expect(await sitting(['Quick', 300], ['Here', 12_000], ['There', 30_000])).toEqual([
    'There (run 3; the longest so far took 12 s)',
  ]);
  expect(await sitting(['There', 1000], ['Quick', 300])).toEqual(['There (run 1; 30 s last time)']);
});
