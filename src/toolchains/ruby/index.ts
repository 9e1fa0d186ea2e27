// Ruby projects, tested with RSpec or Minitest.
import path, { posix } from 'node:path';
import { concerns } from '../concerns';
import { named } from '../file-kinds';
import type { Attachment, Job } from '../runner';
import type { Toolchain } from '../toolchain';
import { detect } from './detect';
import reporter from './reporters/panda_report.rb?text';
import { syntax } from './syntax';

const likelyTests = named(String.raw`[^/]*_(test|spec)\.rb`);

function attach(job: Job): Attachment {
  if (!concerns(job, /^(ruby|rake|rspec|rails|bundle|minitest)$/, ['Gemfile', 'Rakefile', '.rspec']))
    return {};
  const folder = path.join(job.hooks, 'ruby');
  // RUBYOPT has no quoting, so a folder with a space in its path has to go on the search path.
  const hasSpace = /\s/.test(folder);
  const option = `-r${hasSpace ? 'panda_report' : path.join(folder, 'panda_report.rb')}`;
  const only = job.only?.map((file) => path.join(job.root, file).replaceAll(path.sep, '/')) ?? [];
  return {
    files: {
      'ruby/panda_report.rb': reporter,
      'ruby/settings.txt': [job.reports, option, ...only].join('\n'),
    },
    options: { RUBYOPT: option },
    paths: hasSpace ? { RUBYLIB: folder } : {},
    interpreters: { programs: ['ruby', 'bundle', 'rake', 'rspec'], variable: 'RUBYOPT' },
  };
}

export const ruby: Toolchain = {
  files: {
    source: ['rb', 'rake', 'gemspec'],
    manifests: ['Gemfile'],
    marks: ['.rspec', 'Rakefile'],
    locks: ['Gemfile.lock'],
    madeLocks: ['Gemfile.lock'],
    settings: named(String.raw`\.rspec|\.simplecov|Rakefile`),
    likelyTests,
    // Classes are loaded by name, so nothing would show that the program uses `app/models/ab_test.rb`.
    isCode: (file) => /^(lib|app)\/.*\.rb$/.test(file),
    holdsTests: (file) => likelyTests.test(file) || /(^|\/)(test|spec)_(?!helper)[^/]*\.rb$/.test(file),
    shadows: /^lib\/(minitest|rspec)(\.rb$|\/(autorun|test|assertions|core|expectations)\b)/,
    newTests: () => ({ beside: [], folders: ['test', 'spec'] }),
    installedIfIgnored: ['.bundle', 'vendor/bundle'],
    generated: (folder, has) =>
      posix.basename(folder) === 'coverage' && has(folder, '.resultset.json') ? 'cache' : null,
  },
  detect,
  commands: {
    plain: [/^(rubocop|standardrb|ruby (--check|-c))( |$)/],
    wrappers: /^bundle exec$/,
    interpreters: /^ruby$/,
    testWords: ['minitest'],
  },
  // A Rakefile may run anything, so `rake test` is known only by what it then reports.
  runners: [
    { name: 'rspec', command: /^rspec( |$)/ },
    { name: 'minitest', command: /^(minitest|(ruby \S*)?rails test)( |$)/ },
  ],
  attach,
  output: {
    cannotStart: [
      /(?:Could not find gem '|Could not find .* in (?:locally installed gems|any of the sources)|Could not locate Gemfile|Don't know how to build task).*$/m,
    ],
    foundNothing: /No examples found/,
    floor: {
      missed:
        /is below the expected minimum coverage|coverage has dropped by|SimpleCov failed with exit [23] /,
    },
  },
  variables: { searchPaths: ['RUBYLIB'] },
  syntax,
  modules: {
    refersTo(module, { path: user, lines }) {
      const required = lines.flatMap((line) => [
        ...line.matchAll(/\b(require_relative|require|load|autoload)\b.*?['"](.+?)(?:\.rb)?['"]/g),
      ]);
      return Promise.resolve(
        required.some(([, how, name = '']) =>
          how === 'require_relative'
            ? posix.join(user, '..', name) === module
            : `/${module}`.endsWith(posix.join('/', name)),
        ),
      );
    },
  },
  setUp: { candidates: (name) => [`${name}.rb`] },
  dependencies: {
    declaredIn: (file) => (/(^|\/)Gemfile(\.lock)?$/.test(file) ? (text) => [['', text]] : null),
    installer: /^bundle install( |$)/,
  },
};
