// What needs neither files nor Node, and so runs in a browser too.
export { type Credit, dataset, type Dataset, type DatasetParts, type LabelledDataset } from './dataset.js';
