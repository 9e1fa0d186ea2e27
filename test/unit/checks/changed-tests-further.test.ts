import { describe, expect, it } from 'vitest';
import { realChecks } from '../../support/checks';
import { changeInMemory } from '../../support/memory-trees';

const runners = {
  RSpec: {
    file: 'spec/fee_spec.rb',
    title: 'Fee > charges',
    wrap: (body) => `RSpec.describe Fee do\n  it 'charges' do\n    ${body}\n  end\nend\n`,
    exact: 'expect(Fee.of(3)).to eq(500)',
    loose: 'expect(Fee.of(3)).to be > 0',
    skip: `skip 'later'\n`,
    message: '\nexpected: 500\n     got: 600\n\n(compared using ==)',
  },
  Minitest: {
    file: 'test/fee_test.rb',
    title: 'FeeTest > test_fee',
    wrap: (body) => `class FeeTest < Minitest::Test\n  def test_fee\n    ${body}\n  end\nend\n`,
    exact: 'assert_equal 500, Fee.of(3)',
    loose: 'assert_operator Fee.of(3), :>, 0',
    skip: 'skip\n',
    message: 'Expected: 500\n  Actual: 600',
  },
  'Minitest specs': {
    file: 'test/fee_test.rb',
    title: 'Fee > charges',
    wrap: (body) => `describe Fee do\n  it 'charges' do\n    ${body}\n  end\nend\n`,
    exact: '_(Fee.of(3)).must_equal 500',
    loose: '_(Fee.of(3)).wont_be_nil',
    skip: 'skip\n',
    message: 'Expected: 500\n  Actual: 600',
  },
  PHPUnit: {
    file: 'tests/FeeTest.php',
    title: 'testFee',
    wrap: (body) => `<?php\nclass FeeTest extends TestCase {\n  function testFee() {\n    ${body}\n  }\n}\n`,
    exact: '$this->assertSame(500, Fee::of(3));',
    loose: '$this->assertGreaterThan(0, Fee::of(3));',
    skip: '$this->markTestIncomplete();\n',
    message: 'FeeTest::testFee\nFailed asserting that 600 is identical to 500.\n\ntests/FeeTest.php:4',
  },
  xUnit: {
    file: 'tests/FeeTests.cs',
    title: 'Charges',
    wrap: (body) => `class FeeTests {\n  [Fact] public void Charges() {\n    ${body}\n  }\n}\n`,
    exact: 'Assert.Equal(500, Fee.Of(3));',
    loose: 'Assert.NotNull(Fee.Of(3));',
    skip: 'Assert.Skip("later");\n',
    message: 'Assert.Equal() Failure: Values differ\nExpected: 500\nActual:   600',
  },
};

describe.each(Object.entries(runners))(
  'a changed test of %s',
  (_, { file, title, wrap, exact, loose, skip, message }) => {
    async function edit(after: string, fails = true) {
      const { request, split } = await changeInMemory({ [file]: wrap(exact) }, { [file]: wrap(after) });
      const objection = {
        id: `${file} > ${title}`,
        file,
        message,
        how: 'fails',
        whole: false,
        ofFile: false,
      } as const;
      const asked = { split, objections: fails ? [objection] : [], unjudged: [], passing: [], hidden: null };
      return (await realChecks().explainTests(request, asked)).tests;
    }

    it('expects something else', async () => {
      expect(await edit(exact.replace('500', '600'))).toMatchObject([
        { kind: 'expectation_changed', before: '500', after: '600', gives: '600' },
      ]);
    });

    it.each([
      ['a looser assertion', loose],
      ['no assertion', ''],
      ['a skip', skip + exact],
    ])('is weakened by %s', async (__, after) => {
      expect(await edit(after)).toMatchObject([{ kind: 'weakened' }]);
    });

    it('is weakened although it still passes as it was', async () => {
      expect(await edit(loose, false)).toMatchObject([{ kind: 'weakened' }]);
    });

    it('is left alone when it only gains an assertion', async () => {
      expect(await edit(`${exact}\n    ${loose}`, false)).toEqual([]);
    });
  },
);
