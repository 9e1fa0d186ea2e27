// A scripted `command` seat: one JSON request on stdin, one JSON reply on stdout. It is no model, and knows
// only the task in the sample's PLAN.md.
import { json } from 'node:stream/consumers';
import { research, reviewChange, reviewPlan } from './reviews.mjs';
import { write } from './writing.mjs';

const [name] = process.argv.slice(2);
const { role, schema, evidence } = await json(process.stdin);

const apology =
  'This seat is a script that knows only the task in PLAN.md. Open your own project to ask a model.';
const replies = {
  research,
  implement: write,
  review: () => ({
    covered: evidence,
    ...(schema.properties.recommendation ? reviewPlan(name) : reviewChange(name)),
  }),
  preflight: () => ({ covered: evidence, verdict: 'accept', summary: apology, findings: [] }),
  ask: () => ({ answer: apology }),
  falsify: () => ({ claims: [] }),
};
console.log(JSON.stringify(replies[role]()));
