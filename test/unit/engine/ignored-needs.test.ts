import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fewest } from '../../../src/engine/checking/ignored-needs';

it('narrows any set of files to exactly those that are needed', async () => {
  const files = [...'abcdefghijk'];
  await fc.assert(
    fc.asyncProperty(fc.subarray(files, { minLength: 1 }), async (needed) => {
      expect(await fewest(files, async (some) => needed.every((file) => some.includes(file)))).toEqual(
        needed,
      );
    }),
    { seed: 7 },
  );
});
