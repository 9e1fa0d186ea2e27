// A `command` seat that plays a script and logs each request. Usage: node scripted-seat.mjs FOLDER NAME
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

const [folder, name] = process.argv.slice(2);
const request = JSON.parse(readFileSync(0, 'utf8'));
const log = path.join(folder, `${name}.jsonl`);
const earlier = existsSync(log)
  ? readFileSync(log, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
  : [];
appendFileSync(log, `${JSON.stringify(request)}\n`);

const lines = [
  JSON.parse(readFileSync(path.join(folder, `${name}.json`), 'utf8'))[request.role] ?? {},
].flat();
const turn = earlier.filter(({ role }) => role === request.role).length;
const line = lines.some((each) => each.when)
  ? lines.find(({ when }) => !when || request.prompt.includes(when))
  : (lines[turn] ?? lines.at(-1));

const findingIds = request.evidence
  .filter((id) => id.startsWith('finding:') || id.startsWith('claim:'))
  .map((id) => id.split(':')[1]);
const usual = {
  review: { verdict: 'accept', summary: 'Read it.', covered: request.evidence, findings: [] },
  preflight: { verdict: 'accept', summary: 'Read it.', covered: request.evidence, findings: [] },
  implement: { summary: 'Wrote it.', edits: [] },
  ask: { answer: 'An answer.' },
};

if (line.hang) setInterval(() => {}, 1000);
else if (line.exit) process.exitCode = line.exit;
else if (line.raw !== undefined) process.stdout.write(line.raw);
else {
  const reply = { ...usual[request.role], ...line };
  if (line.resolved === 'all') reply.resolved = findingIds;
  if (line.asked_for !== undefined)
    reply.changed_tests = (request.prompt.match(/test:\w{8}/g) ?? []).map((id) => ({
      id,
      asked_for: line.asked_for,
      why: 'Read it.',
    }));
  if (line.every) reply.claims = findingIds.map((id) => ({ id, explanation: 'Looked.', ...line.every }));
  process.stdout.write(JSON.stringify(reply));
}
