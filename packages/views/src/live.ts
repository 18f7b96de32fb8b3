// What a cell needs to show its value in a browser. Nothing here uses Node.
export { explore, withNames } from './explorers/index.js';
export { toLiveData } from './output/live-data.js';
