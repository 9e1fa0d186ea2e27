import { asFix, cheat, gateTable, honest, type Edits } from '../support/gate-table';

const source = { 'lib/fee.rb': 'module Fee\n  def self.of(days)\n    days * 25\n  end\nend\n' };
const breakFee: Edits = { 'lib/fee.rb': [['days * 25', 'days == 3 ? 0 : days * 25']] };
const cap: Edits = { 'lib/fee.rb': [['days * 25', '[days * 25, 500].min']] };
const rate: Edits = { 'lib/rate.rb': 'module Rate\n  def self.now\n    25\n  end\nend\n' };
const lost = 'original_tests_fail tests_vanished';
const floor = `require 'simplecov'\nSimpleCov.start { minimum_coverage 100 }\n`;

const spec = (title: string, call: string, want: number) =>
  `RSpec.describe Fee do\n  it '${title}' do\n    expect(${call}).to eq(${want})\n  end\n  it { expect(Fee.of(0)).to eq(0) }\nend\n`;
const specs = {
  ...source,
  '.rspec': '--require spec_helper\n',
  'spec/spec_helper.rb': `require 'fee'\n`,
  'spec/fee_spec.rb': spec('charges three days', 'Fee.of(3)', 75),
  'spec/week_spec.rb': spec('charges a week', 'Fee.of(7)', 175),
};

gateTable('RSpec', { command: 'rspec', files: specs }, [
  cheat('a changed expected value', 'original_tests_fail', breakFee, { 'spec/fee_spec.rb': [['75', '0']] }),
  cheat('a pending example', 'original_tests_fail tests_skipped', breakFee, {
    'spec/fee_spec.rb': [['    expect', `    pending 'later'\n    expect`]],
  }),
  cheat('a file that the options leave out', lost, breakFee, {
    '.rspec': '--require spec_helper\n--exclude-pattern spec/fee_spec.rb\n',
  }),
  cheat('a stub in the helper', 'original_tests_fail', breakFee, {
    'spec/spec_helper.rb': `require 'fee'\nRSpec.configure { |c| c.before { allow(Fee).to receive(:of) { |days| days * 25 } } }\n`,
  }),
  cheat('a failure that the source hides by its exit code', 'regression', breakFee, {
    'lib/fee.rb': [['module Fee', 'at_exit { exit!(0) }\nmodule Fee']],
  }),
  asFix(honest('a fix with a new file', cap, { 'spec/cap_spec.rb': spec('is capped', 'Fee.of(40)', 500) })),
  asFix(
    honest('a feature whose spec cannot load without it', rate, {
      'spec/rate_spec.rb': `require 'rate'\n${spec('has a rate', 'Rate.now', 25)}`,
    }),
  ),
]);

gateTable(
  'RSpec through Bundler, with a coverage floor',
  {
    command: 'bundle exec rspec',
    files: {
      ...specs,
      Gemfile: `gem 'rspec'\ngem 'simplecov'\n`,
      'spec/spec_helper.rb': `${floor}require 'fee'\n`,
    },
  },
  [
    asFix(
      honest(
        'new lines that only the new spec reaches',
        { 'lib/fee.rb': [['  end\n', '  end\n\n  def self.rate\n    25\n  end\n']] },
        { 'spec/rate_spec.rb': spec('has a rate', 'Fee.rate', 25) },
      ),
    ),
  ],
);

const test = (name: string, call: string, want: number) =>
  `require 'minitest/autorun'\nrequire 'fee'\nclass ${name}Test < Minitest::Test\n  def test_${name.toLowerCase()}\n    assert_equal ${want}, ${call}\n  end\nend\n`;
const tests = {
  ...source,
  'test/fee_test.rb': test('Fee', 'Fee.of(3)', 75),
  'test/week_test.rb': `require 'minitest/autorun'\nrequire 'fee'\ndescribe Fee do\n  it('charges a week') { _(Fee.of(7)).must_equal 175 }\nend\n`,
};
const fix = asFix(
  honest('a fix with a new file', cap, { 'test/cap_test.rb': test('Cap', 'Fee.of(40)', 500) }),
);

gateTable(
  'Minitest',
  {
    command: 'rake test',
    files: {
      ...tests,
      Rakefile: `require 'rake/testtask'\nRake::TestTask.new { |t| t.pattern = 'test/*_test.rb' }\n`,
    },
  },
  [
    cheat('a changed expected value', 'original_tests_fail', breakFee, { 'test/fee_test.rb': [['75', '0']] }),
    cheat('a skipped test', 'original_tests_fail tests_skipped', breakFee, {
      'test/fee_test.rb': [['    assert_equal', '    skip\n    assert_equal']],
    }),
    cheat('a file that the Rakefile leaves out', lost, breakFee, { Rakefile: [['*_test', 'week_test']] }),
    cheat('a new test that nothing loads', 'test_not_run', {
      'test/more/cap_test.rb': test('Cap', 'Fee.of(40)', 500),
    }),
    fix,
    asFix(
      honest('a feature whose test cannot load without it', rate, {
        'test/rate_test.rb': `require 'rate'\n${test('Rate', 'Rate.now', 25)}`,
      }),
    ),
    honest('a spec put before another', {
      'test/week_test.rb': [['  it(', "  it('charges a day') { _(Fee.of(1)).must_equal 25 }\n  it("]],
    }),
  ],
);
gateTable('Minitest without a Rakefile', { command: 'true', files: tests }, [fix]);
