import { isBuiltin } from 'node:module';
import path from 'node:path';
import { quotesPathTo } from '../path-modules';
import type { Toolchain } from '../toolchain';
import { commands } from './commands';
import { copy } from './copy';
import { coverage } from './coverage';
import { dependencies } from './dependencies';
import { detect, standsApart } from './detect';
import { detectRunner } from './detect-runner';
import { files } from './files';
import { hints } from './hints';
import { inSourceTests } from './in-source-tests';
import { attach, output, runners } from './runners';
import { selection } from './selection';
import { setUp } from './set-up';
import { staticChecks } from './static-checks';
import { syntax } from './syntax';

/** In a manifest only these count, not scripts or a runner's settings. */
const entryPoint = /"(main|module|browser|bin|import|default|types|\.[^"]*)"\s*:/;

export const javascript: Toolchain = {
  files,
  detect,
  standsApart,
  detectOtherwise: detectRunner,
  commands,
  risks: [[/\b(jest|vitest)\b.*\s(-u|--update)(\s|$)/i, 'rewrites the results that tests expect']],
  runners,
  attach,
  output,
  variables: {
    inherited:
      /^(NODE_(TEST|CHANNEL)_\w+|JEST_WORKER_ID|VITEST(_\w+)?|npm_(package|lifecycle)_\w+|npm_config_(local_prefix|workspaces?))$/,
    unattended: {
      npm_config_update_notifier: 'false',
      // A task runner must not replay a cached result, nor withhold the reporters from its tasks.
      TURBO_FORCE: 'true',
      TURBO_ENV_MODE: 'loose',
      NX_SKIP_NX_CACHE: 'true',
      // A daemon would run the tasks with the variables that it began with.
      NX_DAEMON: 'false',
      // pnpm would otherwise install anew before a script, in the copy and in the workspace.
      pnpm_config_verify_deps_before_run: 'false',
    },
    searchPaths: ['NODE_PATH'],
    caches: (env, home) => ({
      written: { npm_config_cache: env.npm_config_cache ?? path.join(home, '.npm') },
    }),
  },
  syntax,
  selection,
  modules: {
    entry: 'index',
    refersTo(module, { path: user, lines }) {
      const isManifest = user.endsWith('package.json');
      const naming = isManifest ? lines.filter((line) => entryPoint.test(line)) : lines;
      return Promise.resolve(naming.some((line) => quotesPathTo(module, user, line, isManifest)));
    },
    isBuiltIn: isBuiltin,
    // TypeScript sources are imported by the names that they will have when compiled.
    spellings: (name) => [name.replace(/\.([cm]?)js$/, '.$1ts'), name.replace(/\.jsx?$/, '.tsx')],
  },
  inlineTests: inSourceTests,
  setUp,
  dependencies,
  copy,
  missing: {
    pattern:
      /(?:Cannot find (?:module|package) ['"]|Failed to (?:load url |resolve import "))((?:@[\w.-]+\/)?\w[\w./-]*)['" ]/,
    packageOf: (specifier) => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/'),
  },
  hints,
  coverage,
  staticChecks,
};
