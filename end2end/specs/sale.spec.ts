// An organiser sets up a concert and runs its sale, with no terminal.

import type { Page } from "@playwright/test";
import { button, heading, hold, joinLine, link, pay, pickDate, position } from "../support/buyer";
import { expect, test } from "../support/fixtures";
import { REFUSED_FORM, confirm, evening, fill, purchase, row, said, setUp } from "../support/staff";
import type { Concert } from "../support/usher";

interface Detail {
  name: string;
  saleOpensAt: string;
  queueOpensAt: string;
  refundFees: unknown;
  queue: { activeLimit: number };
  dates: { startsAt: string; sections: { name: string; price: number }[] }[];
}

function figure(page: Page, name: string, value: string): Promise<void> {
  return expect(page.getByRole("region", { name }).locator(".amount")).toHaveText(value);
}

test("a sale from an empty database: set-up, publish, line, pause, resume, sell-out", async ({ page, usher, open }) => {
  await setUp(page, usher);
  await link(page, "New concert").click();
  await fill(page, { "Concert name": "Midnight Orchard", Artist: "The Invented Quartet", Venue: "Lantern Hall", "Start of date 1": evening(30) });
  await fill(page, { "Price (won)": "10,000", Rows: "1", "Seats in a row": "3", "Buyers inside at once": "1" });
  await page.keyboard.press("Enter");
  await said(page, "Saved as a draft");
  const concert: Concert = { concertId: /concerts\/(\d+)/.exec(page.url())?.[1] ?? "", dates: [] };
  expect((await fetch(`${usher.url}/concerts/${concert.concertId}`)).status).toBe(404);
  await link(page, "Preview").click();
  await expect(heading(page, "Midnight Orchard")).toBeVisible();
  await page.goBack();
  await button(page, "Publish").click();
  await button(page, "Pause admission").click();
  await expect(page.locator("#paused")).toBeVisible();

  const buyers: Page[] = [];
  for (const place of ["1", "2", "3", "4"]) {
    const buyer = await open(await usher.account({ credit: 50_000 }));
    await joinLine(buyer, concert);
    await expect(position(buyer)).toHaveText(place);
    buyers.push(buyer);
  }
  const [first, second, , last] = buyers;
  await figure(page, "Waiting", "4");
  await fill(page, { "Notice to everyone in line": "Starting shortly" });
  await button(page, "Apply").click();
  await expect(last.getByRole("status")).toContainText("The line is paused");
  await expect(last.getByRole("status")).toContainText("Starting shortly");
  await expect(page.getByText("The line is being told: Starting shortly")).toBeVisible();

  await button(page, "Resume admission").click();
  await link(first, "Go in").click();
  await pickDate(first);
  await hold(first, 1, 2);
  await figure(page, "Seats held", "2");
  await figure(page, "Inside", "1");
  await pay(first);
  await link(second, "Go in").click();
  await pickDate(second);
  await hold(second, 3);
  await pay(second);
  await figure(page, "Seats sold", "3");
  await figure(page, "Revenue", "₩30,000");
  await expect(page.getByText("Sold out")).toBeVisible();
  await expect(last.getByRole("status")).toContainText("Sold out");
  await second.goto("/concerts/1");
  await expect(button(second, "Join the line for returned seats")).toBeVisible();
  await expect(page.getByRole("region", { name: "Seats sold" }).locator(".line")).toHaveAttribute("d", /^M0 100H\d+V\d+.*V0H300$|^M0 100H\d+V0H300$/);
  usher.run("audit");
});

test.describe("with JavaScript off and no way to pay", () => {
  test.use({ javaScriptEnabled: false, server: { command: ["serve"] }, timezoneId: "America/Los_Angeles" });

  test("bad input comes back beside its field, and what was typed is kept", async ({ page, usher, expectedErrors }) => {
    expectedErrors.push(REFUSED_FORM);
    await setUp(page, usher);
    await link(page, "New concert").click();
    await said(page, "Buyers have no way to pay");
    await fill(page, { "Concert name": "Midnight Orchard", Artist: "The Invented Quartet", Venue: "Lantern Hall", "Start of date 1": evening(30) });
    await fill(page, { "Description (optional)": "</textarea>\nTwo nights", "Price (won)": "9만원", "The sale opens": "2090-05-01T20:00" });
    await fill(page, { "From days before": "7", "Fee (%)": "10%", "Time to pay (seconds)": "5" });
    await button(page, "Add a date").click();
    await fill(page, { "Start of date 2": evening(-2) });
    await button(page, "Add a section").click();
    const second = page.getByRole("group", { name: "Section 2" });
    await fill(second, { "Section name": "B", "Price (won)": "5.5", Rows: "100", "Seats in a row": "30" });
    await button(page, "Save as a draft").click();
    await expect(second.getByLabel("Price")).toHaveAccessibleDescription(/whole number/);
    await expect(second.getByLabel("Rows")).toHaveAccessibleDescription(/2,000 seats at most/);
    await expect(page.getByLabel("Start of date 2")).toHaveAccessibleDescription(/in the past/);
    await expect(page.getByLabel("Description")).toHaveValue("</textarea>\nTwo nights");
    await fill(second, { "Price (won)": "55,000", Rows: "10" });
    await fill(page, { "Start of date 2": evening(31) });
    await button(page, "Save as a draft").click();
    await said(page, "Buyers have no way to pay");
    await said(page, "begins before the sale opens");
    await said(page, "“Time to pay” is only 5 s");

    const detail = await usher.api<Detail>("GET", "/concerts/1");
    expect(new Date(detail.saleOpensAt)).toEqual(new Date("2090-05-01T11:00Z"));
    expect(detail.refundFees).toEqual([{ withinDays: 7, percent: 10 }]);
    expect(detail.dates.map(({ sections }) => sections.map(({ price }) => price))).toEqual([[90_000, 55_000], [90_000, 55_000]]);
  });

  test("saving a form unchanged moves nothing, and undoes nobody's change", async ({ page, usher }) => {
    await setUp(page, usher);
    // In New York, 01:30 comes twice on this day.
    const times = { queueOpensAt: "2090-11-01T10:00:07.250Z", saleOpensAt: "2090-11-05T01:30:00-05:00" };
    const dates = [{ startsAt: "2090-11-05T01:45:30-05:00", venue: "Lantern Hall", price: 50_000 }];
    const concert = await usher.concert({ zoneId: "America/New_York", description: "One\nTwo", ...times, dates });
    const read = () => usher.api<Detail>("GET", `/concerts/${concert.concertId}`);
    await page.goto(`/admin/concerts/${concert.concertId}/settings`);
    await expect(page.getByLabel("The sale opens")).toHaveValue("2090-11-05T01:30");
    await usher.api("PATCH", `/admin/concerts/${concert.concertId}/queue`, { body: { activeLimit: 7 } });
    const before = await read();
    await button(page, "Save").click();
    await said(page, "Nothing was saved.");
    await link(page, "Dates and seats").click();
    await link(page, "Edit").click();
    await button(page, "Save").click();
    await said(page, "Saved.");
    expect(await read()).toEqual(before);

    await link(page, "Settings").click();
    await fill(page, { "Concert name": "Noon Orchard" });
    await button(page, "Save").click();
    await said(page, "Saved.");
    expect(await read()).toEqual({ ...before, name: "Noon Orchard" });
  });

  test("a date is added, moved and cancelled, each with due warning", async ({ page, usher, expectedErrors }) => {
    expectedErrors.push(REFUSED_FORM);
    await setUp(page, usher);
    const concert = await usher.concert({ dates: [{ startsAt: `${evening(30)}:07`, venue: "Lantern Hall", price: 50_000 }] });
    const { account } = await purchase(usher, concert, "Test Buyer", 1, 2);
    await page.goto(`/admin/concerts/${concert.concertId}/dates/new`);
    await fill(page, { Start: evening(60), Venue: "Paper Theatre" });
    await button(page, "Save").click();
    await expect(row(page, "Paper Theatre")).toContainText("50 / 50");
    await expect(row(page, "Paper Theatre")).toContainText("₩50,000");

    await row(page, "Lantern Hall").getByRole("link", { name: "Edit" }).click();
    await fill(page, { Start: "2090-05-01T18:00" });
    await button(page, "Save").click();
    await expect(page.getByLabel("Yes, move this date")).toHaveAccessibleDescription(/Not saved yet. Tickets are sold/);
    await expect(page.getByLabel("Yes, move this date")).toBeFocused();
    await page.getByLabel("Yes, move this date").check();
    await button(page, "Save").click();
    await row(page, "1 May 2090, 18:00").getByRole("link", { name: "Edit" }).click();
    await confirm(page, "Cancel this date", "Cancel it and refund everyone");
    await expect(row(page, "Lantern Hall")).toContainText("Cancelled");
    await expect(async () => {
      await page.goto(`/admin/people/${account.userId}`);
      await expect(heading(page, "Balance ₩500,000")).toBeVisible({ timeout: 500 });
    }).toPass();
  });

  test("the chosen section stays chosen, and a sale that is over is no sell-out", async ({ page, usher }) => {
    await setUp(page, usher);
    const sections = ["A", "B"].map((name) => ({ name, rows: 2, seatsPerRow: 5, price: 50_000 }));
    const concert = await usher.concert({ dates: [{ startsAt: evening(30), venue: "Lantern Hall", sections }] });
    await page.goto(`/admin/concerts/${concert.concertId}/dates/${concert.dates[0].dateId}/seats`);
    await page.getByLabel("Section").selectOption("2");
    await fill(page, { Rows: "1" });
    await button(page, "Block").click();
    await said(page, "The seats are blocked.");
    await expect(page.getByLabel("Section")).toHaveValue("2");

    await usher.api("POST", `/admin/dates/${concert.dates[0].dateId}/cancellation`);
    await link(page, "Live").click();
    await expect(page.getByText("Over", { exact: true })).toBeVisible();
    await expect(page.getByText("No seats left")).toHaveCount(0);
  });

  test("seats are blocked, released and given away as people name them", async ({ page, usher, expectedErrors }) => {
    expectedErrors.push(REFUSED_FORM);
    await setUp(page, usher);
    const concert = await usher.concert();
    await purchase(usher, concert, "Test Buyer", 50);
    await page.goto(`/admin/concerts/${concert.concertId}/dates/${concert.dates[0].dateId}/seats`);
    await fill(page, { Rows: "4~5" });
    await button(page, "Block").click();
    await expect(page.getByLabel("Seats", { exact: true })).toHaveAccessibleDescription(/sold or held/);
    await button(page, "Release").click();
    await expect(page.getByLabel("Seats", { exact: true })).toHaveAccessibleDescription(/None of these seats is blocked/);
    await fill(page, { Rows: "1 - 2" });
    await button(page, "Block").click();
    await expect(page.getByText("Blocked 20")).toBeVisible();
    await page.getByLabel("Section").selectOption("");
    await fill(page, { Seats: "11-13, 20" });
    await button(page, "Release").click();
    await expect(page.getByText("Blocked in row 2: 4–9")).toBeVisible();

    await page.getByLabel("Section").selectOption({ index: 0 });
    await fill(page, { Rows: "2", Seats: "", "Guest's e-mail": "organiser@example.com" });
    await button(page, "Give away").click();
    await expect(page.getByLabel("Seats", { exact: true })).toHaveAccessibleDescription(/required/);
    await fill(page, { Seats: "4,5", "Guest's e-mail": "organiser@example" });
    await button(page, "Give away").click();
    await expect(page.getByLabel("Guest's e-mail")).toHaveAccessibleDescription(/No account/);
    await fill(page, { "Guest's e-mail": " Organiser@example.com" });
    await button(page, "Give away").click();
    await expect(page.locator("tbody tr")).toHaveText([/Row 2, seat 4.*₩0/, /Row 2, seat 5.*₩0/]);
  });
});
