export { publish, type PublishOptions } from '@bochner/notebook';
