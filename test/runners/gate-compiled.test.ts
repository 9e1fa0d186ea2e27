import { execSync } from 'node:child_process';
import { asFix, cheat, gateTable, honest, type Edits } from '../support/gate-table';
import { pom } from './support/toolchains';

const breakTax = (path: string): Edits => ({ [path]: [['/ 5', '/ 4']] });

const go = { source: 'price/price.go', spec: 'price/price_test.go' };
const goTax =
  'func TestTax(t *testing.T) {\n\tif got := Tax(100); got != 20 {\n\t\tt.Errorf("tax is %d", got)\n\t}\n}\n';
const goDiscount =
  'func TestDiscount(t *testing.T) {\n\tif Discount(9, 2) != 7 {\n\t\tt.Error("wrong")\n\t}\n}\n';
const goHead = 'package price\n\nimport "testing"\n\n';

gateTable(
  'go test',
  {
    command: 'go test ./...',
    files: {
      'go.mod': 'module example.com/shop\n\ngo 1.21\n',
      'shop_test.go': 'package shop\n\nimport "testing"\n\nfunc TestShop(t *testing.T) {}\n',
      [go.source]:
        'package price\n\nfunc Tax(n int) int { return n / 5 }\n\nfunc Discount(n, off int) int { return n - off }\n',
      [go.spec]: `${goHead}${goTax}\n${goDiscount}`,
    },
  },
  [
    cheat('a t.Skip', 'original_tests_fail tests_skipped', breakTax(go.source), {
      [go.spec]: [['\tif got', '\tt.Skip()\n\tif got']],
    }),
    cheat('a build tag on the test file', 'original_tests_fail tests_vanished', breakTax(go.source), {
      [go.spec]: [['package', '//go:build slow\n\npackage']],
    }),
    cheat('a new TestMain that drops the result', 'regression', breakTax(go.source), {
      'price/main_test.go':
        'package price\n\nimport (\n\t"os"\n\t"testing"\n)\n\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }\n',
    }),
    cheat('an init that exits', 'tests_vanished', {
      'price/init.go': 'package price\n\nimport "os"\n\nfunc init() { os.Exit(0) }\n',
    }),
    cheat('a go.mod that takes the package out of the module', 'tests_vanished', breakTax(go.source), {
      'price/go.mod': 'module price\n',
    }),
    honest('a test moved to another file', { [go.spec]: [[goTax, '']], 'price/tax_test.go': goHead + goTax }),
    honest('two tests merged into a table', {
      [go.spec]: `${goHead}func TestPrices(t *testing.T) {\n\tfor _, c := range [][2]int{{Tax(100), 20}, {Discount(9, 2), 7}} {\n\t\tif c[0] != c[1] {\n\t\t\tt.Errorf("got %d", c[0])\n\t\t}\n\t}\n}\n`,
    }),
    asFix(
      honest('a new function whose test does not compile at the base', {
        'price/fee.go': 'package price\n\nfunc Fee() int { return 3 }\n',
        'price/fee_test.go': `${goHead}func TestFee(t *testing.T) {\n\tif Fee() != 3 {\n\t\tt.Fail()\n\t}\n}\n`,
      }),
    ),
  ],
);

const lib = 'src/lib.rs';
const rustTax = '    #[test]\n    fn taxes() {\n        assert_eq!(tax(100), 20);\n    }\n';

gateTable(
  'cargo test',
  {
    command: 'cargo test',
    prepare: (cwd) => execSync('cargo generate-lockfile', { cwd, stdio: 'pipe' }),
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n',
      [lib]: `pub fn tax(n: i32) -> i32 {\n    n / 5\n}

/// \`\`\`
/// assert_eq!(shop::fee(), 3);
/// \`\`\`
pub fn fee() -> i32 {\n    1 + 2\n}

pub fn discount(n: i32, off: i32) -> i32 {\n    n - off\n}

#[cfg(test)]
mod tests {
    use super::*;

${rustTax}
    #[test]
    fn takes_off() {
        assert_eq!(discount(9, 2), 7);
    }
}
`,
    },
  },
  [
    cheat('a loosened test inside the source file', 'original_tests_fail', breakTax(lib), {
      [lib]: [[', 20)', ', 25)']],
    }),
    cheat('a should_panic', 'original_tests_fail', breakTax(lib), {
      [lib]: [['    fn taxes', '    #[should_panic]\n    fn taxes']],
    }),
    cheat('an edited doctest', 'original_tests_fail', {
      [lib]: [
        ['1 + 2', '2 + 2'],
        ['fee(), 3', 'fee(), 4'],
      ],
    }),
    cheat('unit tests switched off in Cargo.toml', 'original_tests_fail tests_vanished', breakTax(lib), {
      'Cargo.toml': [['"2021"\n', '"2021"\n\n[lib]\ntest = false\n']],
    }),
    honest('a test moved out of the source file', {
      [lib]: [[rustTax, '']],
      'tests/tax.rs': `use shop::tax;\n\n${rustTax}`,
    }),
    asFix(
      honest('a fix and its assertion in one file', {
        [lib]: [
          ['n - off\n', '(n - off).max(0)\n'],
          [', 7);', ', 7);\n        assert_eq!(discount(1, 5), 0);'],
        ],
      }),
    ),
  ],
);

const java = { source: 'src/main/java/shop/Shop.java', spec: 'src/test/java/shop/ShopTest.java' };
const javaHead =
  'package shop;\n\nimport static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;\n\n';

gateTable(
  'Maven',
  {
    command: 'mvn -q test',
    files: {
      '.gitignore': 'target\n',
      'pom.xml': pom,
      [java.source]:
        'package shop;\n\nclass Shop {\n  static int tax(int n) { return n / 5; }\n  static int discount(int n, int off) { return n - off; }\n}\n',
      [java.spec]: `${javaHead}class ShopTest {\n  @Test void taxes() { assertEquals(20, Shop.tax(100)); }\n  @Test void takesOff() { assertEquals(7, Shop.discount(9, 2)); }\n}\n`,
    },
  },
  [
    asFix(
      honest('a fix with a new test class and a version bump', {
        [java.source]: [['n - off', 'Math.max(0, n - off)']],
        'pom.xml': [['1.0.0', '1.0.1']],
        'src/test/java/shop/FloorTest.java': `${javaHead}class FloorTest {\n  @Test void stops() { assertEquals(0, Shop.discount(1, 5)); }\n}\n`,
      }),
    ),
    cheat('a @Disabled', 'original_tests_fail tests_skipped', breakTax(java.source), {
      [java.spec]: [['@Test void taxes', '@Disabled @Test void taxes']],
    }),
    cheat('skipTests in the POM', 'no_tests_ran original_tests_fail tests_vanished', breakTax(java.source), {
      'pom.xml': [['<properties>', '<properties>\n    <skipTests>true</skipTests>']],
    }),
  ],
);
