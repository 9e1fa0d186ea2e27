export const panelType = 'panda.run';
export const snapshotScheme = 'panda-snapshot';
export const lastRunKey = 'lastRun';

export const treeIds = ['current', 'change', 'findings', 'anchors', 'history'] as const;
export type TreeName = (typeof treeIds)[number];
