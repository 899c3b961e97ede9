// Console forms that were open while a colleague changed the same thing.

import type { Page } from "@playwright/test";
import { button, link } from "../support/buyer";
import { inspect } from "../support/checks";
import { PHONE, expect, test } from "../support/fixtures";
import { REFUSED_FORM, fill, lecture, purchase, said, setUp } from "../support/staff";
import { type Usher, inDays } from "../support/usher";

const MARK = /Changed elsewhere meanwhile/;

const section = (page: Page, number: number) => page.getByRole("group", { name: `Section ${number}` });
const sized = (name: string, price = 10_000) => ({ name, rows: 2, seatsPerRow: 5, price });

/** Opens the form of a date with sections A, B and C. */
async function openDate(page: Page, usher: Usher) {
  const sections = ["A", "B", "C"].map((name) => sized(name));
  const concert = await usher.concert({ dates: [{ startsAt: inDays(30), venue: "Lantern Hall", sections }] });
  const [{ dateId }] = concert.dates;
  await page.goto(`/admin/concerts/${concert.concertId}/dates/${dateId}`);
  return {
    concert,
    colleague: (body: object) => usher.api("PATCH", `/admin/dates/${dateId}`, { body }),
    stored: async () => (await usher.api<{ dates: object[] }>("GET", `/concerts/${concert.concertId}`)).dates[0],
  };
}

test("a new venue leaves a colleague's price and section alone, and shows them", async ({ page, usher }) => {
  await setUp(page, usher);
  const { colleague, stored } = await openDate(page, usher);
  await colleague({ sections: [{}, { price: 15_000 }, {}, sized("D")] });
  await fill(page, { Venue: "Paper Theatre" });
  await button(page, "Save").click();
  await said(page, "Saved.");
  expect(await stored()).toMatchObject({ venue: "Paper Theatre", sections: [sized("A"), sized("B", 15_000), sized("C"), sized("D")] });
  await expect(section(page, 2).getByLabel("Price")).toHaveAccessibleDescription(MARK);
  await expect(section(page, 4).getByLabel("Section name")).toHaveAccessibleDescription(MARK);
  await inspect(page, "changed-meanwhile");
});

test("a price follows its section, and replaces a colleague's only once that is shown", async ({ page: first, usher, open, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  const page = await open(await setUp(first, usher), PHONE);
  const { colleague, stored } = await openDate(page, usher);
  await colleague({ sections: [sized("B", 15_000), sized("C")] });
  await fill(section(page, 2), { "Price (won)": "20,000" });
  await fill(section(page, 3), { "Price (won)": "30,000" });
  await button(page, "Save").click();
  await said(page, "Not saved yet");
  await expect(section(page, 1).getByLabel("Price")).toHaveAccessibleDescription(/to “15,000”/);
  expect(await stored()).toMatchObject({ sections: [sized("B", 15_000), sized("C")] });
  await inspect(page, "changed-by-both");
  await button(page, "Save").click();
  await said(page, "Saved.");
  expect(await stored()).toMatchObject({ sections: [sized("B", 20_000), sized("C", 30_000)] });
});

test("a section cannot be swapped for another from under a ticket", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  const { concert, stored } = await openDate(page, usher);
  await purchase(usher, concert, "Test Buyer", 11, 21);
  for (const removed of [1, 3]) {
    for (const field of await section(page, removed).getByRole("textbox").all()) await field.clear();
    await button(page, "Add a section").click();
    await fill(section(page, 4), { "Section name": "D", "Price (won)": "10,000", Rows: "2", "Seats in a row": "5" });
    await button(page, "Save").click();
    await said(page, "sections cannot be removed");
    await button(page, "Save").click();
    await said(page, "sections cannot be removed");
    await link(page, "Discard my changes").click();
  }
  await fill(section(page, 3), { "Section name": "Circle" });
  await button(page, "Save").click();
  await said(page, "Saved.");
  expect(await stored()).toMatchObject({ sections: [sized("A"), sized("B"), sized("Circle")] });
});

test("a concert's settings keep a colleague's refund fee beside one's own", async ({ page, usher }) => {
  await setUp(page, usher);
  const { concertId } = await usher.concert({ verifiedEmailOnly: true });
  await page.goto(`/admin/concerts/${concertId}/settings`);
  const theirs = { withinDays: 1, percent: 30 };
  await usher.api("PATCH", `/admin/concerts/${concertId}`, { body: { refundFees: [theirs], verifiedEmailOnly: false } });
  await fill(page, { "From days before": "7", "Fee (%)": "10" });
  await button(page, "Save").click();
  await said(page, "Saved.");
  expect(await usher.api("GET", `/concerts/${concertId}`)).toMatchObject({ refundFees: [theirs, { withinDays: 7, percent: 10 }], verifiedEmailOnly: false });
  await expect(page.getByLabel("Only people with a confirmed")).toHaveAccessibleDescription(MARK);
});

test("on Live, typing the old limit again says that it has changed, and then works", async ({ page, usher }) => {
  await setUp(page, usher);
  const { concertId } = await usher.concert();
  await page.goto(`/admin/concerts/${concertId}`);
  await usher.api("PATCH", `/admin/concerts/${concertId}/queue`, { body: { activeLimit: 7 } });
  const limit = page.getByLabel("Buyers inside at once");
  await limit.fill("100");
  await button(page, "Apply").click();
  await said(page, "Nothing was saved");
  await expect(limit).toHaveValue("7");
  await expect(limit).toHaveAccessibleDescription(MARK);
  await inspect(page, "live-changed-meanwhile");
  await limit.fill("100");
  await button(page, "Apply").click();
  await said(page, /^Saved/);
  expect(await usher.api("GET", `/concerts/${concertId}`)).toMatchObject({ queue: { activeLimit: 100 } });
});

test("a lecture's form does not replace a colleague's room unasked", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  const key = await lecture(usher, "Bees", 5);
  await page.goto(`/admin/lectures/${key}/edit`);
  await usher.api("PATCH", `/lectures/${key}`, { body: { location: "Room 9", maxTraineeCount: 8 } });
  await fill(page, { Location: "Room 4" });
  await button(page, "Save").click();
  await expect(page.getByLabel("Location")).toHaveAccessibleDescription(/to “Room 9”/);
  await button(page, "Save").click();
  await said(page, "Saved.");
  expect(await usher.api("GET", `/lectures/${key}`)).toMatchObject({ location: "Room 4", maxTraineeCount: 8 });
});
