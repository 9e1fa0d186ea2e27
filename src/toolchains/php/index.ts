// PHP projects, tested with PHPUnit.
import { existsSync } from 'node:fs';
import path, { posix } from 'node:path';
import { dataDivider, jsonFormat } from '../data-divider';
import { named } from '../file-kinds';
import type { Site } from '../site';
import type { Detected, Toolchain } from '../toolchain';
import { followScripts } from './composer';
import { attach, configurations } from './phpunit';
import { syntax } from './syntax';

const likelyTests = named(String.raw`[^/]*[a-z]Tests?\.php`);

async function detect({ files, read, root, folder }: Site): Promise<Detected> {
  const isConfigured = configurations.some((name) => files.includes(name));
  const tests = files.find((file) => /^[Tt]ests?\/.*Test\.php$/.test(file))?.split('/')[0];
  const manifest = await read('composer.json');
  // Pest shares PHPUnit's configuration, and its tests do not run without it.
  if ((!isConfigured && tests === undefined) || manifest.includes('"pestphp/pest"')) return {};
  const program = existsSync(path.join(root, folder, 'vendor/bin/phpunit'))
    ? 'php vendor/bin/phpunit'
    : 'phpunit';
  return { commands: [isConfigured ? program : `${program} ${tests ?? ''}`] };
}

export const php: Toolchain = {
  files: {
    source: ['php'],
    manifests: ['composer.json'],
    marks: configurations,
    locks: ['composer.lock'],
    settings: named(String.raw`phpunit(\.dist)?\.xml(\.dist)?`),
    mixed: named(String.raw`composer\.json`),
    likelyTests,
    // Classes are loaded by name, so nothing would show that the program uses `src/AbTest.php`.
    isCode: (file) => /^(src|app|lib)\/(?!(.*\/)?[Tt]ests\/).*\.php$/.test(file),
    holdsTests: (file) => /Tests?\.php$/.test(file),
    newTests: () => ({ beside: ['*Test.php'], folders: ['tests', 'test'] }),
    installedIfIgnored: ['vendor/autoload.php'],
    caches: /^\.phpunit(\.result)?\.cache$/,
  },
  detect,
  commands: {
    plain: [/^(phpstan|psalm|phpcs|php-cs-fixer|pint|parallel-lint|php -l)( |$)/],
    unwrap(program, words) {
      const at =
        program === 'php'
          ? words.findIndex((word) => /(^|\/)(vendor\/bin\/[\w-]+|phpunit(\.phar)?)$/.test(word))
          : -1;
      return at > 0 ? [words[at]?.replace(/\.phar$/, '') ?? '', ...words.slice(at + 1)] : null;
    },
    interpreters: /^php$/,
    launchers: /(^|\/)vendor\/bin\//,
    follow: followScripts,
  },
  runners: [{ name: 'phpunit', command: /^phpunit( |$)(?!.*--list-)/, replacesReporters: true }],
  attach,
  output: {
    cannotStart: [/^Could not open input file: .*$/m, /^Cannot open (?:file|bootstrap script) ".*$/m],
    foundNothing: /No tests executed/,
  },
  syntax,
  setUp: {
    dividerFor(file, reaches) {
      if (posix.basename(file) !== 'composer.json') return null;
      const scripts = reaches.flatMap(({ scripts: reached }) => [...(reached.get(file) ?? [])]);
      return dataDivider(jsonFormat, () => scripts.map((name) => ['scripts', name]));
    },
    loadingFlags: /^--(bootstrap|configuration)$/,
    loadingKeys: ['bootstrap'],
  },
  dependencies: {
    declaredIn: (file) => (posix.basename(file) === 'composer.lock' ? (text) => [['', text]] : null),
    installer: /^composer install( |$)/,
  },
};
