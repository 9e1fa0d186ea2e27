import type { StaticChecks } from '../toolchain';
import { makefileNames, parseMakefile } from './makefile';

export const staticChecks: StaticChecks = {
  async declared(site) {
    const name = makefileNames.find((candidate) => site.files.includes(candidate));
    const targets = parseMakefile(name ? await site.read(name) : '').flatMap(({ kind, names }) =>
      kind === 'rule' ? names : [],
    );
    return ['typecheck', 'type-check', 'lint', 'vet']
      .filter((target) => targets.includes(target))
      .map((target) => ({ command: `make ${target}` }));
  },
};
