import { expect, test } from 'vitest';
import { outlineOf } from '../../../../src/runtime/config/plan-outline';

const headed = `---
owner: me
---
# Plan: Retry uploads

## 1. Goal
Uploads survive a dropped
connection.

## Out of scope
- Downloads
- Resuming after a restart

## Constraints
These hold:
1. No new dependency

### Compatibility
* The API stays

## Steps
- Add a loop

\`\`\`md
## Non-goals
- Only an example
\`\`\`

## ✅ Acceptance criteria
- [ ] A third failure is reported
`;

test.each([
  headed,
  headed.replaceAll('\n', '\r\n'),
  headed.replaceAll(' ', '\u00a0'),
  headed.replace(/^#.*/gm, '\u001b[1m$&\u001b[0m'),
])('a plan’s headings fill the contract (%#)', async (plan) => {
  expect(await outlineOf(plan)).toEqual({
    objective: 'Retry uploads\nUploads survive a dropped connection.',
    non_goals: ['Downloads', 'Resuming after a restart'],
    constraints: ['No new dependency', 'The API stays'],
    acceptance_criteria: ['A third failure is reported'],
  });
});

test.each([
  ['Make add return the sum.\n\nThen tidy up.', { objective: 'Make add return the sum.', non_goals: [] }],
  [
    '**Goal:** sum numbers\n\n**Non-goals:**\n- Division\n\n**Steps:**\n- Edit',
    { objective: 'sum numbers', non_goals: ['Division'] },
  ],
  [
    'Goal: sum numbers\nNon-goals: division\nSteps: edit the file',
    { objective: 'sum numbers', non_goals: ['division'] },
  ],
  [
    '# Verification emails\n\nSend one on sign-up.',
    { objective: 'Verification emails\nSend one on sign-up.', acceptance_criteria: [] },
  ],
  ['# Cache\n\n## Rules engine\n- Load lazily', { constraints: [] }],
  ['```\ncode\n```', { objective: 'Carry out the plan.' }],
])('%j', async (plan, outline) => {
  expect(await outlineOf(plan)).toMatchObject(outline);
});
