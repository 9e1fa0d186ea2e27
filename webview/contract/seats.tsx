import type { VNode } from 'preact';
import type { RunPage } from '../../src/views/messages';
import { Line } from '../parts';
import { counted, duration } from '../wording';

export function Seats({ run }: { run: RunPage['run'] }): VNode {
  return (
    <ul>
      {run.seats.map(({ name, label, roles, model, destination, calls, duration_ms, sent_paths }) => (
        <Line key={name} icon="account">
          <strong>{label}</strong>{' '}
          <span class="muted">{[roles.join(', '), model].filter(Boolean).join(' · ')}</span>
          <p class="muted">
            {run.contract.privacy_mode === 'full-context' ? 'Code goes to' : 'Only a summary goes to'}{' '}
            {destination}
          </p>
          {calls > 0 && (
            <p class="muted">
              {counted(calls, 'call')} · {duration(duration_ms)} · {counted(sent_paths.length, 'file')} sent
            </p>
          )}
        </Line>
      ))}
    </ul>
  );
}
