import type { FrameLocator, Locator } from "playwright-core";
import type { Workbench } from "./workbench.ts";

function exactly(text: string): RegExp {
  return new RegExp(`^${text.replace(/[^\w\s]/g, "\\$&")}$`);
}

/** The array viewer, of which the tests open only one. Each check waits until it holds. */
export class ViewerPage {
  readonly frame: FrameLocator;

  constructor({ page }: Workbench) {
    this.frame = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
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
