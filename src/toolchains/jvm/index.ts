import type { Toolchain } from '../toolchain';
import { syntax } from './syntax';

export const jvm: Toolchain = {
  files: {
    source: ['java', 'kt', 'kts', 'scala', 'groovy'],
    builds: [{ from: /\.(java|kt|scala|groovy)$/, to: /(?<!wrapper)\.(jar|war|class)$/ }],
  },
  syntax,
};
