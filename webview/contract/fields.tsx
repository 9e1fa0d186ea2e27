import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { ContractEdit, RunPage } from '../../src/views/messages';
import { Line } from '../parts';

type Preview = NonNullable<RunPage['run']['approval']['preview']>;
type Name = keyof ContractEdit;
type NameOf<Value> = { [Key in Name]-?: Value extends ContractEdit[Key] ? Key : never }[Name];

interface Form {
  values: Required<ContractEdit>;
  preview: Preview | null;
  editable: boolean;
  edit: (edit: ContractEdit) => void;
  /** Typing that is not in the contract yet holds back approval. */
  setTyping: (typing: boolean) => void;
}

export const FormContext = createContext<Form | null>(null);

function useForm(): Form {
  const form = useContext(FormContext);
  if (!form) throw new Error('A field needs its form.');
  return form;
}

interface FieldProps<Value> {
  name: NameOf<Value>;
  label: string;
}

function Guardrails({ field }: { field: Name }): VNode {
  const guardrails = useForm().preview?.guardrails.filter((guardrail) => guardrail.field === field) ?? [];
  return (
    <ul class="remarks" id={`${field}-remarks`}>
      {guardrails.map(({ level, message }) => (
        <Line icon={level === 'block' ? 'error' : 'warning'} tone={level === 'block' ? 'bad' : 'attention'}>
          {message}
        </Line>
      ))}
    </ul>
  );
}

export function Coach({ topics }: { topics: Preview['coach'][number]['topic'][] }): VNode {
  const { preview, edit, editable } = useForm();
  const notes =
    preview?.coach.filter(({ topic, rating }) => topics.includes(topic) && rating !== 'good') ?? [];
  return (
    <ul class="remarks">
      {notes.map((note) => (
        <Line icon="lightbulb" tone={note.rating === 'weak' ? 'attention' : 'busy'}>
          {note.suggestion}{' '}
          {note.edit && editable && (
            <button type="button" class="link" onClick={() => note.edit && edit(note.edit)}>
              Apply suggestion
            </button>
          )}
        </Line>
      ))}
    </ul>
  );
}

function Field({ name, label, children }: { name: Name; label: string; children: ComponentChildren }): VNode {
  return (
    <div class="field">
      <label for={name}>{label}</label>
      {children}
      <Guardrails field={name} />
    </div>
  );
}

interface Typed {
  id: string;
  value: string;
  readOnly: boolean;
  'aria-describedby': string;
  onInput: (event: { currentTarget: { value: string } }) => void;
  onBlur: () => void;
}

/** A field shows the contract's own value except while it is being typed in, so a refused edit visibly falls back. */
function useTyping(name: Name, saved: string, parse: (text: string) => ContractEdit[Name]): Typed {
  const { edit, editable, setTyping } = useForm();
  const [draft, setDraft] = useState<string | null>(null);
  return {
    id: name,
    value: draft ?? saved,
    readOnly: !editable,
    'aria-describedby': `${name}-remarks`,
    onInput({ currentTarget }) {
      setDraft(currentTarget.value);
      setTyping(currentTarget.value !== saved);
    },
    onBlur() {
      const value = draft === null || draft === saved ? undefined : parse(draft);
      if (value !== undefined) edit({ [name]: value });
      setDraft(null);
      setTyping(false);
    },
  };
}

export function TextField(props: FieldProps<string>): VNode {
  const typed = useTyping(props.name, useForm().values[props.name], (text) => text.trim() || undefined);
  return (
    <Field {...props}>
      <textarea {...typed} rows={1} />
    </Field>
  );
}

export function ListField(props: FieldProps<string[]> & { code?: boolean }): VNode {
  const saved = useForm().values[props.name].join('\n');
  const typed = useTyping(props.name, saved, (text) =>
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  );
  return (
    <Field {...props}>
      <textarea
        {...typed}
        rows={1}
        class={props.code ? 'code' : ''}
        spellcheck={!props.code}
        placeholder="None. One on each line."
      />
    </Field>
  );
}

/** An empty optional field is no limit. */
export function NumberField(props: FieldProps<number> & { optional?: boolean }): VNode {
  const parse = (text: string): number | null | undefined => {
    if (text.trim() === '') return props.optional ? null : undefined;
    return Number.isFinite(Number(text)) ? Number(text) : undefined;
  };
  const typed = useTyping(props.name, String(useForm().values[props.name] ?? ''), parse);
  return (
    <Field {...props}>
      <input
        {...typed}
        type="text"
        inputMode="decimal"
        placeholder={props.optional ? 'No limit' : ''}
        onKeyDown={({ key }) => key === 'Enter' && typed.onBlur()}
      />
    </Field>
  );
}

export function KindField(): VNode {
  const { values, edit, editable } = useForm();
  const kinds = {
    '': 'Not stated',
    fix: 'Fix: a test must fail without it',
    feature: 'Feature: a test must fail without it',
    refactor: 'Refactor: the same tests must pass',
  };
  return (
    <Field name="kind" label="Kind">
      <select
        id="kind"
        value={values.kind ?? ''}
        disabled={!editable}
        onChange={({ currentTarget }) =>
          edit({ kind: (currentTarget.value || null) as ContractEdit['kind'] })
        }
      >
        {Object.entries(kinds).map(([value, label]) => (
          <option value={value}>{label}</option>
        ))}
      </select>
    </Field>
  );
}

export function SwitchField({ name, label, hint }: FieldProps<boolean> & { hint?: string }): VNode {
  const { values, edit, editable } = useForm();
  return (
    <div class="field switch">
      <label>
        <input
          type="checkbox"
          checked={values[name]}
          disabled={!editable}
          onChange={({ currentTarget }) => edit({ [name]: currentTarget.checked })}
        />

        <span>
          {label} {hint && <span class="muted">{hint}</span>}
        </span>
      </label>
      <Guardrails field={name} />
    </div>
  );
}
