export { combineRows } from './shared/combine-rows';
