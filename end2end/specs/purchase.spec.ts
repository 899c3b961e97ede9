// The main job: from the home page to a ticket.

import type { Locator, Page } from "@playwright/test";
import { Rival, button, goToSeats, heading, hold, joinLine, link, pay, pickDate, position, seat, signUp } from "../support/buyer";
import { live } from "../support/checks";
import { DESKTOP, PHONE, expect, test } from "../support/fixtures";

const browsers = { "on a phone": PHONE, "on a desktop": DESKTOP, "with JavaScript off": { ...PHONE, javaScriptEnabled: false } };

for (const [name, options] of Object.entries(browsers)) {
  test(`a newcomer signs up, waits, picks seats, tops up and pays ${name}`, async ({ usher, open, expectedErrors }) => {
    expectedErrors.push(/status of 400.*\/reservations\/\d+\/top-up/);
    const concert = await usher.concert({ queue: { activeLimit: 1 } });
    const ahead = await Rival.join(usher, concert);
    const page = await open(undefined, options);
    const awake = async () => ("javaScriptEnabled" in options ? undefined : live(page));

    await page.goto("/");
    await link(page, /Midnight Orchard/).click();
    await link(page, "Sign in to book").click();
    await link(page, "Create an account").click();
    await signUp(page, "newcomer@example.com");
    await button(page, "Join the line").click();
    await expect(position(page)).toHaveText("1");

    await ahead.buy(1);
    await link(page, "Go in").click();
    await expect(link(page, /49 seats left/)).toBeVisible();
    await pickDate(page);
    await awake();
    await expect(seat(page, 1, 1)).toBeDisabled();
    await hold(page, 5, 6);

    await awake();
    await page.getByLabel("Top-up amount").fill("500");
    await button(page, "Top up").click();
    await expect(page.getByRole("alert")).toContainText("1,000 and 100,000 won at a time");
    await expect(page.getByLabel("Top-up amount")).toHaveValue("500");
    for (const balance of ["₩60,000", "₩120,000"]) {
      await page.getByLabel("Top-up amount").fill("60,000");
      await button(page, "Top up").click();
      await expect(page.getByText("Your balance").locator("+ dd")).toHaveText(balance);
    }
    await pay(page);

    await link(page, /Row 1, seat 6/).click();
    await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
    await page.goto("/account");
    await expect(page.locator("#balance")).toHaveText("₩20,000");
    usher.run("audit");
  });
}

test("a second buyer waits, and gets in when the first pays", async ({ usher, open }) => {
  const concert = await usher.concert({ queue: { activeLimit: 1 } });
  const [first, second] = [await open(await usher.account({ credit: 50_000 })), await open(await usher.account())];
  await goToSeats(first, concert);
  await joinLine(second, concert);
  await expect(second).toHaveTitle(/^No\. 1 /);

  await second.goto(first.url());
  await expect(heading(second, "You are in line")).toBeVisible();

  await hold(first, 1);
  await pay(first);
  await expect(second).toHaveTitle(/It is your turn/);
  await link(second, "Go in").click();
  await expect(link(second, /49 seats left/)).toBeVisible();
});

test("a payment that takes its time shows that it is under way, without the last try's error", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(/net::ERR_FAILED/);
  const page = await open(await usher.account({ credit: 50_000 }));
  await goToSeats(page, await usher.concert());
  await hold(page, 1);
  await live(page);
  await page.route("**/live/pay", (route) => route.abort(), { times: 1 });
  await button(page, /^Pay /).click();
  await expect(page.getByRole("alert")).toContainText("did not answer");
  await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "false");

  await page.route("**/live/pay", () => {});
  await button(page, /^Pay /).click();
  await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "true");
  await expect(page.getByRole("alert")).toBeHidden({ timeout: 5000 });
});

test("a hold that runs out frees its seats, and the buyer may choose again", async ({ usher, open }) => {
  const concert = await usher.concert({ holdSeconds: 4 });
  const page = await open(await usher.account({ credit: 50_000 }));
  await goToSeats(page, concert);
  await hold(page, 1);

  await expect(page.getByRole("alert")).toContainText("Time ran out");
  await expect(button(page, /^Pay /)).toBeHidden();
  await expect(button(page, "Cancel and choose other seats")).toBeHidden();
  await link(page, "Choose seats again").click();
  await expect(link(page, /50 seats left/)).toBeVisible();
});

test("a device whose clock is ten minutes fast shows the server's countdown, and can pay", async ({ usher, open }) => {
  const concert = await usher.concert({ holdSeconds: 1 });
  const page = await open(await usher.account({ credit: 50_000 }));
  await page.clock.install({ time: Date.now() + 600_000 });
  await goToSeats(page, concert);
  await seat(page, 1, 1).check();
  await button(page, "Hold seats").click();
  await expect(link(page, "Choose seats again")).toBeVisible();

  await usher.api("PATCH", `/admin/concerts/${concert.concertId}`, { body: { holdSeconds: 300 } });
  await link(page, "Choose seats again").click();
  await pickDate(page);
  await hold(page, 2);
  await live(page);
  await expect(page.getByRole("timer")).toContainText(/5:00|4:[3-5]\d/);

  const askedAgain = page.waitForResponse("**/live/time");
  await page.clock.setSystemTime(Date.now() + 3_600_000);
  await askedAgain;
  await expect(page.getByRole("timer")).toContainText(/4:\d\d/);
  await pay(page);
});

test("a top-up and a payment whose replies were lost count once when sent again", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(/ERR_FAILED.*\/live\/(top-up|pay)/);
  const page = await open(await usher.account());
  await goToSeats(page, await usher.concert());
  await hold(page, 1);
  await live(page);

  for (const [call, name] of [["top-up", "Top up"], ["pay", /^Pay /]] as const) {
    await page.route(`**/live/${call}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(page, name).click();
    await expect(page.getByRole("alert")).toContainText("did not answer");
    await button(page, name).click();
    await expect(page.getByRole("alert")).toBeHidden();
  }
  await expect(heading(page, "Your booking is confirmed")).toBeVisible();
  await page.goto("/account");
  await expect(page.locator("#balance")).toHaveText("₩0");
  await expect(page.locator("tbody tr")).toHaveCount(2);
});

test("a top-up that is tapped twice, or sent again after the page has looked, counts once", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(/ERR_FAILED.*\/live\/top-up/);
  const page = await open(await usher.account());
  const balance = page.getByText("Your balance").locator("+ dd");
  await goToSeats(page, await usher.concert());
  await hold(page, 1, 2, 3, 4);
  await live(page);
  await page.getByLabel("Top-up amount").fill("10,000");
  await button(page, "Top up").dblclick({ delay: 100 });
  await expect(balance).toHaveText("₩10,000");

  await page.route("**/live/top-up", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Top up").click();
  await expect(balance).toHaveText("₩20,000");
  await button(page, "Top up").click();
  await expect(page.getByRole("alert")).toBeHidden();
  await page.goto("/account");
  await expect(page.locator("#balance")).toHaveText("₩20,000");
});

for (const javaScriptEnabled of [true, false]) {
  test(`a date that moves during the checkout is shown before it is paid, JavaScript ${javaScriptEnabled ? "on" : "off"}`, async ({ usher, open }) => {
    const concert = await usher.concert();
    const page = await open(await usher.account({ credit: 50_000 }), { ...PHONE, javaScriptEnabled });
    await goToSeats(page, concert);
    await hold(page, 1);
    await usher.api("PATCH", `/admin/dates/${concert.dates[0].dateId}`, { body: { startsAt: "2090-05-01T19:00" } });
    if (!javaScriptEnabled) await button(page, /^Pay /).click();
    await expect(page.getByText("time or venue has just changed")).toBeVisible();
    await expect(heading(page, /2090/)).toBeVisible();
    await pay(page);
  });
}

test("a free seat is booked and given back with no talk of paying ₩0", async ({ usher, open }) => {
  const concert = await usher.concert({ dates: [{ startsAt: "2090-05-01T19:00", venue: "Lantern Hall", price: 0 }] });
  const page = await open(await usher.account());
  await page.goto("/");
  await link(page, /Hall Free On sale/).click();
  await expect(page.getByText("Lantern Hall · Free")).toBeVisible();
  await goToSeats(page, concert);
  const steps = [seat(page, 1, 1), button(page, "Hold seats"), button(page, "Book for free"), link(page, /Row 1, seat 1/), link(page, "Give back")];
  for (const step of [...steps, button(page, "Give the ticket back")]) {
    await expect(step).toBeVisible();
    await expect(page.getByText("₩0").filter({ visible: true })).toHaveCount(0);
    await step.click();
  }
  await expect(page.getByText("You gave the ticket back.")).toBeVisible();
});

test("a checkout and My tickets in two tabs each follow the other", async ({ usher, open }) => {
  const page = await open(await usher.account());
  await goToSeats(page, await usher.concert());
  await hold(page, 1);
  await live(page);
  const other = await page.context().newPage();
  await other.goto("/account");
  await expect(other.getByText("Midnight Orchard: You are holding seats.")).toBeVisible();
  await other.getByLabel("Top-up amount").fill("60,000");
  await button(other, "Top up").click();
  await expect(page.getByRole("status")).toContainText(/Left after paying\s*₩10,000/);

  await link(other, "Go to the checkout").click();
  await pay(other);
  await expect(heading(page, "Your booking is confirmed")).toBeVisible();
  await other.goto("/account");
  await expect(other.getByText("You are holding seats.")).toHaveCount(0);
  await expect(other.locator("tbody tr").first()).toContainText(/Payment\s*Midnight Orchard/);
  await usher.api("POST", "/tickets/1/refund");
  await link(other, "Receipt").click();
  await expect(other.locator(".facts")).toContainText(/Booked\s*20\d\d-.*Total\s*₩50,000\s*Refunded\s*₩50,000/);
});

test("a refused top-up on the account page takes the focus", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(/status of 400.*\/account\/top-up/);
  const page = await open(await usher.account());
  await page.goto("/account");
  await page.getByLabel("Top-up amount").fill("200,000");
  await button(page, "Top up").click();
  await expect(page.getByLabel("Top-up amount")).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByLabel("Top-up amount")).toBeFocused();
});

test("giving up a hold frees the seats and keeps the turn", async ({ usher, open }) => {
  const page = await open(await usher.account());
  await goToSeats(page, await usher.concert());
  await hold(page, 1, 2);
  await page.goBack();
  await expect(seat(page, 1, 1)).toHaveAccessibleName(/yours/);
  await link(page, "Go to the checkout").click();
  await button(page, "Cancel and choose other seats").click();
  await expect(seat(page, 1, 1)).toBeEnabled();
});

async function tabTo(page: Page, target: Locator): Promise<void> {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 20 && !(await target.evaluate((element) => element.matches(":focus"))); presses++) {
    await page.keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

test("the keyboard alone buys a seat; seats say what they are, and updates keep the focus", async ({ usher, open }) => {
  const concert = await usher.concert();
  const page = await open(await usher.account());
  await page.goto("/");
  for (const next of [link(page, /Midnight Orchard/), button(page, "Join the line"), link(page, /seats left/)]) {
    await tabTo(page, next);
    await page.keyboard.press("Enter");
  }
  await expect(heading(page, "Choose seats")).toBeVisible();
  await live(page);
  await tabTo(page, seat(page, 1, 1));
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(":focus")).toHaveAccessibleName("Row 2, seat 1, ₩50,000, available");

  await (await Rival.join(usher, concert)).hold(11);
  await expect(page.locator(":focus")).toHaveAccessibleName("Row 2, seat 1, ₩50,000, taken");
  const mark = await page.locator(":focus + span").evaluate((span) => getComputedStyle(span, "::after").content);
  expect(mark).toContain("×");
  await page.keyboard.press("Space");
  await expect(seat(page, 2, 1)).not.toBeChecked();

  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await expect(seat(page, 2, 2)).toBeChecked();
  await page.keyboard.press("Tab");
  await expect(button(page, "Hold seats")).toBeFocused();
  await page.keyboard.press("Enter");

  await tabTo(page, page.getByLabel("Top-up amount"));
  await live(page);
  await page.keyboard.press("Enter");
  await expect(button(page, /^Pay /)).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(link(page, /Row 2, seat 2/)).toBeVisible();
});

test.describe("with no top-up", () => {
  test.use({ server: { command: ["serve"] } });

  test("a voucher is redeemed without leaving the checkout", async ({ usher, open, expectedErrors }) => {
    expectedErrors.push(/status of 40[04].*vouchers/);
    const body = { label: "Fans", amount: 50_000, count: 1 };
    const { codes } = await usher.api<{ codes: string[] }>("POST", "/admin/vouchers", { body });
    const page = await open(await usher.account());
    await goToSeats(page, await usher.concert());
    await hold(page, 1);
    await page.getByLabel("Voucher code").fill("mistyped");
    await button(page, "Redeem").click();
    await expect(page.getByLabel("Voucher code")).toHaveAttribute("aria-invalid", "true");
    await expect(heading(page, "Checkout")).toBeVisible();
    await page.getByLabel("Voucher code").fill(codes[0]);
    await button(page, "Redeem").click();
    await expect(page.getByText("The voucher is redeemed")).toBeInViewport();
    await expect(page.getByLabel("Voucher code")).toHaveCount(0);
    await pay(page);
  });
});
