import type { Diagnosis } from '../../runtime/doctor';
import { indented, plain, type Style } from './style';

export function diagnosisText({ subject, state, detail }: Diagnosis, style: Style): string {
  const colour = { ok: style.good, warning: style.warn, failed: style.bad, untested: style.dim }[state];
  return `${colour(state.padEnd(8))} ${style.bold(plain(subject))}\n${indented(plain(detail), 9)}`;
}
