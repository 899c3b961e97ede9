// Signing in and out, one-time links, tickets, refunds and leaving for good.

import { constants, inflateSync } from "node:zlib";
import { PASSWORD, Rival, button, goToSeats, heading, hold, link, pay, signIn, signUp } from "../support/buyer";
import { expect, test } from "../support/fixtures";
import { inDays } from "../support/usher";

test("a refused sign-up keeps what was typed and says what is wrong beside the field", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(/status of 409.*\/sign-up/);
  await usher.api("POST", "/accounts", { body: { email: "taken@example.com", password: "another password", name: "First" } });
  await page.goto("/sign-up");
  await signUp(page, "Taken@Example.com", `<b>"홍길동"</b>`);
  await expect(page.getByLabel("E-mail")).toHaveAccessibleDescription(/already has an account/);
  await expect(page.getByLabel("E-mail")).toBeFocused();
  await expect(page.getByLabel("Name")).toHaveValue(`<b>"홍길동"</b>`);
  await expect(page.getByLabel("Password")).toHaveValue("");
});

test("signing in returns to the page that asked for it, and signing out ends the session", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(/status of 401.*\/sign-in/);
  await usher.api("POST", "/accounts", { body: { email: "buyer@example.com", password: PASSWORD, name: "Buyer" } });
  await page.goto("/account");
  await signIn(page, "buyer@example.com", "not the password");
  await expect(page.getByLabel("Password")).toHaveAccessibleDescription(/wrong/);
  await signIn(page, "BUYER@example.com");
  await expect(page).toHaveURL("/account");

  const cookies = await page.context().cookies();
  expect(cookies).toMatchObject([{ name: "usher_session", httpOnly: true, sameSite: "Lax" }]);
  await button(page, "Sign out").click();
  await expect(page.getByRole("link", { name: "Sign in" })).toBeVisible();
  await page.context().addCookies(cookies);
  await page.goto("/account");
  await expect(heading(page, "Sign in")).toBeVisible();
});

test("an address that was pasted with invisible marks is the one that is typed", async ({ page }) => {
  await page.goto("/sign-up");
  await signUp(page, "\u202Abuyer\u200B＠example.com\u202C", "Buyer");
  await expect(page).toHaveURL("/");
  await page.context().clearCookies();
  await page.goto("/account");
  await signIn(page, "buyer@example.com");
  await expect(page.getByText("buyer@example.com", { exact: true })).toBeVisible();
});

test("signing in never leads to another site", async ({ page, usher }) => {
  const form = { email: "buyer@example.com", password: PASSWORD };
  await usher.api("POST", "/accounts", { body: { ...form, name: "Buyer" } });
  const reply = await page.request.post("/sign-in", { form: { ...form, next: "//example.invalid" }, maxRedirects: 0 });
  expect(reply.headers().location).toBe("/");
});

test("a reset link sets a password once", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(/status of 404.*\/reset\//);
  await usher.api("POST", "/accounts", { body: { email: "buyer@example.com", password: PASSWORD, name: "Buyer" } });
  const url = /http\S+\/reset\/\w+/.exec(usher.run("reset-link", "buyer@example.com"))?.[0] ?? "";
  await page.goto(url);
  await page.getByLabel("New password").fill("a new password");
  await button(page, "Set password").click();
  await expect(page.getByText("Your password is set")).toBeVisible();
  await usher.api("POST", "/sessions", { body: { email: "buyer@example.com", password: "a new password" } });

  await page.goto(url);
  await expect(page.getByText("This link has been used or has expired")).toBeVisible();
});

test("the set-up link makes the first organiser", async ({ page, usher }) => {
  await expect.poll(() => usher.output).toContain("/setup/");
  await page.goto(/http\S+\/setup\/\w+/.exec(usher.output)?.[0] ?? "");
  await signUp(page, "organiser@example.com");
  await expect(page).toHaveURL(/\/admin/);
  await expect(page.getByRole("banner").getByRole("link", { name: "Console" })).toBeVisible();
});

test("one ticket of three is returned, with the fee shown first", async ({ usher, open }) => {
  const dates = [{ startsAt: inDays(3), venue: "Lantern Hall", price: 50_000 }];
  const concert = await usher.concert({ dates, refundFees: [{ withinDays: 7, percent: 10 }] });
  const account = await usher.account({ credit: 150_000 });
  await (await Rival.join(usher, concert, account)).buy(1, 2, 3);
  const page = await open(account);
  await page.goto("/account");
  await link(page, /Row 1, seat 2/).click();
  await link(page, "Refund").click();
  await expect(page.getByText("Fee", { exact: true }).locator("+ dd")).toHaveText("₩5,000");
  await button(page, "Refund ₩45,000").click();

  await expect(page.locator("#balance")).toHaveText("₩45,000");
  await expect(link(page, /Row 1, seat 2/)).toHaveCount(0);
  await expect(link(page, /Row 1, seat [13]/)).toHaveCount(2);
  await expect(page.locator("tbody tr").first()).toContainText("Refund");

  await link(page, /Row 1, seat 1/).click();
  await link(page, "1 / 2 · Next ticket").click();
  await expect(heading(page, "Row 1, seat 3")).toBeVisible();
  await link(page, "2 / 2 · Next ticket").click();
  await expect(heading(page, "Row 1, seat 1")).toBeVisible();
});

test("the checkout states the refund fee, and a ticket's code shows without scrolling until it says that it is used", async ({ usher, open }) => {
  const concert = await usher.concert({ refundFees: [{ withinDays: 7, percent: 10 }] });
  // What is left of a phone's screen between the browser's bars.
  const page = await open(await usher.account({ credit: 50_000 }), { viewport: { width: 390, height: 660 } });
  await goToSeats(page, concert);
  await hold(page, 1);
  await expect(page.getByText("10% in the last 7 days")).toBeVisible();
  await pay(page);
  await link(page, /Row 1, seat 1/).click();
  await expect(page.getByRole("img", { name: "QR code" })).toBeInViewport({ ratio: 1 });
  await usher.api("POST", "/admin/check-ins", { body: { ...concert.dates[0], code: await page.locator("#code").innerText() } });
  await page.reload();
  await expect(page.locator(".ticket-stub")).toContainText("Used");
});

test("a ticket with a Korean title and name prints on one page, and is its owner's alone", async ({ usher, open }) => {
  const concert = await usher.concert({ name: "한밤의 과수원", artist: "가상 사중주단" });
  const account = await usher.account({ name: "홍길동", credit: 50_000 });
  const reservation = await (await Rival.join(usher, concert, account)).buy(1);
  const page = await open(account, { colorScheme: "dark" });
  await page.goto(`/reservations/${reservation}`);
  const calendar = await page.request.get((await link(page, "Add to calendar").getAttribute("href")) ?? "");
  expect(await calendar.text()).toContain("한밤의 과수원");
  expect(await calendar.text()).toMatch(/^DTEND:\d{8}T\d{6}Z/m);
  await link(page, /Row 1, seat 1/).click();

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("banner")).toBeHidden();
  await expect(page.getByText("홍길동")).toBeVisible();
  const pdf = (await page.pdf({ format: "A4" })).toString("latin1");
  expect(pdf.match(/\/Type\s*\/Page\b/g)).toHaveLength(1);
  // A glyph that no font has is drawn as a box and left out of the PDF's character maps.
  const mapped = [...pdf.matchAll(/stream\r?\n(x[\s\S]*?)\r?\nendstream/g)].map(([, bytes]) => inflate(bytes)).join("");
  const ranges = [...mapped.matchAll(/^<(\w+)> (?:<(\w+)> )?<(\w{4})>$/gm)].map((range) => range.slice(1).map((hex) => parseInt(hex, 16)));
  for (const glyph of "한밤의과수원홍길동") {
    const code = glyph.charCodeAt(0);
    expect(ranges.some(([from, to, first]) => code >= first && code <= first + (to || from) - from), glyph).toBe(true);
  }

  const stranger = await open(await usher.account());
  expect((await stranger.request.get(page.url())).status()).toBe(404);
});

function inflate(bytes: string): string {
  return inflateSync(Buffer.from(bytes, "latin1"), { finishFlush: constants.Z_SYNC_FLUSH }).toString("latin1");
}

test("personal data is deleted on request, with the balance given up only as it was shown", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(/status of 400.*\/account\/erase/);
  const account = await usher.account({ credit: 500 });
  const page = await open(account);
  const erase = async (balance: string) => {
    await page.getByLabel(`I give up my balance of ${balance}`).check();
    await page.getByLabel("I understand").check();
    await button(page, "Delete my data").click();
  };
  await page.goto("/account");
  await link(page, "Delete my account").click();
  await usher.api("POST", `/admin/accounts/${account.userId}/credits`, { body: { amount: 1000, reason: "prize" } });
  await erase("₩500");
  await expect(page.getByRole("alert")).toContainText("balance");

  await erase("₩1,500");
  await expect(page.getByText("Your personal data is deleted")).toBeVisible();
  await expect(usher.api("GET", "/account/ledger", { as: account })).rejects.toThrow("401");
  usher.run("audit");
});

test("the language follows the browser until the reader chooses", async ({ open }) => {
  const page = await open(undefined, { locale: "ko-KR" });
  await page.goto("/sign-in");
  await expect(heading(page, "로그인")).toBeVisible();
  await page.getByRole("button", { name: "English" }).click();
  await expect(heading(page, "Sign in")).toBeVisible();
  await page.goto("/");
  await expect(page.locator("html")).toHaveAttribute("lang", "en");
});

test.describe("behind HTTPS", () => {
  test.use({ server: { command: ["serve", "--public-url", "https://tickets.example"] } });

  test("the session cookie is Secure", async ({ page }) => {
    const form = { name: "Buyer", email: "buyer@example.com", password: PASSWORD };
    const reply = await page.request.post("/sign-up", { form, maxRedirects: 0 });
    expect(reply.headers()["set-cookie"]).toMatch(/^usher_session=.*; Secure$/);
  });
});

test("an address that stops short of its dot is not sent", async ({ page }) => {
  await page.goto("/sign-up");
  await signUp(page, "newcomer@example");
  await expect(page.locator("input:invalid")).toHaveAttribute("name", "email");
  await signUp(page, "newcomer@example.com");
  await expect(page).toHaveURL("/");
});

test("a sign-up whose reply was lost signs in when it is sent again", async ({ page, usher }) => {
  await usher.api("POST", "/accounts", { body: { email: "newcomer@example.com", password: PASSWORD, name: "First" } });
  await page.goto("/sign-up?next=/account");
  await expect(page.getByRole("banner").getByRole("link", { name: "Sign in" })).toHaveAttribute("href", "/sign-in?next=%2Faccount");
  await signUp(page, "newcomer@example.com");
  await expect(heading(page, "First")).toBeVisible();
});
