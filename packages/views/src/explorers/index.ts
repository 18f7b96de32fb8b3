export { explore, type ExploreNetworkOptions, type ExploreSeriesOptions } from './explore.js';
export { type Explorer, EXPLORER_MIME_TYPE, isExplorer } from './explorer.js';
export { withNames } from './names.js';
