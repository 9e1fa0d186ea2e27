export { readBlob } from './blobs';
export { createCache } from './cache';
export { stateDirectory, workspaceHome } from './home';
export { openJournal, type OpenJournal } from './journal';
export { readMemory, updateMemory, type Memory } from './memory';
export { readJournal } from './read';
export { pruneRuns } from './retention';
export { lockWorkspace, requestStop } from './run-locks';
export { createRun, findRun, listRuns } from './runs';
