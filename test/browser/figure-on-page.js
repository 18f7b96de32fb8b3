import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/processes.js';

/** A figure's widget, as a reader handles it. Places are fractions of the canvas's width and height. */
export class FigureOnPage {
  constructor(page, root) {
    this.page = page;
    this.root = root;
    this.stage = root.locator('.bochner-stage');
    this.canvas = this.stage.locator('canvas');
  }

  async #pixel([across, down]) {
    const { x, y, width, height } = await this.canvas.boundingBox();
    return [x + across * width, y + down * height];
  }

  /** The read-out, by the name of each line. The heading has the name ''. */
  reading() {
    return this.root
      .locator('.bochner-readout')
      .evaluate((readout) =>
        Object.fromEntries(
          Array.from(readout.hidden ? [] : readout.querySelectorAll('b, .bochner-value'), (value) => [
            value.tagName === 'B' ? '' : value.previousSibling.textContent,
            value.textContent,
          ]),
        ),
      );
  }

  async hover(place) {
    await this.page.mouse.move(...(await this.#pixel(place)), { steps: 2 });
    return this.reading();
  }

  async click(place) {
    await this.page.mouse.click(...(await this.#pixel(place)));
  }

  async drag(from, to) {
    await this.hover(from);
    await this.page.mouse.down();
    await this.hover(to);
    await this.page.mouse.up();
  }

  /** A figure that was drawn before its cell had a width is drawn again in the next frame. */
  settled() {
    return this.page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
  }

  async scroll(place, pixels) {
    await this.hover(place);
    // Playwright does not wait for the page to hear the wheel.
    await this.page.evaluate(() => {
      window.wheeled = new Promise((resolve) =>
        addEventListener('wheel', () => resolve(), { once: true, capture: true }),
      );
    });
    await this.page.mouse.wheel(0, pixels);
    await this.page.evaluate(() => window.wheeled);
    await this.settled();
  }

  async press(...keys) {
    await this.stage.focus();
    for (const key of keys) await this.page.keyboard.press(key);
    return this.reading();
  }

  field(label) {
    return this.root.getByLabel(label, { exact: true });
  }

  picture() {
    return this.canvas.evaluate((canvas) => canvas.toDataURL());
  }

  async export(format) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.field(`Save as ${format}`).click()]);
    return readFileSync(await download.path());
  }

  screenshot(name) {
    return this.root.screenshot({ path: join(ROOT, `test-results/${name}.png`) });
  }
}
