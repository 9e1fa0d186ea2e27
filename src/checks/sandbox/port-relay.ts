// Runs inside the sandbox, as `RELAY PORTS PROGRAM ARGS…`: listens on each allowed port, then starts the command.
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import path from 'node:path';

/** Also resolves when the address cannot be had, as on a machine without IPv6. */
function listen(port: string, host: string): Promise<unknown> {
  const server = createServer({ allowHalfOpen: true }, (inner) => {
    const outer = connect({ path: path.join(__dirname, port), allowHalfOpen: true });
    inner.on('error', () => outer.destroy()).pipe(outer);
    outer.on('error', () => inner.destroy()).pipe(inner);
  });
  return new Promise((done) => server.on('error', done).on('listening', done).listen(Number(port), host));
}

const [ports = '', program = '', ...args] = process.argv.slice(2);
delete process.env.ELECTRON_RUN_AS_NODE;
void Promise.all(ports.split(',').flatMap((port) => [listen(port, '127.0.0.1'), listen(port, '::1')])).then(
  () => spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1)),
);
