import type { SeatIdentity } from '../core/contract';
import { digest } from '../core/digest';
import type { JsonSchema, Seat, SeatRequest } from '../ports/seat';
import { noUsage } from './turn';

const notice = 'A scripted stand-in gave this reply. No model read anything.';

export function standInIdentity(name: string): SeatIdentity {
  return {
    name,
    backend: 'command',
    model: 'stand-in',
    family: `stand-in-${name}`,
    destination: 'nowhere (a scripted stand-in)',
    scripted: true,
    settings: digest({ standIn: name }),
  };
}

/** Tests a run's wiring with no model and no network: it finds nothing and edits nothing. */
export function standInSeat(name: string): Seat {
  return {
    identity: standInIdentity(name),
    style: 'tools',
    promptLimit: 20_000_000,
    timeoutSeconds: 60,
    converse: (request) => (_input, signal) => {
      signal.throwIfAborted();
      return Promise.resolve({
        text: JSON.stringify(neutralReply(request)),
        usage: { ...noUsage, model: 'stand-in', cost_usd: 0, billing: 'known' },
      });
    },
  };
}

function neutralReply({ role, schema, evidence }: SeatRequest): unknown {
  const least = leastValue(schema) as object;
  return role === 'review' || role === 'preflight'
    ? { ...least, verdict: 'accept', covered: evidence }
    : least;
}

/** The smallest value that fits a reply schema. */
function leastValue(schema: JsonSchema): unknown {
  if ('const' in schema) return schema.const;
  if (Array.isArray(schema.enum)) return schema.enum[0];
  const [choice] = (schema.anyOf ?? schema.oneOf ?? []) as JsonSchema[];
  if (choice) return leastValue(choice);
  switch ([schema.type].flat()[0]) {
    case 'object': {
      const properties = (schema.properties ?? {}) as Record<string, JsonSchema>;
      const required = (schema.required ?? []) as string[];
      return Object.fromEntries(required.map((key) => [key, leastValue(properties[key] ?? {})]));
    }
    case 'array':
      return [];
    case 'string':
      return notice;
    case 'boolean':
      return false;
    case 'number':
    case 'integer':
      return Math.max(0, Number(schema.minimum ?? 0));
    default:
      return null;
  }
}
