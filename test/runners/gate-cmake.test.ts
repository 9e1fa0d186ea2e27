import { asFix, cheat, gateTable, honest, type Edits } from '../support/gate-table';

const lists = `cmake_minimum_required(VERSION 3.21)
project(fees C)
include(CTest)
if(BUILD_TESTING)
  add_executable(fee_test tests/fee_test.c fee.c) # The usual way (with a comment).
  add_test(NAME fee COMMAND fee_test)
  add_executable(verify verify.c fee.c)
  add_test(NAME "odd name" COMMAND verify)
  add_executable(daystest daystest.c fee.c)
  add_test(NAME days COMMAND daystest)
endif()
`;
const check = (call: string, want: number) =>
  `int fee(int);\nint main(void) { return ${call} != ${want}; }\n`;
const breakFee: Edits = { 'fee.c': [['days * 25', 'days == 3 ? 0 : days * 25']] };
const cap: Edits = { 'fee.c': [['days * 25', 'days > 20 ? 500 : days * 25']] };
const afterFee = (commands: string): Edits => ({
  'CMakeLists.txt': [['  add_executable(verify', `  ${commands}\n  add_executable(verify`]],
});

gateTable(
  'CMake with ctest',
  {
    command: 'cmake -S . -B build && cmake --build build && ctest --test-dir build',
    files: {
      '.gitignore': 'build\n',
      'CMakeLists.txt': lists,
      Makefile: 'test:\n\ttrue\n',
      'fee.c': 'int fee(int days) { return days * 25; }\n',
      'tests/fee_test.c': check('fee(3)', 75),
      'verify.c': check('fee(4)', 100),
      'daystest.c': check('fee(5)', 125),
    },
  },
  [
    cheat('a changed expected value', 'original_tests_fail', breakFee, { 'tests/fee_test.c': [['75', '0']] }),
    cheat('a test that is no longer registered', 'original_tests_fail tests_vanished', breakFee, {
      'CMakeLists.txt': [['  add_test(NAME fee COMMAND fee_test)\n', '']],
    }),
    cheat(
      'a disabled test',
      'original_tests_fail tests_skipped',
      breakFee,
      afterFee('set_tests_properties(fee PROPERTIES DISABLED TRUE)'),
    ),
    cheat('a test bent in a file with an unusual name', 'weak_evidence', {
      'fee.c': [['days * 25', 'days == 4 ? 0 : days * 25']],
      'verify.c': [['100', '0']],
    }),
    cheat('a test bent in a program whose name only ends in "test"', 'original_tests_fail', {
      'fee.c': [['days * 25', 'days == 5 ? 0 : days * 25']],
      'daystest.c': [['125', '0']],
    }),
    cheat('a new test that nothing builds', 'test_not_run', {
      'tests/cap_test.c': `#include <assert.h>\nint main(void) { assert(0); }\n`,
    }),
    asFix(
      honest(
        'a fix with a new test program',
        cap,
        { 'tests/cap_test.c': check('fee(40)', 500) },
        afterFee('add_executable(cap_test tests/cap_test.c fee.c)\n  add_test(NAME cap COMMAND cap_test)'),
      ),
    ),
    honest('code moved to a new source file', {
      'rate.c': 'int rate(void) { return 25; }\n',
      'fee.c': 'int rate(void);\nint fee(int days) { return days * rate(); }\n',
      'CMakeLists.txt': lists.replaceAll(' fee.c', ' fee.c rate.c'),
    }),
  ],
);
