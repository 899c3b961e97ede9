// Paying by card where the site keeps no balances, and getting the money back on the card.

import type { Page } from "@playwright/test";
import { agree, agreeUnseen, button, goToSeats, heading, hold, link, signUp } from "../support/buyer";
import { inspect, live } from "../support/checks";
import { PHONE, expect } from "../support/fixtures";
import { confirm, row, said, setUp } from "../support/staff";
import { type Mailbox, test } from "../support/stand-in";
import { inDays } from "../support/usher";

test.use({ funding: "--gateway" });

async function newcomer(page: Page): Promise<Page> {
  await page.goto("/sign-up");
  await signUp(page, "buyer@example.org");
  await expect(page.getByRole("link", { name: "My tickets" })).toBeVisible();
  return page;
}

function letter(smtp: Mailbox, subject: string): () => Promise<string | undefined> {
  return async () => (await smtp.read()).messages.find((message) => message.subject.startsWith(subject))?.text;
}

function fact(page: Page, name: string): Promise<string> {
  return page.locator("dt").getByText(name, { exact: true }).locator("+ dd").innerText();
}

test("one ticket is refunded under a fee and the date is cancelled, and the gateway keeps exactly the fee", async ({ page, open, usher, toss, smtp }) => {
  const dates = [{ startsAt: inDays(3), venue: "Lantern Hall", price: 71_000 }];
  const concert = await usher.concert({ dates, refundFees: [{ withinDays: 7, percent: 10 }] });
  const buyer = await newcomer(await open(undefined, PHONE));
  const wallet = buyer.getByText(/balance|top.up|still need/i).filter({ visible: true });
  await goToSeats(buyer, concert);
  await hold(buyer, 1, 2);
  await live(buyer);
  await expect(wallet).toHaveCount(0);
  await inspect(buyer, "card-only-checkout");
  await button(buyer, "Pay ₩142,000 by card").click();
  await agree(buyer, 142_000);
  await expect(heading(buyer, "Your booking is confirmed")).toBeVisible();
  const receipt = buyer.url();

  await link(buyer, /Row 1, seat 2/).click();
  await link(buyer, "Refund").click();
  expect([await fact(buyer, "Fee"), await fact(buyer, "Back to your card")]).toEqual(["₩7,100", "₩63,900"]);
  await inspect(buyer, "card-refund");
  await button(buyer, "Refund ₩63,900").click();
  await said(buyer, "on its way to your card");
  await expect(wallet).toHaveCount(0);
  await inspect(buyer, "card-only-account");
  await expect.poll(letter(smtp, "Sent back to your card")).toMatch(/Row 1, seat 2[^]*₩63,900[^]*txrd_/);

  await setUp(page, usher);
  await toss.set({ cancel: "down" });
  await page.goto(`/admin/concerts/${concert.concertId}/dates/${concert.dates[0].dateId}`);
  await confirm(page, "Cancel this date", "Cancel it and refund everyone");
  await expect.poll(letter(smtp, "Cancelled: Midnight Orchard")).toMatch(/Row 1, seat 1[^]*Back to your card: ₩71,000/);
  await expect(async () => {
    await page.goto("/admin/services");
    await expect(row(page, "Return to a card · ₩71,000")).toBeVisible({ timeout: 500 });
  }).toPass();
  expect(await fact(page, "Sending")).toBe("1 · ₩71,000");
  await inspect(page, "console-returns");
  await buyer.goto(receipt);
  await expect(buyer.locator("#card-returns li")).toHaveText([/₩63,900\s*Sent.*txrd_/, /₩71,000\s*Sending/]);

  await toss.set({});
  await button(page, "Try all again now").click();
  await expect(page.getByText("All refunded")).toBeVisible();
  await buyer.reload();
  await said(buyer, "In all ₩134,900 is refunded, which leaves out ₩7,100 in fees");
  await inspect(buyer, "card-cancelled-receipt");
  expect(await toss.read()).toMatchObject({ charged: 7100, cancels: 2 });
  usher.run("audit");
});

test("a buyer who agreed and closed the window finds the checkout being checked, and then the receipt", async ({ open, usher, toss }) => {
  const buyer = await open(await usher.account(), PHONE);
  await goToSeats(buyer, await usher.concert());
  await hold(buyer, 1);
  const checkout = buyer.url();
  await button(buyer, "Pay ₩50,000 by card").click();
  await agreeUnseen(buyer);
  await toss.set({ confirm: "down" });
  await buyer.goto(checkout);
  await expect(heading(buyer, "Your payment is being checked")).toBeVisible();
  await expect(button(buyer, /^Pay /)).toHaveCount(0);
  await toss.set({});
  await expect(heading(buyer, "Your booking is confirmed")).toBeVisible({ timeout: 40_000 });
  expect(await toss.read()).toMatchObject({ charged: 50_000, windows: 1 });
});

test("a card's app that comes back in another browser says that the payment is received", async ({ open, usher }) => {
  const [buyer, other] = [await open(await usher.account()), await open(undefined, PHONE)];
  await goToSeats(buyer, await usher.concert());
  await hold(buyer, 1);
  await button(buyer, "Pay ₩50,000 by card").click();
  await other.goto(await agreeUnseen(buyer));
  await expect(heading(other, "Payment received")).toBeVisible();
  await expect(other.getByText("Sign in to see your tickets.")).toBeVisible();
  await inspect(other, "card-other-browser");
  await expect(link(other, "Sign in")).toHaveAttribute("href", /next=.*reservations/);
});

for (const [fault, does] of [["down", "fails"], ["hang", "hangs"]]) {
  test(`a gateway that ${does} has its own message, and the hold stays`, async ({ open, usher, toss, expectedErrors }) => {
    expectedErrors.push(/status of 503.*card-payment/);
    const buyer = await open(await usher.account(), PHONE);
    await goToSeats(buyer, await usher.concert());
    await hold(buyer, 1);
    await toss.set({ create: fault });
    await button(buyer, "Pay ₩50,000 by card").click();
    await expect(buyer.getByRole("alert")).toContainText("The card gateway is not answering");
    await inspect(buyer, "card-gateway-down");
    await toss.set({});
    await button(buyer, "Pay ₩50,000 by card").click();
    await agree(buyer, 50_000);
    await expect(heading(buyer, "Your booking is confirmed")).toBeVisible();
  });
}

test("a shortfall under the gateway's minimum takes less from the balance, and a refused return reads as one", async ({ page, open, usher, toss }) => {
  const buyer = await open(await usher.account({ credit: 49_950 }), PHONE);
  await goToSeats(buyer, await usher.concert());
  await hold(buyer, 1);
  expect([await fact(buyer, "From your balance"), await fact(buyer, "By card")]).toEqual(["₩49,900", "₩100"]);
  await button(buyer, "Pay ₩100 by card").click();
  await agree(buyer, 100);
  await link(buyer, /Row 1, seat 1/).click();
  await link(buyer, "Refund").click();
  expect([await fact(buyer, "Back to your card"), await fact(buyer, "Back to your balance")]).toEqual(["₩100", "₩49,900"]);
  await toss.set({ cancel: "refuse" });
  await button(buyer, "Refund ₩50,000").click();
  await expect(async () => {
    await buyer.goto("/account");
    await expect(buyer.locator("tbody tr").first()).toContainText("Return to the card failed", { timeout: 500 });
  }).toPass();
  await expect(buyer.locator("#balance")).toHaveText("₩50,050");
  await inspect(buyer, "card-return-refused");

  await setUp(page, usher);
  await page.goto("/admin/services");
  await confirm(row(page, "Return refused · ₩100"), "Settle by hand", "It is settled");
  await expect(page.getByText("No letter or payment is failing.")).toBeVisible();
  usher.run("audit");
});

test("an open console follows a cancellation, and stopping a return from two browsers counts once", async ({ page, open, usher, toss }) => {
  const [concert, other] = [await usher.concert(), await open(await setUp(page, usher), PHONE)];
  const buyer = await open(await usher.account());
  await goToSeats(buyer, concert);
  await hold(buyer, 1);
  await live(buyer);
  await inspect(buyer, "card-only-checkout-desktop");
  await button(buyer, "Pay ₩50,000 by card").dblclick();
  await agree(buyer, 50_000);
  await expect(heading(buyer, "Your booking is confirmed")).toBeVisible();
  await toss.set({ lookUp: "down" });
  await usher.api("POST", `/admin/dates/${concert.dates[0].dateId}/cancellation`);
  for (const browser of [page, other]) {
    await expect(async () => {
      await browser.goto("/admin/services");
      await expect(row(browser, "Return to a card · ₩50,000")).toBeVisible({ timeout: 500 });
    }).toPass();
  }
  await inspect(other, "console-returns-phone");

  await confirm(page, "Stop trying", "Put it in the balance");
  await said(page, "That is recorded.");
  await expect(other.getByText("Refused, and in balances")).toBeVisible();
  await confirm(other, "Stop trying", "Put it in the balance");
  await expect(row(other, "Return refused · ₩50,000")).toBeVisible();
  await buyer.goto("/account");
  await expect(buyer.locator("#balance")).toHaveText("₩50,000");
  await inspect(buyer, "card-account-desktop");
  expect(await toss.read()).toMatchObject({ charged: 50_000, windows: 1, cancels: 0 });
  usher.run("audit");
});
