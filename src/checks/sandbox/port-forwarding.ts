import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import path from 'node:path';
import relay from './port-relay.ts?text';

/**
 * The sandbox has a loopback of its own, so each allowed port is carried in through a socket file in `folder`.
 * `prefix` goes before the confined command.
 */
export async function forwardPorts(
  ports: number[],
  folder: string,
): Promise<{ prefix: string[]; close(): void }> {
  const servers: Server[] = [];
  const sockets = new Set<Socket>();
  const close = (): void => {
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
  };
  if (ports.length === 0) return { prefix: [], close };

  function join(from: Socket, to: Socket): void {
    sockets.add(from);
    from.on('error', () => to.destroy()).on('close', () => sockets.delete(from));
    from.pipe(to);
  }

  const program = path.join(folder, 'relay.cjs');
  await writeFile(program, relay);
  for (const port of new Set(ports)) {
    const server = createServer({ allowHalfOpen: true }, (inner) => {
      const outer = connect({ port, host: 'localhost', autoSelectFamily: true, allowHalfOpen: true });
      join(inner, outer);
      join(outer, inner);
    });
    servers.push(server.unref());
    await once(server.listen(path.join(folder, String(port))), 'listening');
  }
  return {
    prefix: ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1', process.execPath, program, ports.join()],
    close,
  };
}
