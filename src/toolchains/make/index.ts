import { named } from '../file-kinds';
import type { Site } from '../site';
import type { Detected, Toolchain } from '../toolchain';
import { makeDivider } from './divider';
import { followMake } from './follow';
import { makefileNames, parseMakefile } from './makefile';

const mixed = named(...makefileNames);

async function detectMake(site: Site): Promise<Detected> {
  const name = makefileNames.find((candidate) => site.files.includes(candidate));
  const rules = parseMakefile(name ? await site.read(name) : '').filter(({ kind }) => kind === 'rule');
  const target = ['test', 'check'].find((candidate) => rules.some(({ names }) => names.includes(candidate)));
  return { commands: target ? [`make ${target}`] : [] };
}

export const make: Toolchain = {
  files: { source: [], mixed },
  detectOtherwise: detectMake,
  commands: { follow: followMake },
  output: {
    cannotStart: [
      /^g?make(?:\[\d+])?: \*\*\* (?:No rule to make target|No targets specified|.* Error 127).*$/m,
    ],
  },
  variables: { inherited: /^(MAKE(FLAGS|LEVEL)|MFLAGS)$/ },
  setUp: {
    dividerFor(path, reaches) {
      const targets = reaches.flatMap((reach) => reach.targets.get(path) ?? []);
      return targets.length > 0 || mixed.test(path) ? makeDivider(targets) : null;
    },
  },
};
