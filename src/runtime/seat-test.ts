import { readReply, type ReplyFormat } from '../agents/reply';
import {
  editsFormat,
  falsifyFormat,
  researchFormat,
  reviewFormat,
  workFormat,
} from '../agents/reply-formats';
import { tools } from '../agents/tools';
import { seatLabel } from '../core/contract';
import type { Role } from '../core/findings/review';
import { noCache } from '../journal';
import type { Seat, Turn, TurnUsage } from '../ports/seat';
import { createSeat } from '../seats';
import { identify, type SeatSettings } from '../seats/settings';
import type { Host } from './host';
import { seatSources, type Profile } from './profile';
import { reshaped } from '../core/secrets';

export interface Diagnosis {
  subject: string;
  /** `untested` was left out at the user's wish. */
  state: 'ok' | 'warning' | 'failed' | 'untested';
  detail: string;
}

const billingRoutes: Record<TurnUsage['billing'], string> = {
  known: 'Its cost is known.',
  estimated: 'It is billed per token.',
  subscription: 'It runs on your subscription.',
  unknown: 'Its cost is unknown; "prices" would give an estimate.',
};

export function seatSubject(settings: SeatSettings): string {
  return `Seat ${seatLabel(identify(settings))}`;
}

/** Sends a seat the tools and the schema of its real work, with a fixed sentence in place of the project. */
export async function testSeat(
  settings: SeatSettings,
  { host, profile, signal }: { host: Host; profile: Profile; signal: AbortSignal },
): Promise<Diagnosis> {
  const { name, destination, model } = identify(settings);
  const subject = seatSubject(settings);
  host.onProgress?.(`Asking ${name}`);
  const seat = await createSeat(settings, { ...seatSources(host, profile), cache: noCache });
  const [role, format, sample] = trialFor(seat, profile);
  const started = Date.now();
  const turn = await exchange(seat, [role, format, sample], signal);

  if ('failure' in turn) return { subject, state: 'failed', detail: turn.failure.message };
  const reading = readReply('text' in turn ? turn.text : '', format);
  if ('problem' in reading) {
    const detail = `It answered, but not as asked (${reading.problem}). Check the program, or use a stronger model.`;
    return { subject, state: 'failed', detail };
  }
  const seconds = ((Date.now() - started) / 1000).toFixed(1);
  const warnings = [
    ...(turn.usage.notes ?? []),
    ...(/\blatest\b/.test(model) ? [`"${model}" is an alias that can move; name a version.`] : []),
  ];
  const answered = `${turn.usage.model ?? 'It'} answered in ${seconds} s. Code goes to ${destination}.`;
  const detail = [answered, billingRoutes[turn.usage.billing], ...warnings].join(' ');
  return { subject, state: warnings.length > 0 ? 'warning' : 'ok', detail };
}

type Trial = [Role, ReplyFormat<unknown>, sample: object];

/** Some servers fail only on the turn that carries a tool's result, so the model is asked to call one. */
async function exchange(seat: Seat, [role, format, sample]: Trial, signal: AbortSignal): Promise<Turn> {
  const calls = seat.style === 'tools';
  const conversation = seat.converse({
    role,
    prompt: reshaped(
      [],
      () =>
        `This is a test of the connection, and there is no work to do. ${calls ? 'Call the tool "list" once, if you have it. ' : ''}Reply with exactly this JSON: ${JSON.stringify(sample)}`,
    ),
    sharedLength: 0,
    schema: format.wire,
    evidence: [],
    tools: calls ? tools : [],
    folder: null,
    access: 'read',
    deadline: Date.now() + seat.timeoutSeconds * 1000,
  });
  const first = await conversation({ results: [], last: !calls }, signal);
  if (!('calls' in first)) return first;
  const results = first.calls.map(({ id }) => ({ id, output: reshaped([], () => 'The folder is empty.') }));
  return conversation({ results, last: true }, signal);
}

/** A program may serve only the role that the profile gives it. */
function trialFor({ identity, style }: Seat, profile: Profile): Trial {
  const holds = (seat: SeatSettings | undefined): boolean => seat?.name === identity.name;
  if (profile.agents.some(holds)) {
    return ['review', reviewFormat, { findings: [], covered: [], summary: 'ok', verdict: 'accept' }];
  }
  if (holds(profile.researcher))
    return ['research', researchFormat, { acceptance_criteria: [], anchors: [] }];
  if (holds(profile.falsifier)) return ['falsify', falsifyFormat, { claims: [] }];
  return style === 'agent'
    ? ['implement', workFormat, { summary: 'ok' }]
    : ['implement', editsFormat, { summary: 'ok', edits: [] }];
}
