// Loaded into the built CLI with --import, to kill it or fail its writes at an exact point. The CLI knows nothing of it.
// CRASH is { how, types?, seen?, file? }. With `seen`, a file, each kind of line strikes only once in a run.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { how, types, seen, file } = JSON.parse(process.env.CRASH);
const die = () => process.kill(process.pid, 'SIGKILL');
const noSpace = () => Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });

if (file) {
  const { rename } = fs.promises;
  fs.promises.rename = async (from, to) => {
    if (to === file && how === 'full') throw noSpace();
    if (to === file) die();
    return rename(from, to);
  };
  syncBuiltinESMExports();
} else {
  const handle = await fs.promises.open(process.execPath);
  const prototype = Object.getPrototypeOf(handle);
  await handle.close();
  const { write } = prototype;
  prototype.write = async function (bytes, offset, length, position) {
    if (!strikes(String(bytes))) return write.call(this, bytes, offset, length, position);
    fs.writeSync(this.fd, bytes, offset, how === 'kill' ? length : length - 40, position);
    if (how === 'full') throw noSpace();
    die();
  };
}

let lastStep = null;

function strikes(text) {
  if (!text.trimStart().startsWith('{"format_version"')) return false;
  const earlier = fs.existsSync(seen) ? fs.readFileSync(seen, 'utf8').split('\n') : [];
  const fresh = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map(({ type, idempotency_key, event }) => {
      lastStep = idempotency_key ?? lastStep;
      return { type, name: [type, lastStep, event?.run?.tree, event?.run?.place].join(' ') };
    })
    .filter(({ type, name }) => types.includes(type) && !earlier.includes(name));
  fs.appendFileSync(seen, fresh.map(({ name }) => `${name}\n`).join(''));
  return fresh.length > 0;
}
