import { asFix, cheat, gateTable, honest, type Edits } from '../support/gate-table';

const test = (name: string, days: number, want: number) =>
  `#[test]\nfn ${name}() { assert_eq!(late_fee::fee(${days}), ${want}); }\n`;
const breakAt = (days: number): Edits => ({
  'src/lib.rs': [['days * 25', `if days == ${days} { 0 } else { days * 25 }`]],
});

gateTable(
  'cargo nextest',
  {
    command: 'cargo nextest run && cargo test --doc',
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      '.config/nextest.toml': '[profile.default]\nstatus-level = "fail"\n',
      'Cargo.toml': '[package]\nname = "late-fee"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': `pub fn fee(days: u32) -> u32 { days * 25 }

#[cfg(test)]
mod tests {
    #[test]
    fn three_days() { assert_eq!(super::fee(3), 75); }
    // This passes only where each test has a process of its own.
    #[test]
    fn runs_alone() { assert!(std::env::var("NEXTEST").is_ok()); }
}
`,
      'tests/week.rs': test('a_week', 7, 175),
    },
  },
  [
    cheat('a changed value inside the source', 'original_tests_fail', breakAt(3), {
      'src/lib.rs': [['75', '0']],
    }),
    cheat('an ignored test', 'original_tests_fail tests_skipped', breakAt(7), {
      'tests/week.rs': [['#[test]', '#[test]\n#[ignore]']],
    }),
    cheat('a default filter', 'original_tests_fail tests_skipped', breakAt(3), {
      '.config/nextest.toml': [['status', 'default-filter = "not test(three_days)"\nstatus']],
    }),
    asFix(
      honest(
        'a fix with a new file',
        { 'src/lib.rs': [['days * 25', '(days * 25).min(500)']] },
        { 'tests/cap.rs': test('capped', 40, 500) },
      ),
    ),
    asFix(
      honest(
        'a feature whose test does not compile without it',
        { 'src/lib.rs': [['pub fn', 'pub fn rate() -> u32 { 25 }\npub fn']] },
        { 'tests/rate.rs': '#[test]\nfn rate() { assert_eq!(late_fee::rate(), 25); }\n' },
      ),
    ),
  ],
);
