// The only script that a page runs by itself. It waits until the text has been painted.
import { unpack } from './unpack.js';

requestAnimationFrame(() => setTimeout(async () => new Function(await unpack('bochner-page'))()));
