import type { FileDiff } from '../../ports/workspace';
import { contractSections } from '../../views/contract-sections';
import type { RunView } from '../../views/run-view';
import type { Style } from './style';
import { indented, plain } from './style';

/** What the user approves: the contract, its guardrails and the coach's suggestions. */
export function contractText(view: RunView, style: Style): string {
  const { preview, hash, snapshot } = view.approval;
  const warnings = (preview?.guardrails ?? [])
    .filter(({ level }) => level === 'warn')
    .map(({ message }) => style.warn(plain(message)));
  const coach = (preview?.coach ?? []).map(({ topic, rating, suggestion }) =>
    rating === 'good' ? '' : `${topic.replace('_', ' ')} (${rating}): ${plain(suggestion)}`,
  );
  const sections = [
    ...contractSections(view).map(({ title, lines }) => ({ title, lines: lines.map(plain) })),
    { title: 'Warnings', lines: warnings },
    { title: 'Coach', lines: coach.filter(Boolean) },
  ];
  return [
    `${style.bold('Contract')} ${hash.slice(0, 12)} ${style.dim(`on snapshot ${snapshot.slice(0, 12)}`)}`,
    ...sections.flatMap(({ title, lines }) =>
      lines.length > 0 ? [`${style.bold(title)}\n${indented(lines.join('\n'))}`] : [],
    ),
  ].join('\n\n');
}

export function diffText(files: FileDiff[], style: Style): string {
  const colour = (line: string): string => {
    if (/^(diff |--- |\+\+\+ )/.test(line)) return style.bold(line);
    if (line.startsWith('@@')) return style.accent(line);
    return line.startsWith('+') ? style.good(line) : line.startsWith('-') ? style.bad(line) : line;
  };
  return files
    .map(({ path, patch, why }) =>
      patch === null
        ? plain(`${path}: ${why ?? 'changed'}`)
        : plain(patch).trimEnd().split('\n').map(colour).join('\n'),
    )
    .join('\n');
}
