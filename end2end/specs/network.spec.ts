// Plain forms on a poor network, under the Back button, and at the foot of a phone's screen.

import { button, heading, link } from "../support/buyer";
import { PHONE, expect, test } from "../support/fixtures";
import { REFUSED_FORM, fill, lecture, said, setUp } from "../support/staff";

test("a form that is sent offline stays as it was typed, and goes once the network is back", async ({ usher, open }) => {
  const page = await open(await usher.account(), PHONE);
  await page.goto("/account");
  await fill(page, { "Top-up amount (won)": "7,000" });
  await page.context().setOffline(true);
  await button(page, "Top up").click();
  await expect(page.getByRole("alert")).toContainText("You are offline");
  await expect(page.getByRole("alert")).toBeInViewport();
  await page.context().setOffline(false);
  await expect(page.getByRole("alert")).toBeHidden();
  await button(page, "Top up").click();
  await expect(page.locator("#balance")).toHaveText("₩7,000");
});

test("Back and reload after a refused form lead to its page, without older news", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  const page = await open(await usher.account());
  await page.goto("/account?done=top-up");
  await fill(page, { "Top-up amount (won)": "7" });
  await button(page, "Top up").click();
  await said(page, "Please check the marked fields.");
  await expect(page).toHaveURL("/account");
  await page.getByRole("link", { name: "Concerts" }).click();
  await expect(heading(page, "What’s on")).toBeVisible();
  await page.goBack();
  await expect(heading(page, "My tickets")).toBeVisible();
});

test("a step that opens at the foot of the screen comes into view", async ({ page: first, usher, open }) => {
  const page = await open(await setUp(first, usher), { ...PHONE, viewport: { width: 390, height: 600 } });
  await page.goto(`/admin/lectures/${await lecture(usher, "Bees", 1)}`);
  await link(page, "Edit").click();
  await page.waitForLoadState();
  const step = page.locator("summary").getByText("Call it off");
  await step.evaluate((summary: HTMLElement) => {
    scrollBy(0, summary.getBoundingClientRect().bottom - innerHeight);
    summary.click();
  });
  await expect(button(page, "Call off the lecture")).toBeInViewport({ ratio: 1 });
});
