import { addMonths } from './billing.js';

/** The billing dates that follow the start of a subscription. */
export function billingDates(start, count) {
  const dates = [];
  while (dates.length < count) dates.push(addMonths(dates.at(-1) ?? start, 1));
  return dates;
}
