import type { VNode } from 'preact';
import type { PageCommand } from '../src/views/messages';
import { send } from './editor';
import { Icon } from './parts';

const starts: [command: PageCommand, icon: string, title: string, detail: string][] = [
  [
    'checkChanges',
    'beaker',
    'Check Changes',
    'Run the old and new tests against the old and new code. Needs no model.',
  ],
  [
    'reviewChanges',
    'comment-discussion',
    'Review Changes',
    'Independent reviewers read a diff. Nothing is edited.',
  ],
  ['reviewPlan', 'checklist', 'Review Plan', 'Find what a plan overlooks before any code is written.'],
  ['runTask', 'play', 'Run Task', 'Approve a contract, then accept a change that has already passed.'],
  ['setUpSeats', 'organization', 'Set Up Seats', 'Choose the models that review and write.'],
];

export function Welcome(): VNode {
  return (
    <>
      <header>
        <h1>Is it done?</h1>
        <p class="muted">No run is open. Start one, or pick an earlier one from History in the sidebar.</p>
      </header>
      <div class="stack">
        {starts.map(([command, icon, title, detail]) => (
          <button
            type="button"
            class="card start"
            onClick={() => send({ type: 'command', command, seen: null })}
          >
            <Icon name={icon} />
            <span>
              <strong>{title}</strong>
              <span class="muted">{detail}</span>
            </span>
          </button>
        ))}
      </div>
    </>
  );
}
