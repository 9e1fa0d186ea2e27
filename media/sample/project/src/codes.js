const CODES = new Map([
  ['SPRING10', 10],
  ['FRIEND25', 25],
]);

/** Undefined for a code that we never issued. */
export function percentOff(code) {
  return CODES.get(code.trim().toUpperCase());
}
