// Putting things right from the console, and every staff and lecture page under axe.

import { Rival, button, heading, link, signIn } from "../support/buyer";
import { inspect } from "../support/checks";
import { DESKTOP, PHONE, expect, test } from "../support/fixtures";
import { REFUSED_FORM, confirm, evening, fill, lecture, purchase, row, said, setUp, uploadRoster } from "../support/staff";
import { type Account, inDays } from "../support/usher";

test("an order is found by its number or code, one ticket is refunded, and the journal says by whom", async ({ page, usher }) => {
  await setUp(page, usher);
  const concert = await usher.concert();
  const { tickets, reservationId } = await purchase(usher, concert, "홍길동", 1, 2);
  await purchase(usher, concert, "Test Buyer", 3);
  await link(page, "Orders").click();
  for (const words of [` #${reservationId}`, `Order ${reservationId}`, tickets[1].code.toLowerCase()]) {
    await fill(page, { "Name, e-mail, booking number or ticket code": words });
    await button(page, "Search").click();
    await expect(page.locator("tbody tr")).toHaveText([/홍길동/]);
  }
  await link(page, /^Order \d/).click();
  await confirm(row(page, "seat 2"), "Refund", "Refund the ticket");
  await expect(page.locator("tbody tr")).toHaveText([/Valid/, /Refunded/]);
  await expect(page.locator(".facts").last()).toContainText(/Total\s*₩100,000\s*Refunded\s*₩50,000/);
  await link(page, "홍길동").click();
  await expect(heading(page, "Balance ₩450,000")).toBeVisible();
  await link(page, "Journal").click();
  await expect(row(page, "Refunded a ticket")).toContainText("Test Organiser");
  await link(page, `Ticket ${tickets[1].ticketId}`).click();
  await expect(heading(page, `Order ${reservationId}`)).toBeVisible();
});

test("the journal says what a correction changed, and nothing else", async ({ page, usher }) => {
  await setUp(page, usher);
  const { concertId, dates } = await usher.concert({ name: "A #9\n[]" });
  const body = { holdSeconds: 600, saleOpensAt: "2090-05-01T20:00", description: "long ".repeat(200), queue: { idleSeconds: null } };
  await usher.api("PATCH", `/admin/concerts/${concertId}`, { body });
  await usher.api("PATCH", `/admin/dates/${dates[0].dateId}`, { body: { startsAt: "2090-06-01T19:00", venue: "Hall #7", price: 60_000 } });
  await usher.api("PATCH", `/lectures/${await lecture(usher, "Bees", 5)}`, { body: { maxTraineeCount: 8 } });
  await usher.api("PATCH", `/admin/concerts/${concertId}/queue`, { body: { paused: true, activeLimit: 100 } });
  const { contents } = await usher.api<{ contents: { subject: string }[] }>("GET", "/admin/journal");
  expect(contents.map(({ subject }) => subject).slice(1, 6)).toEqual(["Bees", "Bees", `A #9\n[] #${dates[0].dateId}`, "A #9\n[]", "A #9\n[]"]);
  await page.goto("/admin/journal");
  const changes = (what: string) => row(page, what).locator("td:nth-child(2) p");
  await expect(changes("Changed a concert")).toHaveText([
    "Description: rewritten",
    "The sale opens: none → 2090-05-01 20:00 (Asia/Seoul)",
    "Time to pay (s): 300 → 600",
    "Idle time (s): 180 → none",
  ]);
  await expect(row(page, "Changed a date")).toContainText("A #9 [] · Thu 1 Jun 2090, 19:00");
  await expect(changes("Changed a date")).toHaveText([/^Start/, "Venue: “Lantern Hall” → “Hall #7”", /^Section 1: “A · ₩50,000.*₩60,000/]);
  await expect(changes("Changed a lecture")).toHaveText(["Places: 5 → 8"]);
  await expect(changes("Steered the line")).toHaveText(["Paused: no → yes"]);
});

test("the live view says when a sale opens, warns of slips, and follows a colleague's pause", async ({ page, usher }) => {
  await setUp(page, usher);
  const date = { startsAt: "2090-06-01T19:00", venue: "Lantern Hall", price: 0 };
  const { concertId } = await usher.concert({ saleOpensAt: "2090-05-01T20:00", queue: { idleSeconds: 3 }, dates: [date, date] });
  await page.goto(`/admin/concerts/${concertId}`);
  await expect(page.getByText("Opens 2090-05-01 20:00")).toBeVisible();
  await said(page, "“Idle time” is only 3 s");
  await said(page, "each seat would be sold twice");
  await expect(button(page, /admission/)).toHaveText(["Pause admission"]);
  await usher.api("PATCH", `/admin/concerts/${concertId}/queue`, { body: { paused: true, notice: "Back soon" } });
  await expect(button(page, /admission/)).toHaveText(["Resume admission"]);
  await button(page, "Take the notice down").click();
  await expect(button(page, "Take the notice down")).toBeHidden();
  expect(await usher.api("GET", `/concerts/${concertId}`)).toMatchObject({ paused: true, notice: null });
  await link(page, "Concerts").click();
  await expect(row(page, "Midnight Orchard")).toContainText("Paused");
});

test("credit that is sent four times is added once; then it is withdrawn and the account erased", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  await usher.api("POST", "/accounts", { body: { email: "buyer@example.com", name: "Test Buyer", password: "long enough" } });
  await page.goto("/admin/people?q=BUYER");
  await link(page, "Test Buyer").click();
  await fill(page, { "Amount (won)": "10,000" });
  await page.keyboard.press("Enter");
  const [sent] = await Promise.all([page.waitForRequest((request) => request.method() === "POST"), button(page, "Add credit").click()]);
  for (const reply of await Promise.all([1, 2, 3].map(() => page.request.fetch(sent)))) expect(reply.ok()).toBe(true);
  await page.reload();
  await expect(heading(page, "Balance ₩10,000")).toBeVisible();

  await confirm(page, "Erase", "Erase for good");
  await said(page, "The balance must first be paid back");
  await fill(page, { "Amount (won)": "20,000", Reason: "Paid back in cash" });
  await button(page, "Record a withdrawal").click();
  await expect(page.getByLabel("Amount")).toHaveAccessibleDescription(/more than the balance/);
  await fill(page, { "Amount (won)": "10000" });
  await button(page, "Record a withdrawal").click();
  await expect(row(page, "Paid back in cash")).toContainText("−₩10,000");
  await button(page, "Issue a password reset link").click();
  expect((await fetch(await page.locator(".secret").innerText())).status).toBe(200);
  await confirm(page, "Erase", "Erase for good");
  await expect(heading(page, "Erased account")).toBeVisible();
  await expect(button(page, "Add credit")).toHaveCount(0);
  const id = new URL(page.url()).pathname.split("/").at(-1) ?? "";
  await expect(usher.api("POST", `/admin/accounts/${id}/credits`, { body: { amount: 1000 } })).rejects.toThrow("400");
});

test("a key works within its role until it is revoked", async ({ page, usher }) => {
  await setUp(page, usher);
  await link(page, "API keys").click();
  await fill(page, { Name: "Intranet" });
  await page.getByLabel("Role").selectOption({ label: "Lectures only" });
  await button(page, "Issue the key").click();
  const as = { userId: "", accessToken: await page.locator(".secret").innerText() };
  await usher.api("GET", "/lectures", { as });
  await expect(usher.api("POST", "/admin/concerts", { as, body: {} })).rejects.toThrow("403");
  await confirm(page, "Revoke", "Revoke the key");
  await said(page, "The key is revoked.");
  await expect(usher.api("GET", "/lectures", { as })).rejects.toThrow("401");
});

test("reloading a page that shows a secret makes no second one", async ({ page, usher }) => {
  await setUp(page, usher);
  const forms = [
    ["vouchers", { Label: "Fans", "Value of each (won)": "1,000", "How many (up to 5,000)": "2" }, "Issue vouchers"],
    ["keys", { Name: "Fans" }, "Issue the key"],
    ["staff", { Name: "Fans", "E-mail": "fans@example.com" }, "Add to the staff"],
  ] as const;
  for (const [place, values, action] of forms) {
    await page.goto(`/admin/${place}`);
    await fill(page, values);
    await button(page, action).click();
    await expect(page.locator(".notice.good")).toBeVisible();
    await page.reload();
    await said(page, "nothing new was made");
    await expect(row(page, "Fans")).toHaveCount(1);
  }
  await link(page, "Fans").click();
  await button(page, "Issue a password reset link").click();
  const reset = await page.locator(".secret").innerText();
  await page.reload();
  await said(page, "nothing new was made");
  expect((await fetch(reset)).status).toBe(200);
});

test("adding a colleague again does not change their role", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  await usher.api("POST", "/admin/staff", { body: { email: "colleague@example.com", name: "Test Colleague", role: "ORGANISER" } });
  await link(page, "Staff").click();
  await fill(page, { Name: "Test Colleague", "E-mail": "Colleague@example.com" });
  await button(page, "Add to the staff").click();
  await expect(page.getByLabel("E-mail")).toHaveAccessibleDescription(/on the staff already/);
  await expect(page.getByLabel("Test Colleague: role")).toHaveValue("organiser");
});

test("a member is given a role on their own page, and stays signed in", async ({ page, usher, open }) => {
  await setUp(page, usher);
  const member = await usher.account();
  await page.goto(`/admin/people/${member.userId}`);
  await page.getByLabel("Test Buyer: role").selectOption({ label: "Door staff" });
  await button(page, "Change").click();
  await said(page, "Saved.");
  await link(page, "Journal").click();
  await expect(row(page, "Set a role")).toContainText("Door staff");
  const theirs = await open(member);
  await theirs.goto("/admin");
  await expect(heading(theirs, "Which date is this door for?")).toBeVisible();
});

test("a form sent after the session has ended is kept through signing in, and sent only when asked", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(/status of 401.*\/sign-in/);
  await setUp(page, usher);
  await page.goto("/admin/lectures/new");
  const text = '"Bees" & <b>꿀벌</b>\nSecond line';
  await fill(page, { Title: "Bees", Speaker: "Test Speaker", Location: "Room 3", Start: evening(2), Places: "1", Description: text });
  await page.context().clearCookies();
  await button(page, "Save").click();
  await said(page, "What you typed is kept");
  await signIn(page, "organiser@example.com", "not the password");
  await signIn(page, "organiser@example.com");
  await expect(heading(page, "You are signed in again")).toBeVisible();
  expect(await usher.api("GET", "/lectures")).toMatchObject({ isEmpty: true });
  await button(page, "Send it now").click();
  await link(page, "Edit").click();
  await expect(page.getByLabel("Description")).toHaveValue(text);
});

test("a link cannot put a form in an organiser's hands", async ({ page, usher }) => {
  await setUp(page, usher);
  await page.goto("/sign-in?unsent=/admin/keys&unsent.name=Planted&unsent.role=organiser&next=/admin/keys");
  await signIn(page, "organiser@example.com");
  await expect(page.getByText("No keys have been issued.")).toBeVisible();
});

test("the journal names people and dates, and forgets a name that is erased", async ({ page, usher }) => {
  await setUp(page, usher);
  const concert = await usher.concert({ name: "Act #9", dates: [{ startsAt: "2090-05-01T19:00", venue: "Lantern Hall", price: 0 }] });
  await usher.api("POST", `/admin/dates/${concert.dates[0].dateId}/blocks`, { body: { seatNumbers: [1, 2] } });
  const body = { email: "buyer@example.com", name: "홍길동", password: "long enough" };
  await page.goto(`/admin/people/${(await usher.api<Account>("POST", "/accounts", { body })).userId}`);
  await button(page, "Issue a password reset link").click();
  await link(page, "Journal").click();
  await expect(row(page, "Blocked seats")).toContainText("Act #9 · Mon 1 May 2090, 19:00 · 2 seats");
  await link(page, "홍길동").click();
  await confirm(page, "Erase", "Erase for good");
  await link(page, "Journal").click();
  await expect(row(page, "Issued a reset link")).toContainText("Erased account");
});

test("on a phone the menu is folded until it is asked for", async ({ page: first, usher, open }) => {
  const page = await open(await setUp(first, usher), { ...PHONE, javaScriptEnabled: false });
  await page.goto("/admin/concerts");
  await expect(link(page, "Journal")).toBeHidden();
  await page.locator("summary", { hasText: "Menu" }).click();
  await link(page, "Journal").click();
  await expect(heading(page, "Journal")).toBeVisible();
});

test("a roster that is too large is refused with the limit, and with JavaScript before it is sent", async ({ page, usher }) => {
  await setUp(page, usher);
  await page.goto("/admin/roster/import");
  const file = page.getByLabel("Roster file");
  await file.setInputFiles({ name: "roster.csv", mimeType: "text/csv", buffer: Buffer.alloc(20 * 1024 * 1024 + 1) });
  await expect(file).toHaveJSProperty("validationMessage", "The request is too large. A file may have 20 MB, an organiser's request 1 MB, and anything else 64 KB.");
  await uploadRoster(page, "사번,이름,이메일\n6,홍길동,gildong@example.com\n");
  await said(page, "Imported 1");
});

const looks = {
  "phone-ko-light": { ...PHONE, locale: "ko-KR", colorScheme: "light" },
  "desktop-en-light": { ...DESKTOP, locale: "en-GB", colorScheme: "light" },
  "phone-en-dark": { ...PHONE, locale: "en-GB", colorScheme: "dark" },
} as const;

for (const [look, options] of Object.entries(looks)) {
  test(`the concert console is accessible: ${look}`, async ({ page: first, usher, open }) => {
    test.slow();
    const page = await open(await setUp(first, usher), options);
    const sections = [
      { name: "VIP", rows: 5, seatsPerRow: 10, price: 99_000 },
      { name: "R", rows: 12, seatsPerRow: 40, price: 77_000 },
    ];
    const dates = [30, 31].map((days) => ({ startsAt: inDays(days), venue: "Lantern Hall", sections }));
    const concert = await usher.concert({ dates, queue: { activeLimit: 2 }, refundFees: [{ withinDays: 7, percent: 10 }] });
    const draft = await usher.concert({ name: "W".repeat(255), published: false });
    const { account, reservationId } = await purchase(usher, concert, "홍길동", 4, 5, 6);
    const [desk, date] = [`concerts/${concert.concertId}`, concert.dates[0].dateId];
    await (await Rival.join(usher, concert)).hold(14, 15);
    for (let waiting = 0; waiting < 4; waiting++) await Rival.join(usher, concert);
    await usher.api("POST", `/admin/dates/${date}/blocks`, { body: { seatNumbers: [41, 42, 43, 50] } });
    const pages = {
      concerts: "concerts",
      new: "concerts/new",
      draft: `concerts/${draft.concertId}`,
      settings: `${desk}/settings`,
      dates: `${desk}/dates`,
      "new-date": `${desk}/dates/new`,
      date: `${desk}/dates/${date}`,
      seats: `${desk}/dates/${date}/seats`,
      live: desk,
      orders: "orders",
      order: `orders/${reservationId}`,
      people: "people",
      person: `people/${account.userId}`,
      staff: "staff",
      keys: "keys",
      journal: "journal",
      doors: "door",
    };
    for (const [name, path] of Object.entries(pages)) {
      await page.goto(`/admin/${path}`);
      await page.locator("summary").evaluateAll((steps) => steps.slice(0, 2).forEach((step) => (step as HTMLElement).click()));
      await inspect(page, `${look}-admin-${name}`);
    }
  });

  test(`the lecture pages are accessible: ${look}`, async ({ page: first, usher, open }) => {
    test.slow();
    const page = await open(await setUp(first, usher), options);
    const employee = await open(await usher.account({ name: "성춘향", traineeId: "00001" }), options);
    const [full, roomy] = [await lecture(usher, "꿀벌에게 배우는 분산 시스템", 1), await lecture(usher, "What moss knows about uptime", 40, 3)];
    for (const path of [`${full}/trainees/10007`, `${full}/waitlist/00001`, `${roomy}/trainees/00001`, `${roomy}/trainees/6`]) {
      await usher.api("POST", `/lectures/${path}`);
    }
    await page.goto("/admin/roster/import");
    await inspect(page, `${look}-admin-import`);
    await uploadRoster(page, "사번,이름,이메일\n6,홍길동,gildong@example.com\n123456,Test Employee,employee@example.com\n");
    await page.locator(".notice.warn").waitFor();
    await inspect(page, `${look}-admin-import-warning`);
    await page.getByRole("main").getByRole("button", { name: /It is right|맞습니다/ }).click();
    const invitation = await page.locator(".secret").first().innerText();
    await inspect(page, `${look}-admin-import-links`);

    const visits = [
      [page, { roster: "/admin/roster", lectures: "/admin/lectures", new: "/admin/lectures/new" }],
      [page, { applicants: `/admin/lectures/${full}`, edit: `/admin/lectures/${full}/edit` }],
      [employee, { list: "/lectures", waiting: `/lectures/${full}`, placed: `/lectures/${roomy}`, mine: "/lectures/mine", invitation }],
    ] as const;
    for (const [person, pages] of visits) {
      for (const [name, path] of Object.entries<string>(pages)) {
        await person.goto(path);
        await inspect(person, `${look}-lecture-${name}`);
      }
    }
  });
}
