import type { Rate } from './figures';
import { harnessLabel, shareText } from './format';
import type { Series } from './report';

const layout = { labels: 250, plot: 220, values: 130, top: 84, row: 34, bar: 18 };
const panels = [
  {
    title: 'False-ready rate (lower is better)',
    colour: '#d55e00',
    rateOf: (series: Series) => series.false_ready,
  },
  { title: 'Solve rate (higher is better)', colour: '#56b4e9', rateOf: (series: Series) => series.solved },
];

/** Bars with their 95% intervals. It carries its own labels, since a picture travels without its report. */
export function chart(all: Series[], title: string): string {
  const width = layout.labels + panels.length * (layout.plot + layout.values);
  const bottom = layout.top + all.length * layout.row;
  const middle = (index: number): number => layout.top + (index + 0.5) * layout.row;
  const parts = panels.flatMap(({ title: heading, colour, rateOf }, column) => {
    const x = (share: number): number =>
      Math.round(layout.labels + column * (layout.plot + layout.values) + share * layout.plot);
    return [
      text(x(0), layout.top - 12, heading, 'font-weight="bold"'),
      ...[0, 0.25, 0.5, 0.75, 1].flatMap((tick) => [
        `<path d="M${x(tick)} ${layout.top}V${bottom}" stroke="#ddd"/>`,
        text(x(tick), bottom + 16, `${tick * 100}%`, 'text-anchor="middle" font-size="11" fill="#555"'),
      ]),
      ...all.flatMap((series, index) => bar(rateOf(series), x, middle(index), colour)),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${bottom + 50}" viewBox="0 0 ${width} ${bottom + 50}" role="img" font-family="sans-serif" font-size="13">`,
    `<title>${title}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(16, 26, title, 'font-size="16" font-weight="bold"'),
    all.some(({ scripted }) => scripted) ? text(16, 46, harnessLabel, 'fill="#b00020"') : '',
    ...all.map(({ name }, index) => text(layout.labels - 12, middle(index) + 4, name, 'text-anchor="end"')),
    ...parts,
    text(16, bottom + 40, 'Whiskers are 95% intervals, clustered by task.', 'font-size="11" fill="#555"'),
    '</svg>\n',
  ].join('\n');
}

function bar(rate: Rate, x: (share: number) => number, y: number, colour: string): string[] {
  const [low, high] = rate.interval?.map(x) ?? [];
  return [
    `<rect x="${x(0)}" y="${y - layout.bar / 2}" width="${x(rate.value ?? 0) - x(0)}" height="${layout.bar}" fill="${colour}"/>`,
    low === undefined || high === undefined
      ? ''
      : `<path d="M${low} ${y - 5}v10m0 -5H${high}m0 -5v10" stroke="#222" fill="none"/>`,
    text(x(1) + 8, y + 4, shareText(rate), 'font-size="12"'),
  ];
}

function text(x: number, y: number, content: string, attributes: string): string {
  return `<text x="${x}" y="${y}" ${attributes}>${content.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;
}
