import type { Host } from '../host';

/** `block` speaks to the agent and `notice` to the person. Null lets the agent go on in silence. */
export type Ruling = { block?: string; notice?: string } | null;

/** One call of a hook. */
export interface HookCall {
  host: Host;
  session: string;
  /** The project that the agent was started in, and where its shell is now. */
  project: string;
  cwd: string;
  /** The profile's reviewers read plans and changes. */
  review: boolean;
  /** A suite that takes at least this many seconds gets a quick check first. */
  quickFrom: number;
  /** Has another process see the run through, and resolves once that has taken it up. */
  inBackground(directory: string, run: string): Promise<void>;
}

export function joinRulings(rulings: Ruling[]): Ruling {
  const [block, notice] = (['block', 'notice'] as const).map(
    (key) => rulings.flatMap((ruling) => ruling?.[key] ?? []).join('\n') || undefined,
  );
  return (block ?? notice) === undefined ? null : { block, notice };
}
