// The date picker, the section overview and the seat grid.

import { Rival, button, goToSeats, heading, hold, joinLine, link, pickDate, seat } from "../support/buyer";
import { live } from "../support/checks";
import { PHONE, expect, test } from "../support/fixtures";
import { inDays } from "../support/usher";

for (const javaScriptEnabled of [true, false]) {
  test(`of two who tap one seat, the loser stays in and takes the next, JavaScript ${javaScriptEnabled ? "on" : "off"}`, async ({ usher, open, expectedErrors }) => {
    expectedErrors.push(/status of 409.*\/sections\/1/);
    const concert = await usher.concert();
    const [winner, loser] = [await open(await usher.account()), await open(await usher.account(), { javaScriptEnabled })];
    // Held back until the loser has asked, so that the server, not a refresh, brings the news.
    const asked = new Promise((resolve) => loser.on("request", (request) => request.url().endsWith("/hold") && resolve(null)));
    await loser.route("**/live/seats", (route) => asked.then(() => route.continue()));
    await goToSeats(winner, concert);
    await goToSeats(loser, concert);
    if (javaScriptEnabled) await live(loser);
    await seat(loser, 1, 6).check();
    await seat(loser, 1, 7).check();
    await hold(winner, 7);

    await button(loser, "Hold seats").click();
    await expect(loser.getByRole("alert")).toContainText(/taken|quicker/);
    await expect(seat(loser, 1, 7)).toBeDisabled();
    await expect(seat(loser, 1, 6)).toBeChecked();
    await hold(loser, 8);
    await expect(loser.getByText("Row 1, seat 6")).toBeVisible();
    await expect(loser.getByText("Row 1, seat 8")).toBeVisible();
  });
}

test("dates and seats stay fresh while someone is there, and only then", async ({ usher, open }) => {
  const concert = await usher.concert();
  const page = await open(await usher.account());
  await page.clock.install();
  await joinLine(page, concert);
  await live(page);
  await (await Rival.join(usher, concert)).hold(1);
  await expect(link(page, /49 seats left/)).toBeVisible();
  await pickDate(page);
  await expect(seat(page, 1, 1)).toBeDisabled();
  await live(page);

  await page.waitForResponse("**/live/seats");
  await page.clock.fastForward(60_000);
  let requests = 0;
  page.on("request", () => requests++);
  await (await Rival.join(usher, concert)).hold(2);
  await page.clock.runFor(10_000);
  expect(requests).toBe(0);

  await page.mouse.move(10, 10);
  await expect(seat(page, 1, 2)).toBeDisabled();
});

test("seats ticked before the WASM arrives stay chosen", async ({ usher, open }) => {
  const page = await open(await usher.account());
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await goToSeats(page, await usher.concert());
  await page.route("**/*.wasm", (route) => released.then(() => route.continue()));
  await page.reload({ waitUntil: "commit" });
  await seat(page, 1, 3).check();
  release();
  await live(page);
  await expect(page.getByRole("status")).toContainText("1 seat · ₩50,000");
  await expect(seat(page, 1, 3)).toBeChecked();
});

test("the grid stops at the number of seats that a buyer may have", async ({ usher, open }) => {
  const page = await open(await usher.account());
  await goToSeats(page, await usher.concert({ seatsPerBuyer: 2 }));
  await live(page);
  await button(page, "Hold seats").click();
  await expect(page.getByRole("alert")).toContainText("Choose at least one seat");
  for (const place of [1, 2, 3]) await seat(page, 1, place).click();
  await expect(page.getByRole("alert")).toContainText("up to 2 seats");
  await expect(seat(page, 1, 3)).not.toBeChecked();
});

test("a thumb reaches the far corner of a 2,000-seat section, and best available takes the front", async ({ usher, open }) => {
  const sections = [
    { name: "Floor", rows: 4, seatsPerRow: 20, price: 99_000 },
    { name: "Stand", rows: 40, seatsPerRow: 50, price: 44_000 },
  ];
  const page = await open(await usher.account(), PHONE);
  await joinLine(page, await usher.concert({ dates: [{ startsAt: inDays(9), venue: "Harbour Dome", sections }] }));
  await pickDate(page);
  await link(page, /Stand.*2,000 seats left/).tap();
  await expect(heading(page, "Choose seats")).toBeVisible();
  await live(page);

  const corner = page.locator("#seat-2080");
  await corner.tap();
  expect(await corner.boundingBox()).toMatchObject({ width: 44, height: 44 });
  await button(page, "Hold seats").tap();
  await expect(page.getByText("Stand · Row 40, seat 50")).toBeVisible();

  await button(page, "Cancel and choose other seats").tap();
  await page.getByLabel("How many").selectOption("2");
  await button(page, "Find the best seats").tap();
  await expect(page.getByText("Stand · Row 1, seat 25")).toBeVisible();
  await expect(page.getByText("Stand · Row 1, seat 26")).toBeVisible();
});

test("a grid of 2,000 seats is a small download, and tells a thumb that it goes on", async ({ usher, open }) => {
  const sections = [{ name: "Stalls", rows: 40, seatsPerRow: 50, price: 55_000 }];
  const page = await open(await usher.account(), PHONE);
  await goToSeats(page, await usher.concert({ dates: [{ startsAt: inDays(30), venue: "Lantern Hall", sections }] }));
  await expect(page.getByText("Each row has 50 seats.")).toBeVisible();
  const bytes = await page.evaluate(() => (performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming).encodedBodySize);
  expect(bytes).toBeLessThan(40_000);
  await expect(page.locator("input[name=seat]")).toHaveCount(2000);
});

test("every chosen seat that others take is named", async ({ usher, open }) => {
  const concert = await usher.concert();
  const page = await open(await usher.account());
  await goToSeats(page, concert);
  await live(page);
  for (const place of [1, 2]) await seat(page, 1, place).check();
  await (await Rival.join(usher, concert)).hold(1);
  await expect(page.getByRole("alert")).toContainText("Row 1, seat 1: just taken");
  await (await Rival.join(usher, concert)).hold(2);
  await expect(page.getByRole("alert")).toContainText("Row 1, seat 1 · Row 1, seat 2: just taken");
});
