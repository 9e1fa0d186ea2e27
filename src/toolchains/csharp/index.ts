// C# has no runner here. Its tests report through JUnit XML.
import { named } from '../file-kinds';
import type { Toolchain } from '../toolchain';
import { syntax } from './syntax';

export const csharp: Toolchain = {
  files: {
    source: ['cs'],
    locks: ['packages.lock.json'],
    likelyTests: named(String.raw`[^/]*[a-z]Tests?\.cs`),
    newTests: () => ({ beside: ['*{Test,Tests}.cs'], folders: ['test', 'tests'] }),
  },
  commands: { plain: [/^dotnet (build|lint)( |$)/] },
  syntax,
};
