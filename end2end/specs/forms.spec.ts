// The console's long forms: rows that are added and folded, and faults that come all at once.

import { button, link } from "../support/buyer";
import { inspect } from "../support/checks";
import { PHONE, expect, test } from "../support/fixtures";
import { REFUSED_FORM, evening, fill, said, setUp } from "../support/staff";
import { inDays } from "../support/usher";

const CONCERT = { "Concert name": "Midnight Orchard", Artist: "The Invented Quartet", Venue: "Lantern Hall", "Price (won)": "1,000" };

test("rows are added without asking the server, namesakes are pointed out, and the preview leads back", async ({ page, usher }) => {
  await setUp(page, usher);
  await link(page, "New concert").click();
  await fill(page, { ...CONCERT, "Start of date 1": evening(30), "The line opens": evening(3), "The sale opens": evening(2) });
  await page.waitForLoadState();
  await page.context().setOffline(true);
  await button(page, "Add a date").click();
  await expect(page.getByLabel("Start of date 2")).toBeFocused();
  await fill(page, { "Start of date 2": evening(31) });
  for (const [number, name] of [[2, "B"], [3, "A"]] as const) {
    await button(page, "Add a section").click();
    await fill(page.getByRole("group", { name: `Section ${number}` }), { "Section name": name, "Price (won)": "500", Rows: "2", "Seats in a row": "3석" });
  }
  await page.context().setOffline(false);
  await button(page, "Save as a draft").click();
  await said(page, "are named “A”");
  await said(page, "The line opens after the sale");
  const date = { sections: [{ name: "A" }, { name: "B" }, { name: "A", seatCount: 6 }] };
  expect(await usher.api("GET", "/concerts/1")).toMatchObject({ dates: [date, date] });

  await link(page, "Preview").click();
  await link(page, "Go and publish it").click();
  await expect(button(page, "Publish")).toBeVisible();
});

test("any one number that cannot be read is marked, and nothing is saved", async ({ page, usher, expectedErrors }) => {
  test.slow();
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  const forms = [
    ["concerts/new", { ...CONCERT, "Start of date 1": evening(30), "From days before": "7", "Fee (%)": "10" }, "Save as a draft", 12],
    ["lectures/new", { Title: "Bees", Speaker: "Test Speaker", Location: "Room 3", Start: evening(2), Places: "1", Description: "Buzz" }, "Save", 1],
    ["vouchers", { Label: "Fans", "Value of each (won)": "1,000", "How many (up to 5,000)": "2" }, "Issue vouchers", 2],
  ] as const;
  for (const [path, values, action, count] of forms) {
    await page.goto(`/admin/${path}`);
    await fill(page, values);
    const numbers = page.locator("[inputmode=numeric]");
    await expect(numbers).toHaveCount(count);
    for (const number of await numbers.all()) {
      const good = await number.inputValue();
      await number.fill("1.5");
      await button(page, action).click();
      await expect(number).toHaveAccessibleDescription(/whole number/);
      await expect(page.locator("[aria-invalid]")).toHaveCount(1);
      await number.fill(good);
    }
  }
  await page.goto("/admin/journal");
  await expect(page.getByRole("main")).not.toContainText(/Created|Issued/);
});

test("of several faults, the highest on the page gets the focus", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  await link(page, "New concert").click();
  await fill(page, { ...CONCERT, "Start of date 1": evening(-2), "Buyers inside at once": "0" });
  await button(page, "Save as a draft").click();
  await expect(page.getByLabel("Start of date 1")).toBeFocused();
});

test("a hall of fifty sections is a line for each, and a fault unfolds its own", async ({ page: first, usher, open, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  const page = await open(await setUp(first, usher), PHONE);
  const sections = Array.from({ length: 50 }, (_, index) => ({ name: `Block ${index + 1}`, rows: 4, seatsPerRow: 5, price: 10_000 }));
  const { concertId, dates } = await usher.concert({ dates: [{ startsAt: inDays(30), venue: "Lantern Hall", sections }] });
  await page.goto(`/admin/concerts/${concertId}/dates/${dates[0].dateId}`);
  const prices = page.getByRole("textbox", { name: "Price (won)" });
  await expect(prices).toHaveCount(0);
  await page.getByText("Block 37 · ₩10,000 · 4 × 5").click();
  await prices.fill("2,000,000,000,000,000");
  await button(page, "Save").click();
  await expect(prices).toHaveAccessibleDescription(/from 0 to \d+,000/);
  await prices.fill("12,000");
  await button(page, "Save").click();
  await said(page, "Saved.");

  await page.goto(`/concerts/${concertId}`);
  await button(page, "Join the line").click();
  await link(page, /left/).click();
  await expect(link(page, /Block 37.*₩12,000/)).toBeVisible();
  const [one, two] = await Promise.all([/^Block 1 /, /^Block 2 /].map((name) => link(page, name).boundingBox()));
  expect(two?.y, "sections stand side by side").toBe(one?.y);
  await inspect(page, "fifty-sections");
});
