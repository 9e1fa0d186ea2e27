// A `command` seat that hands each request to the test, which answers over loopback.
import { json } from 'node:stream/consumers';

const [url, seat] = process.argv.slice(2);
const request = { ...(await json(process.stdin)), seat, folder: process.cwd(), pid: process.pid };
const response = await fetch(url, { method: 'POST', body: JSON.stringify(request) });
process.stdout.write(await response.text());
