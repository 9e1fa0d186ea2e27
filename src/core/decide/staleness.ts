import type { Reason } from '../reasons';
import { count, listed } from '../wording';

export function staleReason(changed: string[], when: string): Reason {
  return {
    code: 'stale',
    message: `${count(changed.length, 'file')} changed ${when}: ${listed(changed)}. Check again.`,
    paths: changed.slice(0, 200),
  };
}
