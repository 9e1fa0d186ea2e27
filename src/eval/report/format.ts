import type { Rate, Share } from './figures';
import type { Interval } from './statistics';

export const notMeasured = 'not measured';
export const harnessLabel =
  'Test of the harness: scripted seats, so these figures say nothing about any model.';

export function shown(value: number | null, format: (value: number) => string): string {
  return value === null ? notMeasured : format(value);
}

export function percent(value: number): string {
  return `${Number((100 * value).toFixed(1))}%`;
}

export function shareText({ value, events, among }: Share): string {
  return shown(value, (known) => `${percent(known)} (${events}/${among})`);
}

export function intervalText({ interval }: Pick<Rate, 'interval'>, format = percent): string {
  const text = ([low, high]: Interval): string => `${format(low)} to ${format(high)}`;
  return interval ? text(interval) : notMeasured;
}
