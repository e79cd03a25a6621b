import { readFileSync } from "node:fs";
import type { FrameLocator, Locator, Page } from "playwright-core";
import type { Workbench } from "./workbench.ts";

function exactly(text: string): RegExp {
  return new RegExp(`^${text.replace(/[^\w\s]/g, "\\$&")}$`);
}

/** Has the browser decode a picture. */
export function pixelOf(page: Page, file: string, row: number, column: number): Promise<number[]> {
  return page.evaluate(
    async ({ bytes, x, y }) => {
      const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      context?.drawImage(picture, 0, 0);
      return [...(context?.getImageData(x, y, 1, 1).data ?? [])];
    },
    { bytes: [...readFileSync(file)], x: column, y: row },
  );
}

/** The array viewer, of which the tests open only one. Each check waits until it holds. */
export class ViewerPage {
  readonly frame: FrameLocator;

  readonly #code: Workbench;

  constructor(code: Workbench) {
    this.#code = code;
    this.frame = code.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  cell(...index: number[]): Locator {
    return this.frame.locator(`#${["cell", ...index].join("-")}`);
  }

  async holds(index: number[], text: string): Promise<void> {
    await this.cell(...index)
      .filter({ hasText: exactly(text) })
      .waitFor();
  }

  /** Checks the line that describes the cell under the cursor. */
  async reads(text: string): Promise<void> {
    await this.frame.locator(".reading", { hasText: exactly(text) }).waitFor();
  }

  async shows(text: string): Promise<void> {
    await this.frame.getByText(text).first().waitFor();
  }

  async enter(label: string, text: string): Promise<void> {
    const input = this.frame.getByLabel(label, { exact: true });
    await input.fill(text);
    await input.press("Enter");
  }

  /** Leaves the dialog for the file's name open. */
  async beginExport(choice: string): Promise<void> {
    await this.frame.getByRole("button", { name: "Export" }).click();
    await this.#code.pick(choice);
  }

  async export(choice: string, file: string): Promise<void> {
    await this.beginExport(choice);
    await this.#code.acceptFileName();
    await this.#code.notifies(`Saved ${file}`);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.frame.getByRole("grid").press(key);
    }
  }

  /** Gives the picture's colour for an element, in an array small enough not to be sampled. */
  pixel(style: string, row: number, column: number): Promise<number[]> {
    return this.frame
      .locator(`.as-${style} canvas`)
      .evaluate(
        (canvas: HTMLCanvasElement, { x, y }) => [...(canvas.getContext("2d")?.getImageData(x, y, 1, 1).data ?? [])],
        { x: column, y: row },
      );
  }
}
