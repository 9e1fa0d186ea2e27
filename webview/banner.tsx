import type { VNode } from 'preact';
import type { RunPage } from '../src/views/messages';
import { Button, Icon, WithCode } from './parts';

/** Is it ready, why not, and what do I do now? */
export function Banner({ page, withActions }: { page: RunPage; withActions: boolean }): VNode {
  const { standing, seen, run } = page;
  const reviewed = run.goal === 'advice' && run.contract.subject.type === 'change';
  const hasDiff = run.status !== 'running' && (run.candidate !== null || reviewed);
  // Changed tests have a step of their own, beside their diff.
  const actions = page.actions.filter(({ id }) => id !== 'accept_tests' && id !== 'edit_contract');
  const leads = (id: string): boolean =>
    id === page.actions[0]?.id && standing.tone !== 'good' && !['undo', 'stop', 'reject'].includes(id);
  return (
    <div class={`banner ${standing.tone}`}>
      <Icon name={standing.icon} tone={standing.tone} />
      <div>
        <div role="status">
          <h2>{standing.label}</h2>
          <p>
            <WithCode text={standing.headline} />
          </p>
        </div>
        {withActions && page.guidance && <p class="guidance">{page.guidance}</p>}
        {withActions && (actions.length > 0 || hasDiff) && (
          <div class="buttons">
            {run.wanted && (
              <Button message={{ type: 'command', command: 'showWanted', seen }}>
                Show the Refused Change
              </Button>
            )}
            {actions.map(({ id, label, command }) => (
              <Button
                key={id}
                look={leads(id) ? 'primary' : 'secondary'}
                message={{ type: 'command', command, seen }}
              >
                {id === 'apply' && page.rejected > 0 ? 'Accept What Is Kept' : label}
              </Button>
            ))}
            {hasDiff && <Button message={{ type: 'command', command: 'showDiff', seen }}>Show Diff</Button>}
          </div>
        )}
      </div>
    </div>
  );
}

export function Phases({ page }: { page: RunPage }): VNode | null {
  if (page.phases.length < 2) return null;
  return (
    <ol class="phases" aria-label="Phases">
      {page.phases.map(({ phase, label, state, icon, tone }) => (
        <li
          key={phase}
          class={state}
          aria-current={state === 'active' || state === 'waiting' ? 'step' : undefined}
        >
          <Icon name={icon} tone={tone} label={state} />
          {label}
        </li>
      ))}
    </ol>
  );
}
