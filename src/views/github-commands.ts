import { clipped } from '../core/wording';
import { annotationsOf } from './annotations';
import { plain } from './plain-text';
import type { RunView } from './run-view';
import type { Redacted } from '../core/secrets';

const commands = { error: 'error', warning: 'warning', note: 'notice' };

/** GitHub Actions workflow commands, one to a line, which put each reason and finding on the pull request. */
export function githubCommands(view: Redacted<RunView>): string[] {
  return annotationsOf(view).map(({ level, title, text, path, lines }) => {
    const properties = [
      ...(path === null ? [] : [`file=${escapeProperty(path)}`]),
      ...(path === null || lines === null ? [] : [`line=${lines.start}`, `endLine=${lines.end}`]),
      `title=${escapeProperty(`Panda: ${clipped(title, 200)}`)}`,
    ];
    return `::${commands[level]} ${properties.join(',')}::${escapeData(clipped(text, 4000))}`;
  });
}

function escapeData(text: string): string {
  return plain(text).replaceAll('%', '%25').replaceAll('\n', '%0A');
}

function escapeProperty(text: string): string {
  return escapeData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
}
