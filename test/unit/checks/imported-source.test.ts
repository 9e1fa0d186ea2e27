import { expect, it } from 'vitest';
import { importedSource } from '../../../src/checks/imported-source';
import { changeInMemory } from '../../support/memory-trees';

it("takes a crate's root for what its tests load, also beside a file that only shares a name", async () => {
  const { request } = await changeInMemory(
    {
      'Cargo.toml': '[package]\nname = "wrap"\n',
      'src/lib.rs': 'pub fn indent() {}\n',
      'tools/indent.rs': 'fn main() {}\n',
      'tests/indent.rs': 'use wrap::indent;\n#[test]\nfn works() { indent(); }\n',
    },
    {},
  );
  expect(await importedSource({ ...request, tree: request.base, ran: null })).toContain('src/lib.rs');
});
