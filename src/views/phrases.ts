import type { Anchor } from '../core/findings/finding';
import { count } from '../core/wording';
import type { CellView, SeatView, Usage } from './run-view';

/** A dangling anchor's lines mean nothing, so they are left out. */
export function placeOf({ path, line_start, side, verified }: Anchor): string {
  if (!verified) return path || 'no file';
  return `${path}:${line_start}${side === 'base' ? ' (deleted code)' : ''}`;
}

export function cellText({ state, passed, failed, skipped, same, cached }: CellView): string {
  if (state !== 'passed' && state !== 'failed') {
    return {
      error: 'did not run',
      pending: 'not run yet',
      not_needed: 'not needed',
      unavailable: 'unavailable',
    }[state];
  }
  const counts = Object.entries({ failed, passed, skipped }).flatMap(([status, amount]) =>
    amount > 0 ? [`${amount} ${status}`] : [],
  );
  const outcome =
    [...(state === 'failed' && failed === 0 ? ['a command failed'] : []), ...counts].join(', ') ||
    'exit code 0';
  return outcome + (same ? ' (same run)' : cached ? ' (cached)' : '');
}

export function costText({ cost_usd, billing }: SeatView): string {
  if (billing === 'subscription') return 'subscription';
  return cost_usd === null ? 'unknown' : `${billing === 'estimated' ? 'about ' : ''}${dollars(cost_usd)}`;
}

export function usageText({ calls, input_tokens, output_tokens, cost_usd }: Usage): string {
  const tokens = input_tokens + output_tokens;
  return [
    count(calls, 'call'),
    ...(tokens > 0 ? [count(tokens, 'token')] : []),
    ...(cost_usd ? [dollars(cost_usd)] : []),
  ].join(', ');
}

function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 3 : 2)}`;
}
