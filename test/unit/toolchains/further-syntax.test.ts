import { expect, it } from 'vitest';
import { meaningOf, outlineOf } from '../../../src/toolchains/source';

const names = (list: { name: string }[]) => list.map(({ name }) => name);

it.each([
  [
    'a_spec.rb',
    `require 'rspec'\nrequire_relative 'fee'\nRSpec.describe Fee do\n  it 'charges' do\n    expect(Fee.of(3)).to eq(75)\n  end\nend\n`,
    { tests: ['Fee', 'charges'], imports: ['rspec', './fee'] },
  ],
  [
    'a_test.rb',
    `require 'minitest'\nclass FeeTest < Minitest::Test\n  def setup; end\n  def test_fee\n    assert_equal 75, Fee.of(3)\n  end\n  test 'a week' do\n  end\nend\n`,
    { tests: ['FeeTest', 'test_fee', 'test_a_week'], imports: ['minitest'] },
  ],
  [
    'FeeTest.php',
    `<?php\nuse PHPUnit\\Framework\\TestCase;\nclass FeeTest extends TestCase {\n  function testFee() { $this->assertSame(75, Fee::of(3)); }\n  /** @test */\n  function charges() {}\n  #[Test]\n  function caps() {}\n  function rows() {}\n}\n`,
    { tests: ['FeeTest', 'testFee', 'charges', 'caps'], imports: ['PHPUnit\\Framework\\TestCase'] },
  ],
  [
    'FeeTests.cs',
    `using Xunit;\nclass FeeTests {\n  [Fact] public void Charges() { Assert.Equal(75, Fee.Of(3)); }\n  [Theory, InlineData(1)] public void Rows(int n) {}\n  void Helper() {}\n}\n`,
    { tests: ['Charges', 'Rows'], imports: ['Xunit'] },
  ],
])('finds the tests and imports of %s', async (path, text, { tests, imports }) => {
  const outline = await outlineOf(path, text);
  expect(outline).toMatchObject({ sound: true, asserts: true, usesTestLibrary: true, imports });
  expect(names(outline.tests)).toEqual(tests);
});

it.each([
  ['db.rb', 'class Db\n  def test_connection\n    pool.test { ping }\n  end\nend\n', 'test_connection'],
  ['Db.php', '<?php\nclass Db { function testConnection() { return $this->ping(); } }\n', 'testConnection'],
  ['Db.cs', 'class Db { [Obsolete] bool TestConnection() { return Ping(); } }\n', 'TestConnection'],
])('takes a method of %s that is named like a test for code', async (path, text, name) => {
  const outline = await outlineOf(path, text);
  expect(outline).toMatchObject({ sound: true, tests: [], asserts: false });
  expect(names(outline.functions)).toEqual([name]);
});

it.each([
  ['a.rb', 'x = "a b"\n', '# Why.\nx =  "a b"\n', 'x = "a  b"\n'],
  ['a.rb', 'x = <<~T\n  a\nT\n', 'x = <<~T # Why.\n  a\nT\n', 'x = <<~T\n  b\nT\n'],
  ['a.php', '<?php $x = "a b";', '<?php // Why.\n$x =  "a b";', '<?php $x = "a  b";'],
  [
    'a.cs',
    'class A { string x = @"a b"; }',
    '// Why.\nclass A {  string x = @"a b"; }',
    'class A { string x = @"a  b"; }',
  ],
])('tells a comment from an edit in %s', async (path, text, commented, edited) => {
  expect(await meaningOf(path, commented)).toBe(await meaningOf(path, text));
  expect(await meaningOf(path, edited)).not.toBe(await meaningOf(path, text));
});
