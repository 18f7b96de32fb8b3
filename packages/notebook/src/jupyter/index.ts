export { writeJupyterData } from './data.js';
export { diagnose, type Finding } from './doctor.js';
export { ensureEnvironment } from './environment.js';
export { install } from './install.js';
export { runLab } from './lab.js';
export { ensureBlas } from './setup.js';
