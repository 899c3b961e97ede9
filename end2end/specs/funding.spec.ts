// Money coming in and mail going out, through the stand-ins.

import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import jsQR from "jsqr";
import { PNG } from "pngjs";
import { Rival, agree, agreeUnseen, button, goToSeats, heading, hold, link, signUp } from "../support/buyer";
import { inspect, live } from "../support/checks";
import { PHONE, expect } from "../support/fixtures";
import { REFUSED_FORM, appoint, confirm, fill, row, said, setUp } from "../support/staff";
import { test } from "../support/stand-in";

async function topUp(page: Page, typed: string): Promise<void> {
  await page.goto("/account");
  await page.getByLabel("Top-up amount").fill(typed);
  await button(page, "Top up by card").click();
}

async function redeem(page: Page, code: string): Promise<void> {
  await page.getByLabel("Voucher code").fill(code);
  await button(page, "Redeem").click();
}

test("a seat is paid by card, and the QR code in a screenshot lets its owner in once", async ({ page, open, usher, toss, smtp }) => {
  const concert = await usher.concert();
  const buyer = await open(undefined, PHONE);
  await buyer.goto("/sign-up");
  await signUp(buyer, "buyer@example.org", "홍길동");
  await expect(buyer.getByRole("link", { name: "My tickets" })).toBeVisible();
  await topUp(buyer, "20,000");
  await agree(buyer, 20_000);
  await expect(buyer.locator("#balance")).toHaveText("₩20,000");
  await expect(buyer.locator("tbody tr")).toHaveText([/^From the card/]);

  await goToSeats(buyer, concert);
  await hold(buyer, 4);
  await live(buyer);
  await inspect(buyer, "card-checkout");
  await button(buyer, "Pay ₩30,000 by card").click();
  await agree(buyer, 30_000);
  await expect(heading(buyer, "Your booking is confirmed")).toBeVisible();
  expect((await toss.read()).charged).toBe(50_000);
  const receipt = async () => (await smtp.read()).messages.find(({ subject }) => subject === "Your tickets: Midnight Orchard")?.text;
  await expect.poll(receipt).toContain(buyer.url());

  await link(buyer, "Show ticket").click();
  await expect(buyer.getByRole("img", { name: "QR code" })).toBeVisible();
  const { data, width, height } = PNG.sync.read(await buyer.screenshot({ fullPage: true }));
  const code = jsQR(new Uint8ClampedArray(data), width, height)?.data ?? "unreadable";

  await setUp(page, usher);
  const door = await appoint(page, open, "Door staff");
  await door.goto(`/admin/door/${concert.dates[0].dateId}`);
  for (const verdict of ["Let in", "Already used"]) {
    await door.getByLabel("Ticket code or name").fill(code);
    await button(door, /^Check$/).click();
    await expect(heading(door, verdict)).toBeVisible();
  }
  usher.run("audit");
});

test("without JavaScript, a cancelled card payment keeps the hold and the next one buys it", async ({ open, usher, toss }) => {
  const buyer = await open(await usher.account(), { javaScriptEnabled: false });
  await goToSeats(buyer, await usher.concert());
  await hold(buyer, 1, 2, 3);
  await button(buyer, "Pay ₩150,000 by card").click();
  await buyer.getByRole("button", { name: "Cancel" }).click();
  await expect(heading(buyer, "Your card was not charged")).toBeVisible();
  await link(buyer, "Back to the booking").click();
  await button(buyer, "Pay ₩150,000 by card").click();
  await agree(buyer, 150_000);
  await expect(heading(buyer, "Your booking is confirmed")).toBeVisible();
  expect((await toss.read()).charged).toBe(150_000);
});

test("a checkout warns while a card payment is being checked, and is the receipt once it counts", async ({ open, usher, toss }) => {
  const buyer = await open(await usher.account());
  await goToSeats(buyer, await usher.concert());
  await hold(buyer, 1);
  await button(buyer, "Pay ₩50,000 by card").click();
  await toss.set({ confirm: "down", lookUp: "down" });
  const [comeback] = await Promise.all([buyer.waitForRequest(/card-payments\/return/), agree(buyer, 50_000)]);
  await link(buyer, "Back to the booking").click();
  await expect(buyer.getByRole("status")).toContainText("Please do not pay again.");
  await toss.set({});
  await buyer.request.get(comeback.url());
  await expect(heading(buyer, "Your booking is confirmed")).toBeVisible();
});

test("a kill between confirmation and credit loses nothing, and unspent money goes back", async ({ open, usher, toss }) => {
  const buyer = await open(await usher.account(), PHONE);
  await topUp(buyer, "9000");
  const wayBack = await agreeUnseen(buyer);
  await toss.set({ confirm: "hang" });
  const cutOff = expect(fetch(wayBack)).rejects.toThrow();
  await expect.poll(async () => (await toss.read()).charged).toBe(9000);
  await usher.kill();
  await cutOff;

  await toss.set({ lookUp: "down" });
  await usher.start();
  await buyer.goto(wayBack);
  await expect(heading(buyer, "Your payment is being checked")).toBeVisible();
  await inspect(buyer, "card-in-doubt");
  await toss.set({});
  await buyer.goto(wayBack);
  await buyer.goto(wayBack);
  await expect(buyer.locator("#balance")).toHaveText("₩9,000");
  await inspect(buyer, "card-account");
  await button(buyer, "Send ₩9,000 back to my card").click();
  await said(buyer, "The money is sent back");
  expect((await toss.read()).charged).toBe(0);
  usher.run("audit");
});

test("vouchers are downloaded once, redeemed as typed, and revoked", async ({ page, open, usher, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  await page.getByRole("link", { name: "Vouchers" }).click();
  await fill(page, { Label: "Spring <raffle>", "Value of each (won)": "10,000", "How many (up to 5,000)": "3" });
  await button(page, "Issue vouchers").click();
  await expect(page.getByLabel("Codes")).toBeVisible();
  await inspect(page, "console-vouchers");
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download as CSV").click()]);
  const codes = (await readFile(await download.path(), "utf8")).split("\r\n");
  expect(codes).toHaveLength(3);

  const buyer = await open(await usher.account());
  await buyer.goto("/account");
  await redeem(buyer, codes[0].toLowerCase().replaceAll("-", " "));
  await expect(buyer.locator("#balance")).toHaveText("₩10,000");
  await redeem(buyer, codes[0]);
  await expect(buyer.getByLabel("Voucher code")).toHaveAccessibleDescription("You have already redeemed this voucher.");
  await page.getByRole("link", { name: "Vouchers" }).click();
  await expect(page.getByRole("main")).not.toContainText(codes[1]);
  await expect(row(page, "Spring <raffle>")).toContainText("1 / 3");
  await confirm(page, "Revoke", "Revoke the codes");
  await said(page, "revoked");
  await redeem(buyer, codes[1]);
  await expect(buyer.getByText("The organiser has revoked this voucher.")).toBeVisible();
});

test("the console shows mail and card trouble, and sends mail again", async ({ page, open, usher, server, smtp, toss }) => {
  const outboxAge = async () => {
    const metrics = await (await fetch(`http://${server.env?.USHER_METRICS_LISTEN}/metrics`)).text();
    return Number(/^usher_outbox_age_seconds (.+)$/m.exec(metrics)?.[1]);
  };
  await setUp(page, usher);
  await Promise.all([smtp.set({ state: "stopped" }), toss.set({ confirm: "short" })]);
  const buyer = await open();
  await buyer.goto("/sign-up");
  await signUp(buyer, "buyer@example.org");
  await expect(buyer.getByRole("link", { name: "My tickets" })).toBeVisible();
  await topUp(buyer, "5000");
  await agree(buyer, 5000);
  await expect(heading(buyer, "The amount does not match")).toBeVisible();

  await expect(async () => {
    await page.goto("/admin/services");
    await expect(row(page, "buyer@example.org")).toContainText("Confirm your e-mail address", { timeout: 500 });
  }).toPass();
  await page.goto("/admin");
  await link(page, "Have a look").click();
  await expect(row(page, "Wrong amount")).toContainText("4999 KRW");
  await inspect(page, "console-services");
  await page.setViewportSize(PHONE.viewport);
  await inspect(page, "console-services-phone");
  await expect.poll(outboxAge).toBeGreaterThan(0);
  await smtp.set({ state: "up" });
  await button(page, "Try all again now").click();
  await said(page, "tried again");
  await expect.poll(async () => (await smtp.read()).messages.flatMap(({ to }) => to)).toContain("buyer@example.org");
  await expect.poll(outboxAge).toBe(0);
});

test("the JSON API issues and takes vouchers, takes cards and sends card money back", async ({ open, usher }) => {
  const [concert, as] = await Promise.all([usher.concert(), usher.account()]);
  const body = { label: "Raffle", amount: 45_000, count: 2 };
  const { batchId, codes } = await usher.api<{ batchId: number; codes: string[] }>("POST", "/admin/vouchers", { body });
  expect(await usher.api("POST", "/account/vouchers", { as, body: { code: codes[0] } })).toEqual({ amount: 45_000, balance: 45_000 });
  await usher.api("DELETE", `/admin/vouchers/${batchId}`);
  expect(await usher.api("GET", "/admin/vouchers")).toMatchObject({ contents: [{ redeemed: 1, revoked: true }] });

  const { token: queueToken } = await usher.api<{ token: string }>("POST", `/concerts/${concert.concertId}/queue`, { as });
  const buyer = await open(as);
  const payAt = async (path: string, won: number, body?: unknown) => {
    await buyer.goto((await usher.api<{ checkoutUrl: string }>("POST", path, { as, queueToken, body })).checkoutUrl);
    await agree(buyer, won);
    await expect(heading(buyer, /My tickets|Your booking is confirmed/)).toBeVisible();
  };
  await payAt("/wallet/charges", 2000, { amount: 2000 });
  expect(await usher.api("GET", "/account/card-money", { as })).toEqual({ unspent: 2000, confirming: 0, sending: 0 });
  expect(await usher.api("POST", "/account/card-returns", { as })).toEqual({ sent: 2000, sending: 0, refused: 0 });
  const reservation = await (await Rival.join(usher, concert, as)).hold(1);
  await payAt(`/reservations/${reservation}/card-payment`, 5000);
  expect(await usher.api("GET", `/reservations/${reservation}`, { as })).toMatchObject({ status: "CONFIRMED" });
  usher.run("audit");
});
