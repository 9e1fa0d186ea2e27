// The user's words are filtered before anything stores or shortens them. Commands and paths must stay as they are.
import type { Contract } from '../../core/contract';
import { redactAll, type Redact } from '../../core/secrets';
import type { RunRequest } from '../request';

async function filtered<Whole extends object>(whole: Whole, names: string[], redact: Redact): Promise<Whole> {
  const prose = Object.fromEntries(Object.entries(whole).filter(([name]) => names.includes(name)));
  return { ...whole, ...(await redactAll(prose, redact)) };
}

const contractProse = [
  'subject',
  'objective',
  'non_goals',
  'constraints',
  'plan_reminders',
  'acceptance_criteria',
  'summary',
];

/** Of a contract, or of an edit to one. */
export function proseWithoutSecrets<Terms extends object>(terms: Terms, redact: Redact): Promise<Terms> {
  return filtered(terms, contractProse, redact);
}

export async function withoutSecrets(contract: Contract, redact: Redact): Promise<Contract> {
  const review = await filtered(contract.review, ['instructions'], redact);
  return { ...(await proseWithoutSecrets(contract, redact)), review };
}

export async function requestWithoutSecrets(request: RunRequest, redact: Redact): Promise<RunRequest> {
  const isFile = typeof request.task === 'object' && request.task?.type === 'file';
  const clean = await filtered(request, isFile ? [] : ['subject', 'task'], redact);
  return { ...clean, options: await filtered(request.options, ['instructions'], redact) };
}
