import path from 'node:path';
import { findingsFile, findRun, readBlob, readMemory } from '../journal';
import type { Trees } from '../ports/workspace';
import { act } from './act';
import { abort, advance, stop, undo } from './advance';
import type { Panda } from './api';
import { saveSettings } from './config/save-settings';
import { create, discard, prepare, unconsented } from './create';
import type { Host } from './host';
import { proveProject } from './init';
import { inspect, listSummaries } from './read-run';
import type { Site } from './site';
import { openSite, redactorFor, workspaceAt } from './site';
import { findingsOfBranch } from './workspace-findings';
import { redactAll } from '../core/secrets';

/** The one way into the engine, for the terminal, the editor and the MCP server alike. */
export async function openPanda(directory: string, host: Host): Promise<Panda> {
  return pandaAt(await openSite(directory, host));
}

export function pandaAt(site: Site): Panda {
  return {
    root: site.location.root,
    folder: site.location.folder,
    runsDirectory: path.join(site.home, 'runs'),
    trees: treesAt(site),
    proveProject: (given, options) => proveProject(site, given, options),
    saveSettings: (settings) => saveSettings(site.location, settings),
    needsConsent: async (request) =>
      request.options.privacyMode === 'full-context'
        ? []
        : unconsented((await prepare(site, request)).contract, await readMemory(site.home)),
    create: (request, askConsent) => create(site, request, askConsent),
    discard: (run) => discard(site, run),
    advance: (run, options) => advance(site, run, options),
    act: (run, action) => act(site, run, action),
    inspect: (run, options) => inspect(site, run, options),
    runs: () => listSummaries(site),
    findings: () => findingsOfBranch(site),
    findingSources: async () => [findingsFile(site.home), (await workspaceAt(site)).headFile],
    async workingTree() {
      const { base, snapshot } = await (await workspaceAt(site)).resolve({ type: 'uncommitted', base: null });
      return { now: snapshot.tree, committed: base.tree };
    },
    stop: (run) => stop(site, run),
    abort: (run, reason) => abort(site, run, reason),
    undo: (run) => undo(site, run),
    redacted: (value) => redactAll(value, redactorFor(site)),
    blob: async (run, hash) =>
      Buffer.from(await readBlob((await findRun(site.home, run)).directory, hash)).toString(),
  };
}

/** The workspace is opened when a tree is first read. */
function treesAt(site: Site): Trees {
  let opening: Promise<Trees> | undefined;
  const trees = (): Promise<Trees> => (opening ??= workspaceAt(site));
  return {
    changes: async (...given) => (await trees()).changes(...given),
    diff: async (...given) => (await trees()).diff(...given),
    list: async (...given) => (await trees()).list(...given),
    read: async (...given) => (await trees()).read(...given),
    search: async (...given) => (await trees()).search(...given),
    rank: async (...given) => (await trees()).rank(...given),
    compose: async (...given) => (await trees()).compose(...given),
    edit: async (...given) => (await trees()).edit(...given),
  };
}
