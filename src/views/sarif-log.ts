import { reasonRules } from '../core/reasons';
import { statusRules } from '../core/run/status-rules';
import { annotationsOf, type Annotation } from './annotations';
import { plain } from './plain-text';
import type { Json } from './result';
import type { RunView } from './run-view';
import type { Redacted } from '../core/secrets';

/** A run as SARIF 2.1.0. */
export function sarifLog(view: Redacted<RunView>, version: string): Json {
  const annotations = annotationsOf(view);
  const rules = [...new Set(annotations.map(({ rule }) => rule))];
  const titles = new Map<string, string>(view.reasons.map(({ code }) => [code, reasonRules[code].title]));
  // Code scanning refuses a result with no location, so one about the whole change goes on its first file.
  const firstFile = (view.changes.find(({ status }) => status !== 'deleted') ?? view.changes[0])?.path;
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: {
            name: 'Panda',
            version,
            rules: rules.map((id) => ({
              id,
              shortDescription: { text: titles.get(id) ?? id.replaceAll('_', ' ') },
            })),
          },
        },
        invocations: [{ executionSuccessful: statusRules[view.status].complete }],
        results: annotations.map(({ rule, level, title, text, path, lines, id }) => ({
          ruleId: rule,
          ruleIndex: rules.indexOf(rule),
          level,
          message: { text: messageText(title === rule ? text : `${title}\n${text}`) },
          locations: [locationOf(path ?? firstFile ?? '.', lines)],
          ...(id && { partialFingerprints: { 'pandaFinding/v1': id } }),
        })),
        properties: {
          run_id: view.id,
          status: view.status,
          headline: plain(view.headline),
          snapshot: view.snapshot,
          notes: view.notes.map(plain),
        },
      },
    ],
  };
}

/** Even in plain text, SARIF reads brackets as a link and braces as a placeholder. */
function messageText(text: string): string {
  return plain(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');
}

function locationOf(path: string, lines: Annotation['lines']): Json {
  const uri = path
    .replace(/\p{Cs}/gu, '\ufffd')
    .split('/')
    .filter(Boolean)
    .map(encodeURIComponent)
    .join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
      region: { startLine: lines?.start ?? 1, endLine: lines?.end ?? 1 },
    },
  };
}
