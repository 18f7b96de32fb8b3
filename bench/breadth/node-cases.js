// All the cases: those of cases.js, and those that a browser cannot run.
import files from './areas/files.js';
import { chooseCases } from './cases.js';
import { makeInputs } from './inputs.js';

const NODE_AREAS = { files };

/** `folder` is scratch, which the Python peers share. */
export function nodeCases(names, folder, inputs = makeInputs()) {
  return chooseCases({ ...inputs, folder }, names, NODE_AREAS);
}
