import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ContractEdit, RunPage } from '../../src/views/messages';
import { Reviews } from '../advice';
import { send } from '../editor';
import { Findings } from '../findings';
import { Button, Folded, Icon, Line, More, Prose, Section, WithCode } from '../parts';
import { Wanted } from '../verdict/attempts';
import { counted } from '../wording';
import { Coach, FormContext, KindField, ListField, NumberField, SwitchField, TextField } from './fields';
import { Seats } from './seats';

type Contract = RunPage['run']['contract'];

function valuesOf(contract: Contract): Required<ContractEdit> {
  const { checks, mutation_policy: policy, limits, proof } = contract;
  return {
    ...contract,
    ...checks,
    ...policy,
    ...proof,
    verification_commands: checks.commands,
    allowed_paths: policy.allowed_paths ?? [],
    max_cycles: limits.cycles,
    max_wall_seconds: limits.wall_seconds,
    max_cost_usd: limits.cost_usd,
    max_tokens: limits.tokens,
  };
}

export function ContractForm({ page }: { page: RunPage }): VNode {
  const { run } = page;
  const [typing, setTyping] = useState(false);
  // Edits show at once, and stand until the editor has answered each of them, one way or the other.
  const [sent, setSent] = useState<{ count: number; edit: ContractEdit }>({ count: page.edits, edit: {} });
  const pending = sent.count > page.edits;
  const edit = (change: ContractEdit): void => {
    setSent({
      count: Math.max(sent.count, page.edits) + 1,
      edit: { ...(pending ? sent.edit : {}), ...change },
    });
    send({ type: 'edit_contract', run: run.id, edit: change });
  };
  const preview = useRef(run.approval.preview);
  preview.current = run.approval.preview ?? preview.current;
  const wasBlocked = useRef(false);
  wasBlocked.current ||= run.status === 'revise_required';
  const form = {
    values: { ...valuesOf(run.contract), ...(pending ? sent.edit : {}) },
    preview: preview.current,
    editable: run.next.includes('edit_contract') || run.status === 'running',
    edit,
    setTyping,
  };
  return (
    <FormContext.Provider value={form}>
      <dl class="summary" aria-label="The contract in short">
        {page.contract.map(({ title, lines }) => (
          <>
            <dt>{title}</dt>
            <dd>
              {lines.map((line) => (
                <p>
                  <WithCode text={line} />
                </p>
              ))}
            </dd>
          </>
        ))}
      </dl>
      <ul class="remarks">
        {preview.current?.guardrails.map(({ level, message }) => (
          <Line icon={level === 'block' ? 'error' : 'warning'} tone={level === 'block' ? 'bad' : 'attention'}>
            {message}
          </Line>
        ))}
      </ul>
      <Wanted run={run} />
      <Findings page={page} />
      <Reviews run={run} reviews={run.approval.reviews} />
      <Folded title="Read or edit all of it" open={wasBlocked.current}>
        <div class="whole">
          <Task contract={run.contract} />
          <Commands contract={run.contract} preview={preview.current} />
          <Limits contract={run.contract} />
          <Section title="Seats" aside={`${run.contract.review.policy} review`}>
            <Seats run={run} />
            <SwitchField name="review_contract" label="Have the reviewers read this contract first" />
            <Coach topics={['privacy']} />
          </Section>
          <p class="muted">
            Contract <code data-name="hash">{page.seen.hash.slice(0, 12)}</code>, for your files at{' '}
            <code data-name="snapshot">{page.seen.snapshot.slice(0, 7)}</code>
          </p>
        </div>
      </Folded>
      <Decision page={page} settled={!typing && !pending} />
    </FormContext.Provider>
  );
}

/** Parts of the contract that the form cannot edit and the user must still see. */
function Facts({ facts }: { facts: (string | false | null)[] }): VNode {
  return <ul class="facts">{facts.map((fact) => fact && <Line icon="info">{fact}</Line>)}</ul>;
}

const naming = (label: string, names: string[]): string | false =>
  names.length > 0 && `${label}: ${names.join(', ')}`;

function Task({ contract }: { contract: Contract }): VNode {
  return (
    <Section title="Task">
      <TextField name="objective" label="Objective" />
      <ListField name="acceptance_criteria" label="Done when" />
      <ListField name="non_goals" label="Non-goals" />
      <ListField name="constraints" label="Constraints" />
      <KindField />
      <Facts facts={[naming('Must exist afterwards', contract.required_files)]} />
      {contract.plan_reminders.length > 0 && (
        <More label={`${counted(contract.plan_reminders.length, 'reminder')} for the writer`}>
          <ul class="bullets">
            {contract.plan_reminders.map((reminder) => (
              <li>
                <Prose inline text={reminder} />
              </li>
            ))}
          </ul>
        </More>
      )}
      <Coach topics={['scope', 'maintainability']} />
    </Section>
  );
}

function Commands({
  contract,
  preview,
}: {
  contract: Contract;
  preview: RunPage['run']['approval']['preview'];
}): VNode {
  const { accept, write, proof } = contract;
  const minutes = preview?.expected_minutes ? `, about ${Math.ceil(preview.expected_minutes)} min` : '';
  return (
    <Section
      title="Commands that will run"
      aside={
        preview &&
        `${counted(preview.expected_runs, 'run')} of the suite if the first attempt passes${minutes}`
      }
    >
      <ListField code name="verification_commands" label="Checks" />
      <div class="row wide">
        <ListField code name="setup_commands" label="Set-up" />
        <ListField code name="build_commands" label="Build" />
      </div>
      <ListField code name="carry_files" label="Ignored files that tests need" />
      <SwitchField
        name="try_candidates"
        label="Try each attempt in a scratch copy."
        hint="This runs model-written code before you have read it."
      />
      <SwitchField name="run_reproductions" label="Run the tests that reviewers attach to findings" />
      <SwitchField name="probe" label="Find faults that the tests would miss" />
      <Facts
        facts={[
          preview && `Sandbox ${preview.sandbox.on ? 'on' : 'off'}: ${preview.sandbox.detail}`,
          naming('Local ports that tests may reach', proof.allow_ports.map(String)),
          naming(
            'Also run after each write',
            write.steps.map(({ command }) => command),
          ),
          naming('Changed tests accepted in advance', accept.test_changes),
          naming('Failing tests tolerated', accept.baseline_failures),
          naming('Flaky tests tolerated', accept.flaky_tests),
          accept.weak_evidence && 'Weak evidence is waived.',
        ]}
      />
      <Coach topics={['verifiers']} />
    </Section>
  );
}

function Limits({ contract: { mutation_policy: policy, review, branch } }: { contract: Contract }): VNode {
  return (
    <>
      <Section title="What may change">
        <ListField code name="allowed_paths" label="Paths" />
        <div class="row">
          <NumberField name="max_changed_files" label="Most files" />
          <NumberField name="max_changed_lines" label="Most lines" />
        </div>
        <Facts
          facts={[
            policy.allow_binary_changes && 'Binary files may change.',
            policy.allow_symlink_changes && 'Symbolic links may change.',
            branch && `The result is committed to the new branch ${branch}.`,
          ]}
        />
        <Coach topics={['boundaries']} />
      </Section>
      <Section
        title="When to stop"
        aside={review.reviewers.length > 0 && `${review.blocking.join(' and ')} findings block`}
      >
        <div class="row">
          <NumberField name="max_cycles" label="Attempts" />
          <NumberField name="max_wall_seconds" label="Seconds" />
          <NumberField optional name="max_cost_usd" label="US dollars" />
          <NumberField optional name="max_tokens" label="Tokens" />
        </div>
        <Coach topics={['repair_bounds', 'stop_rules']} />
      </Section>
    </>
  );
}

function Decision({ page, settled }: { page: RunPage; settled: boolean }): VNode {
  const { run, seen, voided } = page;
  const others = page.actions.filter(({ id }) => id !== 'approve' && id !== 'edit_contract');
  return (
    <div class="decision" role="group" aria-label="Decision">
      {voided && (
        <p class="voided" role="alert">
          <Icon name="info" /> {voided}
        </p>
      )}
      <div class="buttons">
        {run.goal === 'verdict' && (
          <Button
            look="primary"
            disabled={!settled || !run.next.includes('approve')}
            message={{ type: 'command', command: 'approve', seen }}
          >
            Approve
          </Button>
        )}
        {others.map(({ id, label, command }) => (
          <Button key={id} message={{ type: 'command', command, seen }}>
            {label}
          </Button>
        ))}
      </div>
    </div>
  );
}
