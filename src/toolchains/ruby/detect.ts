import type { Site } from '../site';
import type { Detected } from '../toolchain';

const everyTest = `ruby -Ilib -Itest -e "Dir['test/**/{*_test,test_*}.rb'].sort.each { |file| require './' + file }"`;

export async function detect({ files, read }: Site): Promise<Detected> {
  const hasSpecs = files.some((file) => /^spec\/.*_spec\.rb$/.test(file));
  const hasTests = files.some((file) => /^test\/(.*\/)?(test_(?!helper)[^/]*|[^/]*_test)\.rb$/.test(file));
  const hasTask = /\bTestTask\b|\bHoe\.spec\b|\btask\W+test\b/.test(await read('Rakefile'));
  // Minitest has specs too, which the Rakefile then runs.
  const helper = await read('spec/spec_helper.rb');
  const usesRspec =
    hasSpecs &&
    (files.includes('.rspec') || !(hasTask || /\bminitest\b/.test(helper)) || helper.includes('RSpec'));

  const commands = usesRspec ? ['rspec'] : [];
  if (hasTests && files.includes('bin/rails')) commands.push('ruby bin/rails test');
  else if (hasTask && (hasTests || (hasSpecs && !usesRspec))) commands.push('rake test');
  else if (hasTests) commands.push(everyTest);
  return {
    commands: commands.map((command) => (files.includes('Gemfile') ? `bundle exec ${command}` : command)),
  };
}
