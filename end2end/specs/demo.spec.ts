// One-click entry, which the demo has and a real site has not.

import { button, heading, link } from "../support/buyer";
import { inspect } from "../support/checks";
import { expect, test } from "../support/fixtures";

test("a real site has no one-click entry", async ({ page }) => {
  await page.goto("/sign-in");
  await expect(link(page, "As an organiser")).toHaveCount(0);
  expect((await page.request.get("/demo/organiser")).status()).toBe(404);
});

test.describe("the demo", () => {
  test.use({ server: { command: ["demo"] } });

  test("a visitor enters as a buyer with one click, and is back at the concert", async ({ page }) => {
    await page.goto("/");
    await inspect(page, "demo-home");
    await link(page, /On sale/).first().click();
    await link(page, "Sign in to book").click();
    await link(page, "As a buyer").click();
    await button(page, "Join the line").click();
    await expect(heading(page, /Choose a date|Waiting room/)).toBeVisible();
    await expect(page.getByRole("link", { name: "Console" })).toHaveCount(0);
  });

  test("a buyer who is refused the console is offered another way in", async ({ page, expectedErrors }) => {
    expectedErrors.push(/status of 403/);
    await page.goto("/demo/buyer");
    await page.goto("/admin");
    await link(page, "Sign in with another account").click();
    await link(page, "As an organiser").click();
    await expect(link(page, "New concert")).toBeVisible();
  });

  test("each role comes back to the page that it came from, if that page is for it", async ({ page }) => {
    for (const [role, to] of [["employee", "/lectures/2"], ["organiser", "/admin"]]) {
      expect((await page.request.get(`/demo/${role}?next=/lectures/2`, { maxRedirects: 0 })).headers().location).toBe(to);
    }
  });

  test("the organiser's and the employee's links give those roles", async ({ page }) => {
    for (const [role, home, status] of [["organiser", "/admin", 200], ["employee", "/lectures", 403]] as const) {
      const entered = await page.request.get(`/demo/${role}`, { maxRedirects: 0 });
      expect(entered.headers().location).toBe(home);
      expect((await page.request.get("/api/v1/lectures")).status()).toBe(status);
    }
  });
});
