import { posix } from 'node:path';
import { named } from '../file-kinds';
import type { Site } from '../site';
import type { Detected, MakerSite, Toolchain } from '../toolchain';
import { makeDivider } from './divider';
import { followMake } from './follow';
import { makefileNames, parseMakefile } from './makefile';
import { staticChecks } from './static-checks';

const mixed = named(...makefileNames);

async function detectMake(site: Site): Promise<Detected> {
  const name = makefileNames.find((candidate) => site.files.includes(candidate));
  const rules = parseMakefile(name ? await site.read(name) : '').filter(({ kind }) => kind === 'rule');
  const target = ['test', 'check'].find((candidate) => rules.some(({ names }) => names.includes(candidate)));
  return { commands: target ? [`make ${target}`] : [] };
}

/** Targets that are named for an output or for such a task, and shell scripts of that kind. */
async function makers(site: MakerSite): Promise<string[]> {
  const { project, folder, outputs, scripts } = site;
  const file = makefileNames.map((name) => posix.join(folder, name)).find((path) => project.has(path));
  const entries = parseMakefile((file && (await project.read(file))) ?? '');
  const targets = entries.flatMap(({ kind, names }) => (kind === 'rule' ? names : []));
  const files = targets.filter(
    (name) => /^[\w./-]+$/.test(name) && outputs.includes(posix.join(folder, name)),
  );
  return [
    ...(files.length > 0 ? [`make ${files.join(' ')}`] : []),
    ...targets.filter((name) => site.isTask(name)).map((name) => `make ${name}`),
    ...scripts.filter((script) => script.endsWith('.sh')).map((script) => `bash ${script}`),
  ];
}

export const make: Toolchain = {
  files: { source: [], mixed },
  detectOtherwise: detectMake,
  commands: { follow: followMake },
  copy: { makers },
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
  staticChecks,
};
