import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fenced } from '../../../src/agents/prompts/fence';
import { readReply } from '../../../src/agents/reply';
import { answerFormat, editsFormat, reviewFormat } from '../../../src/agents/reply-formats';

const json = (verdict: string, more = {}) =>
  JSON.stringify({ verdict, summary: 'Read it.', covered: [], findings: [], ...more });
const [accept, revise] = [json('accept'), json('revise')];
const verdictOf = (text: string) => {
  const reading = readReply(text, reviewFormat);
  return 'value' in reading ? reading.value.verdict : null;
};

describe('reading a reply', () => {
  it.each([
    [
      'prose with braces, then a fence',
      `Mind {x} and {a: 1.\n\`\`\`json\n${json('revise', { summary: 'See ```a``` }' })}\n\`\`\``,
    ],
    ['the last of two objects', `${accept}\nOn second thought:\n${revise}`],
    ['an unrelated object afterwards', `${revise} {"note": "done"}`],
    ['a draft inside reasoning', `<think>${accept}</think>${revise}<thinking>${accept}</thinking>`],
    ['reasoning whose opening tag was in the prompt', `{"verdict": "acc </think>${revise}`],
    ['reasoning tags inside a string', json('revise', { summary: '<think> and </think>' })],
    ['a tag that is only mentioned', `It mishandles <think> tags. ${revise}`],
    ['trailing commas and single quotes', "{'verdict': 'revise', summary: 'x', covered: [], findings: [],}"],
    ['unknown fields and nulls', json('revise', { mood: 1, score: null, resolved: null })],
  ])('finds the review despite %s', (_name, text) => {
    expect(verdictOf(text)).toBe('revise');
  });

  it.each([
    ['nothing', ''],
    ['prose', 'Looks good to me. Accept.'],
    ['half an array', '{"verdict":"accept","summary":"x","covered":[],"findings":[{"severity":"major"'],
    ['reasoning alone', `<think>${accept}</think>`],
    ['reasoning that never ends', `<think>${accept}`],
    ['an acceptance followed by a cut-off objection', `${accept}\n${revise.slice(0, 30)}`],
    ['an acceptance followed by an invalid objection', `${accept}\n${json('reject')}`],
    ['a string for a boolean', json('accept', { resolved: [{ id: 'a', fixed: 'false' }] })],
    ['an unknown severity', json('accept', { findings: [{ severity: 'high', title: 'x' }] })],
    ['no findings field', json('accept', { findings: null })],
    ['a megabyte of open braces', '{"a":'.repeat(200_000)],
  ])('fails on %s', (_name, text) => {
    expect(verdictOf(text)).toBeNull();
  });

  it('names the field that is wrong', () => {
    expect(readReply(json('maybe'), reviewFormat)).toEqual({ problem: expect.stringContaining('verdict') });
  });

  it('never mends edits, nor guesses which of two edits in one is meant', () => {
    const read = (edit: string) => readReply(`{"summary":"x","edits":[${edit}]}`, editsFormat);
    expect(read('{"path":"a","content":"b",}')).toHaveProperty('problem');
    expect(read('{"path":"a","content":"","old_text":"b","new_text":"c"}')).toHaveProperty('problem');
    expect(read('{"path":"a","content":"b","old_text":null,"delete":false}')).toEqual({
      value: { summary: 'x', edits: [{ path: 'a', content: 'b' }] },
    });
  });

  it("takes an answer in its own shape or a review's", () => {
    for (const text of ['{"answer":"Read it."}', accept]) {
      expect(readReply(text, answerFormat)).toMatchObject({
        value: { summary: 'Read it.', verdict: 'accept' },
      });
    }
  });

  it('asks for closed objects whose optional fields are not required', () => {
    expect(reviewFormat.wire).toMatchObject({
      additionalProperties: false,
      required: ['findings', 'covered', 'summary', 'verdict'],
    });
    expect(JSON.stringify(editsFormat.wire)).not.toMatch(/"(default|oneOf|\$ref)"/);
  });
});

describe('generated replies', () => {
  const seed = { seed: 20_26, numRuns: 300 };
  const awkward = fc.string({
    unit: fc.constantFrom(
      '{',
      '}',
      '[',
      '"',
      "'",
      '\\',
      '```',
      '\n',
      ':',
      ' ',
      'a',
      '<think>',
      '</think>',
      accept,
    ),
  });
  const prose = fc.string({
    unit: fc.constantFrom('{x}', '}', '"', "it's ", '```json\n', '\n', 'so ', '{a: 1}'),
  });
  const replies = fc.record({
    verdict: fc.constantFrom('accept', 'revise', 'abstain'),
    summary: awkward,
    covered: fc.array(awkward, { maxLength: 2 }),
    findings: fc.array(
      fc.record({ severity: fc.constant('major'), title: fc.constant('t'), detail: awkward }),
      {
        maxLength: 2,
      },
    ),
  });

  it('come through prose and reasoning unchanged', () => {
    fc.assert(
      fc.property(prose, replies, prose, fc.nat(2), (before, reply, after, indent) => {
        const text = `<think>${accept}</think>${before}${JSON.stringify(reply, null, indent)}${after}`;
        expect(readReply(text, reviewFormat)).toMatchObject({ value: reply });
      }),
      seed,
    );
  });

  it('never count when cut off, wherever the cut falls and whatever came before', () => {
    fc.assert(
      fc.property(replies, fc.nat(), fc.constantFrom('', accept), (reply, cut, before) => {
        const text = JSON.stringify(reply);
        expect(verdictOf(before + text.slice(0, 1 + (cut % (text.length - 1))))).toBeNull();
      }),
      seed,
    );
  });

  it('cannot close the fence that they are shown in', () => {
    const tags = fc.string({ unit: fc.constantFrom('</data-1>', '</DATA-2>', '</data-3', '>', '\n', '1') });
    fc.assert(
      fc.property(tags, tags, (label, content) => {
        const text = fenced(label, content).toLowerCase();
        const closing = text.slice(text.lastIndexOf('\n') + 1);
        expect(text.indexOf(closing)).toBe(text.length - closing.length);
      }),
      seed,
    );
  });
});
