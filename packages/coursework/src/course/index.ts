export { checkCourse, type Verdict } from './check-course.js';
export { addAssignment, ASSIGNMENTS, createCourse } from './create.js';
export { requireCourse } from './folder.js';
export { openCourse, runNbgrader } from './nbgrader.js';
