import {
  client,
  methods,
  PROTOCOL_VERSION,
  type ActiveSession,
  type ClientContext,
  type SessionUpdate,
  type StopReason,
  type Stream,
  type ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { answerPermission, type Bounds } from './permission';

export interface Errand extends Bounds {
  prompt: string;
  /** To be chosen through the protocol. */
  model: string | undefined;
  effort: string | undefined;
}

export interface Transcript {
  stopReason: StopReason;
  /** What the agent said after its last tool call. */
  text: string;
  model: string | null;
  costUsd: number | null;
  calls: (ToolCallUpdate & { asked?: boolean })[];
}

const nudges = 3;

/** The agent is not one that this seat can use. */
export class UnfitAgent extends Error {}

/** One prompt in a new session. Panda lends the agent no files and no terminal, and only answers its questions. */
export function holdSession(stream: Stream, errand: Errand): Promise<Transcript> {
  const calls = new Map<string, Transcript['calls'][number]>();
  const noted = (update: Transcript['calls'][number]): ToolCallUpdate => {
    const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    const call = { ...(calls.get(update.toolCallId) ?? update), ...Object.fromEntries(given) };
    calls.set(update.toolCallId, call);
    return call;
  };
  let text = '';
  let costUsd: number | null = null;
  const hear = (update: SessionUpdate): void => {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      text += update.content.text;
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      if (!calls.has(update.toolCallId)) text = '';
      noted(update);
    } else if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') {
      costUsd = update.cost.amount;
    }
  };

  return client({ name: 'panda' })
    .onNotification(methods.client.session.update, ({ params }) => hear(params.update))
    .onRequest(methods.client.session.requestPermission, ({ params }) =>
      answerPermission(params, noted({ ...params.toolCall, asked: true }), errand),
    )
    .connectWith(stream, async (agent) => {
      const { protocolVersion } = await agent.request(methods.agent.initialize, {
        protocolVersion: PROTOCOL_VERSION,
        clientCapabilities: {},
      });
      if (protocolVersion !== PROTOCOL_VERSION) {
        throw new UnfitAgent(
          `speaks version ${protocolVersion} of the protocol, and Panda speaks ${PROTOCOL_VERSION}.`,
        );
      }
      const session = await agent.buildSession(errand.cwd).start();
      const model = await choose(agent, session, 'model', errand.model);
      if (errand.model !== undefined && model !== errand.model) {
        throw new UnfitAgent(
          `cannot choose the model "${errand.model}" in this agent. Correct or remove its "model".`,
        );
      }
      await choose(agent, session, 'thought_level', errand.effort);
      let { stopReason } = await session.prompt(errand.prompt);
      // OpenCode ends its turn when it is refused something.
      const gaveUp = (): boolean =>
        stopReason === 'end_turn' && text.trim() === '' && [...calls.values()].some(({ asked }) => asked);
      for (let nudge = 0; nudge < nudges && gaveUp(); nudge++) {
        ({ stopReason } = await session.prompt('Go on without what was refused, and give your final reply.'));
      }
      return { stopReason, text, model, costUsd, calls: [...calls.values()] };
    });
}

/** Sets a session's option if the agent offers that value, and returns the value in force. */
async function choose(
  agent: ClientContext,
  { sessionId, newSessionResponse }: ActiveSession,
  category: string,
  value: string | undefined,
): Promise<string | null> {
  const option = newSessionResponse.configOptions?.find((each) => each.category === category);
  if (option?.type !== 'select') return null;
  const offered = option.options.flatMap((entry) => ('options' in entry ? entry.options : [entry]));
  if (value === undefined || !offered.some((entry) => entry.value === value)) return option.currentValue;
  await agent.request(methods.agent.session.setConfigOption, { sessionId, configId: option.id, value });
  return value;
}
