import * as vscode from 'vscode';
import { clipped } from '../../core/wording';
import { inertMarkdown } from '../../views/finding-text';
import type { MarkKind } from '../../views/marks';
import { isLive, type PlacedMark, type Placement } from './placement';

interface GutterLook {
  name: string;
  /** SVG on a 16-pixel square. Each kind has its own shape, so none depends on colour. */
  shape: string;
  /** A gutter icon cannot take a theme colour, so these are the default themes' own, light then dark. */
  colors: [string, string];
  ruler: string;
}

const filled = (path: string): string => `<path fill="currentColor" fill-rule="evenodd" d="${path}"/>`;
const stroked = (path: string, more = ''): string =>
  `<path fill="none" stroke="currentColor" stroke-width="1.4" ${more} d="${path}"/>`;
const ring = 'M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3z';

/** Worst first: a line shows only its first kind. */
const looks: Record<MarkKind, GutterLook> = {
  critical: {
    name: 'Critical',
    shape: filled('M5.5 2h5L14 5.5v5L10.5 14h-5L2 10.5v-5zM7.2 4.5V9h1.6V4.5zm0 5.5v1.6h1.6V10z'),
    colors: ['#e51400', '#f14c4c'],
    ruler: 'editorOverviewRuler.errorForeground',
  },
  major: {
    name: 'Major',
    shape: filled('M8 1.5 15 14H1zM7.2 6v4h1.6V6zm0 5v1.6h1.6V11z'),
    colors: ['#bf8803', '#cca700'],
    ruler: 'editorOverviewRuler.warningForeground',
  },
  minor: {
    name: 'Minor',
    shape: filled('M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM7.2 7v4.5h1.6V7zm0-2.6V6h1.6V4.4z'),
    colors: ['#1a85ff', '#3794ff'],
    ruler: 'editorOverviewRuler.infoForeground',
  },
  hint: {
    name: 'Hint',
    shape: stroked('M1.5 8Q8 0 14.5 8 8 16 1.5 8z') + filled('M8 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4z'),
    colors: ['#bf8803', '#cca700'],
    ruler: 'editorOverviewRuler.warningForeground',
  },
  unrun: {
    name: 'Not run',
    shape: stroked(`${ring}M4.5 11.5l7-7`),
    colors: ['#bf8803', '#cca700'],
    ruler: 'editorOverviewRuler.warningForeground',
  },
  unproven: {
    name: 'No test notices',
    shape: stroked(ring, 'stroke-dasharray="2.6 1.33"'),
    colors: ['#bf8803', '#cca700'],
    ruler: 'editorOverviewRuler.warningForeground',
  },
  nit: {
    name: 'Nit',
    shape: filled('M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6z'),
    colors: ['#717171', '#9d9d9d'],
    ruler: 'editorOverviewRuler.bracketMatchForeground',
  },
  anchor: {
    name: 'Research',
    shape: filled('M4 2.5h8V14l-4-3-4 3z'),
    colors: ['#652d90', '#b180d7'],
    ruler: 'editorOverviewRuler.bracketMatchForeground',
  },
};
const kinds = Object.keys(looks) as MarkKind[];

function iconOf(shape: string, color: string): vscode.DecorationRenderOptions {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" width="16" height="16" color="${color}">${shape}</svg>`;
  return {
    gutterIconPath: vscode.Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`),
  };
}

/** Icons beside the marked lines, with the same words in a hover over the icon's lines. */
export function showGutter(placement: Placement): vscode.Disposable {
  const types = kinds.map((kind) => {
    const { shape, colors, ruler } = looks[kind];
    const type = vscode.window.createTextEditorDecorationType({
      light: iconOf(shape, colors[0]),
      dark: iconOf(shape, colors[1]),
      overviewRulerColor: new vscode.ThemeColor(ruler),
      overviewRulerLane: vscode.OverviewRulerLane.Center,
    });
    return { kind, type };
  });
  const hovers = vscode.window.createTextEditorDecorationType({});
  const span = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.rangeHighlightBackground'),
  });

  const draw = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const marks = placement.in(editor.document.uri).filter(isLive);
      const taken = new Set<number>();
      for (const { kind, type } of types) {
        const lines = marks.filter((mark) => mark.kind === kind).map(({ range }) => range.start.line);
        const free = [...new Set(lines)].filter((line) => !taken.has(line));
        for (const line of free) taken.add(line);
        editor.setDecorations(
          type,
          free.map((line) => new vscode.Range(line, 0, line, 0)),
        );
      }
      // A finding's lines are already underlined, as its entry in Problems.
      editor.setDecorations(
        span,
        marks.filter(({ listed }) => !listed).map(({ range }) => range),
      );
      editor.setDecorations(
        hovers,
        marks.map((mark) => ({ range: mark.range, hoverMessage: hoverOf(mark) })),
      );
    }
  };
  return vscode.Disposable.from(
    span,
    hovers,
    ...types.map(({ type }) => type),
    placement.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
  );
}

function hoverOf({ kind, title, listed }: PlacedMark): vscode.MarkdownString {
  const source = listed ? ` · ${inertMarkdown(listed.raised_by)}` : '';
  // A finding's title is already in the hover, as its entry in Problems.
  const text = clipped(listed?.finding.detail ?? title, 1500);
  return new vscode.MarkdownString(`**Panda: ${looks[kind].name}**${source}\n\n${inertMarkdown(text)}`);
}
