// Plain forms on a poor network, under the Back button, and at the foot of a phone's screen.

import { button, heading, link } from "../support/buyer";
import { PHONE, expect, test } from "../support/fixtures";
import { REFUSED_FORM, evening, fill, lecture, said, setUp } from "../support/staff";

test("a form that is sent offline stays as it was typed, and goes once the network is back", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(/ERR_INTERNET_DISCONNECTED.*healthz/);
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

test("a server on the same machine takes forms when there is no network", async ({ usher, open }) => {
  const page = await open(await usher.account());
  await page.addInitScript(() => Object.defineProperty(navigator, "onLine", { value: false }));
  await page.goto("/account");
  await fill(page, { "Top-up amount (won)": "7,000" });
  await button(page, "Top up").click();
  await expect(page.locator("#balance")).toHaveText("₩7,000");
});

test("Back after a refused form leads to its page", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  const page = await open(await usher.account());
  await page.goto("/account?done=top-up");
  await fill(page, { "Top-up amount (won)": "7" });
  await button(page, "Top up").click();
  await said(page, "Please check the marked fields.");
  await page.getByRole("link", { name: "Concerts" }).click();
  await expect(heading(page, "What’s on")).toBeVisible();
  await page.goBack();
  await expect(heading(page, "My tickets")).toBeVisible();
  await expect(page).toHaveURL("/account");
});

test("a refused console form keeps its fields through a reload, and a saved one is not refilled by Back", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  const id = await lecture(usher, "Bees", 1);
  await page.goto(`/admin/lectures/${id}/edit`);
  await fill(page, { Title: "Wasps" });
  await button(page, "Save").click();
  await said(page, "Saved.");
  await usher.api("PATCH", `/lectures/${id}`, { body: { name: "Moths" } });
  await page.goBack();
  await expect(page.getByLabel("Title")).toHaveValue("Moths");

  await fill(page, { Places: "many" });
  await button(page, "Save").click();
  await said(page, "Please check the marked fields.");
  await page.reload();
  await expect(page.getByLabel("Places")).toHaveValue("many");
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

test("a page out of the browser's memory is fetched again only if a form was sent since", async ({ usher, open }) => {
  const page = await open(await usher.account());
  await page.goto("/account");
  // Playwright turns that memory off, so the test sends the events that it would.
  const reloads = (events: string[]) =>
    page.evaluate(async (events) => {
      await new Promise((resolve) => setTimeout(resolve, 5));
      let isLeaving = false;
      addEventListener("beforeunload", () => (isLeaving = true));
      for (const name of events) dispatchEvent(new PageTransitionEvent(name, { persisted: true }));
      return isLeaving;
    }, events);
  expect(await reloads(["pageshow"])).toBe(false);
  expect(await reloads(["submit", "pageshow"])).toBe(true);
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

test("a download after the session has ended leads to signing in", async ({ page, usher }) => {
  await setUp(page, usher);
  const { concertId } = await usher.concert();
  await page.goto(`/admin/concerts/${concertId}/dates`);
  await page.context().clearCookies();
  await link(page, "CSV").click();
  await said(page, "You were signed out");
  await expect(page.locator("input[name=next]").first()).toHaveValue(`/admin/concerts/${concertId}/dates`);
});
