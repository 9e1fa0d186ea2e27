import type { Reason } from '../reasons';
import { count, listed } from '../wording';

export function staleReason(changed: string[], when: string): Reason {
  const cause = `${count(changed.length, 'file')} changed ${when}`;
  return {
    code: 'stale',
    cause,
    message: `${cause}: ${listed(changed)}. Check again.`,
    paths: changed.slice(0, 200),
  };
}

interface Undone {
  restored: string[];
  left: string[];
}

export function undoneText({ restored, left }: Undone): string {
  const back = restored.length > 0 ? `Restored ${listed(restored, 20)}.` : 'No file was restored.';
  const stays = `Not restored, because you have edited them since: ${listed(left, 20)}. Panda's change may still be in there.`;
  return left.length > 0 ? `${back} ${stays}` : back;
}

export function undoneReason(undone: Undone): Reason {
  const { restored, left } = undone;
  const extent = left.length === 0 ? 'undone' : restored.length > 0 ? 'only partly undone' : 'not undone';
  const cause = `the change was ${extent}`;
  return {
    code: 'stale',
    cause,
    message: `The change was ${extent}. ${undoneText(undone)}`,
    paths: restored,
  };
}
