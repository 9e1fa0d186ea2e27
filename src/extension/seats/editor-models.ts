import * as vscode from 'vscode';
import type { SeatIdentity } from '../../core/contract';
import { messageOf } from '../../core/errors';
import type { EditorModels } from '../../ports/editor-models';
import type { Conversation, SeatFailure, SeatRequest, Turn, TurnUsage } from '../../ports/seat';
import { chatModels } from '../newer-api';

type Model = vscode.LanguageModelChat;

const Message = vscode.LanguageModelChatMessage;

const noUsage: TurnUsage = {
  model: null,
  input_tokens: 0,
  output_tokens: 0,
  cost_usd: null,
  billing: 'subscription',
};

/** How the profile names one of the editor's models. */
export function modelName({ vendor, id }: Model): string {
  return `${vendor}/${id}`;
}

export const editorModels: EditorModels = {
  async seat(identity, timeoutSeconds) {
    const models = await chatModels();
    // Never "whichever comes first": the user agreed to send code to one model.
    const named = models.filter((model) => [modelName(model), model.id].includes(identity.model));
    const model = named.length === 1 ? named[0] : undefined;
    const message = `Seat "${identity.name}" names the model "${identity.model}", which the editor does not offer. Sign in to its provider, or run "Panda: Set Up Seats".`;
    const missing: Conversation = () =>
      Promise.resolve({ failure: { kind: 'fatal', message }, usage: noUsage });
    return {
      identity,
      style: 'tools',
      // Code runs to about three characters a token, and tool results need the rest of the window.
      promptLimit: (model?.maxInputTokens ?? 1_000_000) * 2,
      timeoutSeconds,
      converse: (request) => (model ? converse(model, identity, request) : missing),
    };
  },
};

function converse(model: Model, identity: SeatIdentity, request: SeatRequest): Conversation {
  const form = `Reply with one JSON object that fits this JSON Schema:\n${JSON.stringify(request.schema)}`;
  let messages = [Message.User([new vscode.LanguageModelTextPart(`${request.prompt}\n\n${form}`)])];
  const tools = request.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: parameters,
  }));

  return async ({ results, last }, signal) => {
    const answers = results.map(
      ({ id, output }) =>
        new vscode.LanguageModelToolResultPart(id, [new vscode.LanguageModelTextPart(output)]),
    );
    const finish = new vscode.LanguageModelTextPart('Call no more tools. Give your answer now.');
    const sent = [
      ...messages,
      ...(answers.length > 0 ? [Message.User(answers)] : []),
      ...(last && tools.length > 0 ? [Message.User([finish])] : []),
    ];
    const late = AbortSignal.timeout(Math.max(1, Math.ceil(request.deadline - Date.now())));
    try {
      const parts = await untilAborted(AbortSignal.any([signal, late]), (token) =>
        ask(model, sent, tools, token),
      );
      messages = [...sent, Message.Assistant(parts)];
      return turnOf(parts, sent, model, identity);
    } catch (error) {
      signal.throwIfAborted();
      return { failure: failureOf(error, late.aborted, identity), usage: noUsage };
    }
  };
}

type Part = vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart;

async function ask(
  model: Model,
  messages: vscode.LanguageModelChatMessage[],
  tools: vscode.LanguageModelChatTool[],
  token: vscode.CancellationToken,
): Promise<Part[]> {
  const justification = 'Panda uses this model as one of the seats that you chose.';
  const response = await model.sendRequest(
    messages,
    { justification, ...(tools.length > 0 && { tools }) },
    token,
  );
  const parts: Part[] = [];
  for await (const part of response.stream) {
    if (part instanceof vscode.LanguageModelTextPart || part instanceof vscode.LanguageModelToolCallPart)
      parts.push(part);
  }
  return parts;
}

/** Stop must not wait for a provider that ignores its token. */
async function untilAborted<Result>(
  signal: AbortSignal,
  work: (token: vscode.CancellationToken) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const source = new vscode.CancellationTokenSource();
  const ended = new AbortController();
  const aborted = new Promise<never>((_resolve, reject) => {
    const cancel = (): void => {
      source.cancel();
      reject(new Error('Cancelled'));
    };
    signal.addEventListener('abort', cancel, { signal: ended.signal });
  });
  try {
    return await Promise.race([work(source.token), aborted]);
  } finally {
    ended.abort();
    source.dispose();
  }
}

function turnOf(
  parts: Part[],
  sent: vscode.LanguageModelChatMessage[],
  model: Model,
  { name }: SeatIdentity,
): Turn {
  // The editor reports no usage, so tokens are estimated from length and a token budget still binds.
  const tokens = (content: unknown): number => Math.ceil(JSON.stringify(content).length / 4);
  const input_tokens = tokens(sent.map(({ content }) => content));
  const usage = { ...noUsage, model: modelName(model), input_tokens, output_tokens: tokens(parts) };
  const calls = parts.filter((part) => part instanceof vscode.LanguageModelToolCallPart);
  if (calls.length > 0)
    return { usage, calls: calls.map((call) => ({ id: call.callId, name: call.name, input: call.input })) };
  const text = parts.map((part) => ('value' in part ? part.value : '')).join('');
  if (text.trim() !== '') return { usage, text };
  return { usage, failure: { kind: 'unusable', message: `Seat "${name}" gave an empty reply. Try again.` } };
}

function failureOf(error: unknown, late: boolean, { name }: SeatIdentity): SeatFailure {
  const code = late ? 'Late' : error instanceof vscode.LanguageModelError ? error.code : '';
  const fatal: Partial<Record<string, string>> = {
    Late: 'did not answer in time. Try again, or raise its "timeout_seconds" in the profile.',
    NoPermissions:
      'may not use the editor’s model. Allow it under Accounts, Manage Language Model Access, then resume.',
    Blocked: 'has reached its provider’s limit. Wait, then resume.',
    NotFound: 'names a model that is gone. Run "Panda: Set Up Seats".',
  };
  const known = fatal[code];
  if (known) return { kind: 'fatal', message: `Seat "${name}" ${known}` };
  return { kind: 'transient', message: `Seat "${name}" failed: ${messageOf(error)}. Resume to try again.` };
}
