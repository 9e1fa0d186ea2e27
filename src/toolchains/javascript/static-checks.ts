import { asRecord } from '../data';
import type { StaticChecks } from '../toolchain';
import { packageManager } from './detect';
import { parseManifest } from './package-scripts';

const names =
  /^((test:|check:|lint:)?(type-?check|types|tsc)|check-?types|type:check|check:type|lint|lint:check|(test|check):lint|build)$/;

export const staticChecks: StaticChecks = {
  async declared(site) {
    const scripts = asRecord(parseManifest(await site.read('package.json')).scripts);
    const manager = await packageManager(site);
    return Object.keys(scripts)
      .filter((name) => names.test(name))
      .map((name) => ({ command: `${manager} run ${name}` }));
  },
  writers: [/^(prettier|tsc|rollup|webpack|babel)( .*)? -w( |$)/, /^(dprint|deno) fmt(?!.*--check)/],
};
