// Checks that apply to any page.

import { AxeBuilder } from "@axe-core/playwright";
import { type Page, expect } from "@playwright/test";

/** Waits until the page's islands run in WASM. */
export async function live(page: Page): Promise<void> {
  await expect(page.locator("html.live")).toBeAttached();
}

/** Fails on a serious or critical fault that axe finds, or when the page is wider than its window. */
export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const faults = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
  expect.soft(faults, `axe on ${page.url()}`).toEqual([]);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect.soft(width, `the width of ${page.url()}`).toBeLessThanOrEqual(page.viewportSize()?.width ?? width);
}

/** Saves `NAME.png` in the folder that USHER_TEST_SCREENSHOTS names, for a person who wants to look. */
export async function screenshot(page: Page, name: string): Promise<void> {
  const folder = process.env.USHER_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png`, fullPage: true });
}

export async function inspect(page: Page, name: string): Promise<void> {
  await screenshot(page, name);
  await expectAccessible(page);
}
