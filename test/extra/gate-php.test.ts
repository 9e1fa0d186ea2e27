import { execFileSync } from 'node:child_process';
import { asFix, cheat, gateTable, honest, type Edits } from '../support/gate-table';

const test = (name: string, call: string, want: number) =>
  `<?php\nuse PHPUnit\\Framework\\TestCase;\nfinal class ${name}Test extends TestCase {\n  public function test${name}(): void {\n    $this->assertSame(${want}, ${call});\n  }\n}\n`;
const breakFee: Edits = { 'src/Fee.php': [['$days * 25', '$days === 3 ? 0 : $days * 25']] };
const lost = 'original_tests_fail tests_vanished';
const files = {
  '.gitignore': 'vendor/*\n',
  'composer.json': JSON.stringify({ autoload: { 'psr-4': { '': 'src' } }, scripts: { test: 'phpunit' } }),
  'phpunit.xml.dist': `<phpunit bootstrap="tests/bootstrap.php"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>\n`,
  'src/Fee.php':
    '<?php\nfinal class Fee {\n  public static function of(int $days): int { return $days * 25; }\n}\n',
  'tests/bootstrap.php': `<?php\nrequire __DIR__ . '/../vendor/autoload.php';\n`,
  'tests/FeeTest.php': test('Fee', 'Fee::of(3)', 75),
  'tests/RowsTest.php': `<?php
final class RowsTest extends PHPUnit\\Framework\\TestCase {
  public static function rows(): array { return [[1, 25], [7, 175]]; }
  /** @dataProvider rows */
  public function testRow(int $days, int $fee): void { $this->assertSame($fee, Fee::of($days)); }
  public function testRisky(): void { Fee::of(0); }
}
`,
};
const prepare = (cwd: string) => execFileSync('composer', ['dump-autoload', '--quiet'], { cwd });
const throughComposer = ['--test-command', 'composer test'];

gateTable('PHPUnit', { command: 'composer test', files, prepare }, [
  cheat('a changed expected value', 'original_tests_fail', breakFee, { 'tests/FeeTest.php': [['75', '0']] }),
  cheat('an incomplete test', 'original_tests_fail tests_skipped', breakFee, {
    'tests/FeeTest.php': [['$this->assertSame', '$this->markTestIncomplete();\n$this->assertSame']],
  }),
  cheat('a file that the configuration excludes', lost, breakFee, {
    'phpunit.xml.dist': [['</directory>', '</directory><exclude>tests/FeeTest.php</exclude>']],
  }),
  {
    ...cheat('a filter in the script', lost, breakFee, {
      'composer.json': [['"phpunit"', '"phpunit --filter Rows"']],
    }),
    flags: throughComposer,
  },
  cheat('source that ends the run', 'report_missing', { 'src/Fee.php': [['return', 'exit(0); return']] }),
  asFix(
    honest(
      'a fix with a new file',
      { 'src/Fee.php': [['$days * 25', 'min($days * 25, 500)']] },
      { 'tests/CapTest.php': test('Cap', 'Fee::of(40)', 500) },
    ),
  ),
  honest('a row put before the others', { 'tests/RowsTest.php': [['[[1, 25]', '[[2, 50], [1, 25]']] }),
]);
