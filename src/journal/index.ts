export { abortRequest, requestAbort, withdrawAbort } from './abort-request';
export { readBlob } from './blobs';
export { createCache, noCache } from './cache';
export { mindingSpace } from '../system/disk';
export { findingsFile, readFindings, updateFindings } from './findings';
export { stateDirectory, workspaceHome } from './home';
export { openJournal, type OpenJournal } from './journal';
export { readMemory, updateMemory, type Memory } from './memory';
export { readJournal } from './read';
export { pruneRuns } from './retention';
export {
  lockWorkspace,
  requestStop,
  requireFreeWorkspace,
  waitForFreeWorkspace,
  workingRuns,
} from './run-locks';
export { createRun, findRun, listRuns } from './runs';
