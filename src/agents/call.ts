import { sha256 } from '../core/digest';
import type { Role, SeatCall } from '../core/findings/review';
import { reshaped } from '../core/secrets';
import type { TreeId } from '../core/snapshot';
import { listed } from '../core/wording';
import type { JsonSchema, Seat, SeatRequest, TurnUsage } from '../ports/seat';
import type { StepContext } from '../ports/step-context';
import { exhaustedLimit } from './budget';
import { converse, type Exchange, type Failure } from './conversation';
import type { Prompt } from './prompts/fence';
import { tools } from './tools';
import { exclusionOf, sendsSource, visibleTree } from './visible-tree';

export interface Call {
  seat: Seat;
  role: Role;
  prompt: Prompt;
  evidence: string[];
  /** What the seat may read. Null shows it nothing but the prompt. */
  tree: TreeId | null;
}

export interface Answered {
  text: string;
  /** What the seat's copy became. */
  after: TreeId | null;
  model: string | null;
  /** What the seat had to do without. */
  notes: string[];
}

const charactersPerToken = 4;

/** The only way to a seat. Whatever leaves here has passed the privacy filter, and is recorded. */
export async function callSeat(
  context: StepContext,
  call: Call,
  schema: JsonSchema,
): Promise<Answered | { failure: Failure }> {
  const { seat, role } = call;
  const { name } = seat.identity;
  context.signal.throwIfAborted();
  const shared = await context.redact(call.prompt.shared);
  const prompt = reshaped([shared, await context.redact(call.prompt.own)], (...parts) => parts.join('\n\n'));
  const earlier = await earlierAnswer(context, name, prompt);
  if (earlier) return earlier;
  const limit = exhaustedLimit(context, []);
  if (limit) return { failure: { kind: 'budget', message: `${name} was not asked: ${limit}.` } };
  if (prompt.length > seat.promptLimit) {
    const message = `The prompt has ${prompt.length} characters and ${name} takes ${seat.promptLimit}. Use a seat with a larger context, or a shorter task or plan.`;
    return { failure: { kind: 'fatal', message } };
  }

  const tree = sendsSource(context) ? call.tree : null;
  const writes = role === 'implement';
  const promptBlob = await context.journal.putBlob(prompt);
  let duration_ms = 0;
  async function exchangeIn(folder: string | null): Promise<Exchange> {
    const started = context.now();
    const request: SeatRequest = {
      role,
      prompt,
      sharedLength: shared.length,
      schema,
      evidence: call.evidence,
      tools: seat.style === 'tools' && tree !== null ? tools : [],
      folder,
      access: tree === null ? 'none' : writes ? 'write' : 'read',
      deadline: Math.min(started + seat.timeoutSeconds * 1000, context.deadline),
    };
    const exchange = await converse(
      context,
      seat,
      request,
      visibleTree(context, tree ?? context.state.start.tree),
    );
    duration_ms = context.now() - started;
    return folder === null || writes ? exchange : withoutFolder(exchange, folder);
  }
  const { value: exchange, after } =
    seat.style === 'tools'
      ? { value: await exchangeIn(null), after: null }
      : await context.workspace.withSeatCopy(tree, context.state.contract.excluded_paths, exchangeIn);

  context.signal.throwIfAborted();
  const usage = total(exchange.turns);
  const excluded = exclusionOf(context);
  const read = exchange.turns.flatMap((turn) => turn.read_paths ?? []).filter((path) => !excluded(path));
  const sent_paths = [...new Set([...call.prompt.paths, ...exchange.paths, ...read])].sort();
  const voided = !writes && tree !== null && after !== null && after !== tree;
  const text = 'text' in exchange.outcome ? exchange.outcome.text : null;
  // An answer that holds a secret is not stored, and a filtered one would no longer be the answer.
  const clean = text === null || voided ? null : await context.redact(text);
  const unreported = text !== null && usage.input_tokens + usage.output_tokens === 0;
  const failure = 'failure' in exchange.outcome ? exchange.outcome.failure : null;
  const notes = [...new Set(exchange.turns.flatMap((turn) => turn.notes ?? []))];
  await context.record({
    type: 'seat_called',
    call: {
      ...{ seat: name, role, ...usage, duration_ms, sent_paths, prompt: promptBlob },
      ...(clean !== null &&
        clean === text && { reply: { blob: await context.journal.putBlob(clean), after } }),
      ...(unreported && { estimated_tokens: Math.ceil((prompt.length + text.length) / charactersPerToken) }),
      ...(seat.style === 'tools' && { tool_calls: exchange.toolCalls }),
      ...(notes.length > 0 && { notes }),
      ...(failure?.kind === 'fatal' && { outage: await context.redact(failure.message) }),
      ...(failure?.trouble && { trouble: failure.trouble }),
    },
  });

  if (voided) {
    const changed = (await context.workspace.changes(tree, after)).map(({ path }) => path);
    const message = `${name} changed its read-only copy (${listed(changed)}), so its answer does not count. Your files are untouched. Check the seat's command and permissions.`;
    return { failure: { kind: 'void', message } };
  }
  if ('text' in exchange.outcome) return { text: exchange.outcome.text, after, model: usage.model, notes };
  const { kind, message } = exchange.outcome.failure;
  return { failure: { kind, message: await context.redact(message) } };
}

/** What the seat said to this very prompt before a stop or a crash cut the step off. */
async function earlierAnswer(
  { paidFor = [], journal }: StepContext,
  name: string,
  prompt: string,
): Promise<Answered | null> {
  const index = paidFor.findIndex(
    (call) => call.reply && call.seat === name && call.prompt === sha256(prompt),
  );
  const [call] = index < 0 ? [] : paidFor.splice(index, 1);
  if (!call?.reply) return null;
  const text = Buffer.from(await journal.getBlob(call.reply.blob)).toString();
  return { text, after: call.reply.after, model: call.model, notes: call.notes ?? [] };
}

/** Agents name files by where they found them. */
function withoutFolder(exchange: Exchange, folder: string): Exchange {
  if (!('text' in exchange.outcome)) return exchange;
  const spellings = [`${folder.replaceAll('\\', '/')}/`, JSON.stringify(`${folder}\\`).slice(1, -1)];
  const text = spellings.reduce((rest, spelling) => rest.replaceAll(spelling, ''), exchange.outcome.text);
  return { ...exchange, outcome: { text } };
}

function total(turns: TurnUsage[]): Pick<SeatCall, keyof Omit<TurnUsage, 'read_paths' | 'notes'>> {
  const costs = turns.flatMap(({ cost_usd }) => cost_usd ?? []);
  const sum = (amounts: number[]): number => amounts.reduce((all, amount) => all + amount, 0);
  return {
    model: turns.findLast(({ model }) => model !== null)?.model ?? null,
    input_tokens: sum(turns.map((turn) => turn.input_tokens)),
    output_tokens: sum(turns.map((turn) => turn.output_tokens)),
    cost_usd: costs.length > 0 ? sum(costs) : null,
    billing: turns.findLast(({ billing }) => billing !== 'unknown')?.billing ?? 'unknown',
  };
}
