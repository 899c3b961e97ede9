// The waiting page, through reloads, sleep, restarts and everything an organiser can do to a line.

import { createHash } from "node:crypto";
import { Rival, button, heading, joinLine, link, position } from "../support/buyer";
import { live } from "../support/checks";
import { expect, test } from "../support/fixtures";
import { inDays, inSeconds } from "../support/usher";

test("a place survives a reload, a second tab, four silent minutes and another browser", async ({ usher, open }) => {
  const concert = await usher.concert({ queue: { activeLimit: 1 } });
  const rivals: Rival[] = [];
  while (rivals.length < 40) rivals.push(await Rival.join(usher, concert));
  const account = await usher.account();
  const page = await open(account);
  await page.clock.install();
  await joinLine(page, concert);
  await expect(position(page)).toHaveText("40");
  await Rival.join(usher, concert);

  await page.reload();
  await expect(position(page)).toHaveText("40");
  for (const other of [await page.context().newPage(), await open(account)]) {
    await other.goto(`/concerts/${concert.concertId}`);
    await button(other, /line/).click();
    await expect(position(other)).toHaveText("40");
  }

  await live(page);
  await rivals[5].leave();
  await page.clock.fastForward("04:00");
  await expect(position(page)).toHaveText("39");
  expect(await usher.api("GET", `/admin/concerts/${concert.concertId}/live`)).toMatchObject({ waiting: 40 });
});

for (const javaScriptEnabled of [true, false]) {
  test(`the page renews its place by itself, JavaScript ${javaScriptEnabled ? "on" : "off"}`, async ({ usher, open }) => {
    const concert = await usher.concert({ saleOpensAt: inSeconds(14), queue: { tokenSeconds: 8 } });
    const page = await open(await usher.account(), { javaScriptEnabled });
    await joinLine(page, concert);
    await expect(position(page)).toHaveText("1");
    await expect(heading(page, "It is your turn")).toBeVisible({ timeout: 30_000 });
  });
}

test("a buyer who is next gets the turn although the server restarts and the reply is lost", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(/Failed to load resource.*\/live\/poll/);
  const concert = await usher.concert({ queue: { activeLimit: 1 } });
  const ahead = await Rival.join(usher, concert);
  const page = await open(await usher.account());
  await joinLine(page, concert);
  await live(page);

  await usher.kill();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await page.route("**/live/poll", (route) => route.abort());
  await usher.start();
  await ahead.leave();
  await page.waitForEvent("requestfailed");
  await page.unroute("**/live/poll");

  await link(page, "Go in").click();
  await expect(heading(page, "Choose a date")).toBeVisible();
});

test("tabs left open give way to the next two, and are offered their turn back", async ({ usher, open }) => {
  const concert = await usher.concert({ queue: { activeLimit: 2, idleSeconds: 4 } });
  const queue = `/admin/concerts/${concert.concertId}/queue`;
  await usher.api("PATCH", queue, { body: { paused: true } });
  const tabs = [await open(await usher.account()), await open(await usher.account())];
  for (const tab of tabs) {
    await joinLine(tab, concert);
    await live(tab);
  }
  const next = [await Rival.join(usher, concert), await Rival.join(usher, concert)];
  await usher.api("PATCH", queue, { body: { paused: false } });

  for (const tab of tabs) await expect(heading(tab, "Are you still there?")).toBeVisible({ timeout: 20_000 });
  for (const rival of next) expect(await rival.status()).toBe("ACTIVE");

  await next[0].leave();
  await button(tabs[0], "Take my turn back").click();
  await expect(heading(tabs[0], "Choose a date")).toBeVisible();
});

test("those who wait see a pause, a notice and the sell-out, and may leave", async ({ usher, open }) => {
  const dates = [{ startsAt: inDays(3), venue: "Attic", sections: [{ name: "Sofa", rows: 1, seatsPerRow: 2, price: 1000 }] }];
  const concert = await usher.concert({ dates, queue: { activeLimit: 1 } });
  const ahead = await Rival.join(usher, concert);
  const page = await open(await usher.account());
  await joinLine(page, concert);

  const notice = "<b>Back at 20:15</b> & sorry";
  await usher.api("PATCH", `/admin/concerts/${concert.concertId}/queue`, { body: { paused: true, notice } });
  await expect(page.getByRole("status")).toContainText("The line is paused");
  await expect(page.getByRole("status")).toContainText(notice);
  await ahead.buy(1, 2);
  await expect(page.getByRole("status")).toContainText("Sold out");

  await page.getByText("Leave the line").click();
  await button(page, "Yes, leave").click();
  await expect(page).toHaveURL(`/concerts/${concert.concertId}`);
  expect(await usher.api("GET", `/admin/concerts/${concert.concertId}/live`)).toMatchObject({ waiting: 0 });
});

test("a sale that has ended is not called sold out", async ({ usher, open }) => {
  const concert = await usher.concert({ queue: { activeLimit: 1 } });
  await Rival.join(usher, concert);
  const page = await open(await usher.account());
  await joinLine(page, concert);
  await expect(position(page)).toHaveText("1");
  await usher.api("POST", `/admin/dates/${concert.dates[0].dateId}/cancellation`);
  await expect(page.getByRole("status")).toHaveText("The sale has ended: there are no more dates.");
});

test("a countdown opens the line, the draw gives a place, and the page shows how to check it", async ({ usher, open }) => {
  const page = await open(await usher.account());
  const queue = { activeLimit: 1, earlyArrivals: "SHUFFLE" };
  const concert = await usher.concert({ queueOpensAt: inSeconds(5), saleOpensAt: inSeconds(15), queue });
  await page.goto(`/concerts/${concert.concertId}`);
  await expect(page.getByRole("timer")).toContainText("The line opens in");
  await expect(button(page, "Join the line")).toBeHidden();
  const commitment = await page.locator("#commitment").textContent();
  const onlooker = await open();
  await onlooker.goto(`/concerts/${concert.concertId}`);
  await expect(onlooker.getByRole("timer")).toContainText("The sale opens in");
  await expect(onlooker.locator(".badge:visible")).toHaveText("Opens soon");

  await button(page, "Join the line").click();
  await expect(heading(page, "You are in the draw")).toBeVisible();
  await Rival.join(usher, concert);
  await expect(heading(page, "You are in the draw")).toBeHidden({ timeout: 30_000 });

  await expect(onlooker.locator(".badge:visible")).toHaveText("On sale");
  await page.reload();
  const seed = (await page.locator("#seed").textContent()) ?? "";
  const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
  expect(sha256(seed)).toBe(commitment);
  const won = sha256(`${seed}:1`) < sha256(`${seed}:2`);
  await expect(heading(page, won ? "It is your turn" : "You are in line")).toBeVisible();
});

test("a waiting page whose WASM cannot load still moves on", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(/Failed to load resource.*\.wasm/);
  const concert = await usher.concert({ queue: { activeLimit: 1 } });
  const ahead = await Rival.join(usher, concert);
  const page = await open(await usher.account());
  await page.route("**/*.wasm", (route) => route.abort());
  await joinLine(page, concert);
  await expect(position(page)).toHaveText("1");
  await ahead.leave();
  await expect(heading(page, "It is your turn")).toBeVisible();
});

test("a server function answers what it cannot parse with 400, and an unknown token as ended", async ({ page }) => {
  for (const name of ["poll", "seats"]) {
    expect((await page.request.post(`/live/${name}`, { data: { token: 7 } })).status()).toBe(400);
  }
  const unknown = await page.request.post("/live/poll", { data: { token: "not a token" } });
  expect(await unknown.json()).toMatchObject({ stage: "Ended" });
});

test("pages that are open follow an opening that is put off", async ({ usher, open }) => {
  const concert = await usher.concert({ saleOpensAt: inSeconds(600) });
  const [waiting, late] = [await open(await usher.account()), await open(await usher.account())];
  await joinLine(waiting, concert);
  await late.goto(`/concerts/${concert.concertId}`);
  await usher.api("PATCH", `/admin/concerts/${concert.concertId}`, { body: { queueOpensAt: inSeconds(7000), saleOpensAt: inSeconds(9000) } });
  await expect(waiting.getByRole("timer")).toContainText("2:29:");
  await button(late, "Join the line").click();
  await expect(late.getByText("This is not on sale now.")).toBeVisible();
  await expect(late.getByRole("timer")).toContainText(/The line opens in\s*1:5/);
});
