// What assignments import. Setting up and grading a course is behind another entry, so that this one stays light.
export * from './algebra.js';
export { type Check, type CheckOptions, type Inputs, type Slips } from './checks/check.js';
export { type Draw, draws } from './checks/draw.js';
export { check, mark } from './checks/marking.js';
export { converges, holds, isEigenfunction, isGradient, isKernel, solves } from './checks/properties.js';
export { examples, matches } from './checks/references.js';
