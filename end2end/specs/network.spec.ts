// Plain forms on a poor network, under the Back button, and at the foot of a phone's screen.

import { button, heading, link } from "../support/buyer";
import { PHONE, expect, test } from "../support/fixtures";
import { REFUSED_FORM, evening, fill, lecture, said, setUp } from "../support/staff";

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

test("a refused form keeps its fields through a reload, and Back leads to its page", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  const page = await open(await usher.account());
  await page.goto("/account?done=top-up");
  await fill(page, { "Top-up amount (won)": "7" });
  await button(page, "Top up").click();
  await said(page, "Please check the marked fields.");
  await page.reload();
  await expect(page.getByLabel("Top-up amount")).toHaveValue("7");
  await page.getByRole("link", { name: "Concerts" }).click();
  await expect(heading(page, "What’s on")).toBeVisible();
  await page.goBack();
  await expect(heading(page, "My tickets")).toBeVisible();
  await expect(page).toHaveURL("/account");
});

test("a second tap sends nothing", async ({ usher, open }) => {
  const page = await open(await usher.account());
  await page.goto("/account");
  await fill(page, { "Top-up amount (won)": "7,000" });
  const stopped = await button(page, "Top up").evaluate((button: HTMLElement) => {
    const taps: boolean[] = [];
    addEventListener("submit", (event) => taps.push(event.defaultPrevented));
    button.click();
    button.click();
    return taps;
  });
  expect(stopped).toEqual([false, true]);
  await expect(page.locator("#balance")).toHaveText("₩7,000");
});

test("Back brings again the rows that were added to a form, and saving it twice is pointed out", async ({ page, usher }) => {
  await setUp(page, usher);
  await link(page, "New concert").click();
  await page.waitForLoadState();
  await button(page, "Add a date").click();
  const dates = { "Start of date 1": evening(30), "Start of date 2": evening(31) };
  const fee = { "From days before": "7일", "Fee (%)": "10%" };
  await fill(page, { "Concert name": "Twins", Artist: "The Invented Quartet", Venue: "Lantern Hall", "Price (won)": "0", ...dates, ...fee });
  await button(page, "Save as a draft").click();
  await said(page, "Saved as a draft");
  await page.goBack();
  await expect(page.getByLabel("Start of date 2")).toHaveValue(dates["Start of date 2"]);
  await fill(page, { "Time to pay (seconds)": "600" });
  await button(page, "Save as a draft").click();
  await said(page, "Another concert has this name and date");
});

test("a page that comes out of the browser's memory is fetched again, unless it was typed in", async ({ usher, open }) => {
  const account = await usher.account();
  const page = await open(account);
  // Playwright turns that memory off, so the test sends the event that it would.
  const comeBack = () => page.evaluate(() => void dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true })));
  await page.goto("/account");
  await usher.api("POST", `/admin/accounts/${account.userId}/credits`, { body: { amount: 500 } });
  await comeBack();
  await expect(page.locator("#balance")).toHaveText("₩500");
  await page.waitForLoadState();
  await fill(page, { "Top-up amount (won)": "7,000" });
  await comeBack();
  await button(page, "Top up").click();
  await expect(page.locator("#balance")).toHaveText("₩7,500");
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
