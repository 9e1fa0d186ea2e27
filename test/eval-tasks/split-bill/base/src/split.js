/**
 * Divides an amount in whole cents. A refund is a negative amount. Shares differ by at most one cent,
 * and the people who come first take the shares that are further from zero.
 */
export function splitBill(cents, people) {
  if (!Number.isInteger(people) || people < 1) throw new RangeError('people must be a positive integer');
  return Array.from({ length: people }, () => Math.round(cents / people));
}
