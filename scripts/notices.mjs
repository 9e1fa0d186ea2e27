import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** The licences of the packages that esbuild put into these bundles. */
export function noticesOf(root, metafiles) {
  const outputs = metafiles.flatMap(({ outputs: files }) => Object.values(files));
  const inputs = outputs.flatMap(({ inputs: files }) => Object.keys(files));
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = new Set([...folders].map((folder) => noticeOf(path.resolve(root, folder))));
  const lead = 'Panda bundles the following packages, each under its own licence.';
  return `${[lead, ...[...notices].sort()].join(`\n\n${'-'.repeat(79)}\n\n`)}\n`;
}

function noticeOf(folder) {
  const read = (name) => readFileSync(path.join(folder, name), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => read(entry.name));
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const by = author ? ` Its author is ${author.name ?? author}.` : '';
  const body = texts.length > 0 ? texts : [`The package ships no licence file.${by}`];
  return [`${name} ${version} (${license ?? 'see below'})`, ...body].join('\n\n');
}
