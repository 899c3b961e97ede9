// The door: typed codes, names, the camera, and what door staff cannot do.

import type { Page } from "@playwright/test";
import { PASSWORD, button, link } from "../support/buyer";
import { inspect } from "../support/checks";
import { PHONE, expect, test } from "../support/fixtures";
import { appoint, confirm, fill, purchase, sessionOf, setUp } from "../support/staff";
import type { Account } from "../support/usher";

async function enter(page: Page, typed: string): Promise<void> {
  await fill(page, { "Ticket code or name": typed });
  await page.keyboard.press("Enter");
}

function verdict(page: Page, kind: "yes" | "no" | "neither", text: RegExp): Promise<void> {
  return expect(page.locator(`#answer .verdict.${kind}`)).toHaveText(text);
}

for (const javaScriptEnabled of [true, false]) {
  test(`each ticket gets in once, JavaScript ${javaScriptEnabled ? "on" : "off"}`, async ({ page: organiser, usher, open }) => {
    await setUp(organiser, usher);
    const [concert, other] = [await usher.concert(), await usher.concert({ name: "Paper Moon" })];
    const [good, refunded, named] = (await purchase(usher, concert, "홍길동", 1, 2, 3)).tickets;
    const [elsewhere] = (await purchase(usher, other, "Test Buyer", 1)).tickets;
    await usher.api("POST", `/tickets/${refunded.ticketId}/refund`);
    const page = await open(await sessionOf(await appoint(organiser, open, "Door staff")), { ...PHONE, javaScriptEnabled });
    // axe is a script itself.
    const look = (name: string) => (javaScriptEnabled ? inspect(page, `door-${name}`) : undefined);
    await page.goto("/admin");
    await link(page, /Midnight Orchard.*Not today/).click();

    await enter(page, good.code.toLowerCase().replaceAll("-", " "));
    await verdict(page, "yes", /Let in.*홍길동.*Row 1, seat 1/);
    await look("yes");
    await enter(page, good.code);
    await verdict(page, "no", /Already used.*홍길동.*Row 1, seat 1.*First entry \d{4}-\d\d-\d\d \d\d:\d\d:\d\d/);
    await look("no");
    await confirm(page, "Was that a mistake?", "Undo the entry");
    await verdict(page, "neither", /Entry undone.*홍길동.*Row 1, seat 1/);
    for (const [typed, answer] of [
      ["rubbish", /No ticket found/],
      [refunded.code, /Refunded.*홍길동.*seat 2/],
      [elsewhere.code, /Wrong date.*Paper Moon · \w{3} \d/],
      [`${named.ticketId}-AAAA-AAAA-AAAA-AAAA`, /Not a ticket.*-AAAA-AAAA-AAAA-AAAA/],
    ] as const) {
      await enter(page, typed);
      await verdict(page, "no", answer);
    }

    await enter(page, "길동");
    await expect(button(page, "Check in")).toHaveCount(2);
    await look("names");
    await button(page, "Check in").last().click();
    await verdict(page, "yes", /Row 1, seat 3/);
    await expect(button(page, "Check in"), "the rest of the party stays listed").toHaveCount(1);
    await button(page, "How many are in?").click();
    await verdict(page, "neither", /^1 \/ 2/);
    await enter(page, named.code);
    await verdict(page, "no", /Already used/);
  });
}

test("a code that is typed in Hangul mode gets in, and its refund says that it was used", async ({ page, usher }) => {
  await setUp(page, usher);
  const concert = await usher.concert();
  const { reservationId, tickets } = await purchase(usher, concert, "홍길동", 1);
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  const onKeysAToZ = "ㅁㅠㅊㅇㄷㄹㅎㅗㅑㅓㅏㅣㅡㅜㅐㅔㅂㄱㄴㅅㅕㅍㅈㅌㅛㅋ";
  await enter(page, tickets[0].code.replace(/[A-Z]/g, (key) => onKeysAToZ[key.charCodeAt(0) - 65]));
  await verdict(page, "yes", /Let in.*홍길동/);
  await page.goto(`/admin/orders/${reservationId}`);
  await expect(page.locator("tbody")).toContainText("Its holder has already gone in.");
});

test("a list of names says when it is cut short, and outlives a lost reply and an undo", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(/net::ERR_FAILED/);
  await setUp(page, usher);
  const concert = await usher.concert();
  for (let seat = 1; seat <= 21; seat += 3) await purchase(usher, concert, "홍길동", seat, seat + 1, seat + 2);
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  await enter(page, "길동");
  await expect(page.getByText("Only the first 20 are shown")).toBeVisible();
  await page.route("**/admin/door/*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Check in").first().click();
  await verdict(page, "neither", /Not checked/);
  await button(page, "Check in").first().click();
  await verdict(page, "yes", /Row 1, seat 1$/);
  await page.locator(".found summary").click();
  await button(page, "Undo the entry").click();
  await verdict(page, "neither", /Entry undone/);
  await expect(button(page, "Check in")).toHaveCount(20);
});

test("a long name fits the phone", async ({ page: organiser, usher, open }) => {
  const page = await open(await setUp(organiser, usher), PHONE);
  const concert = await usher.concert();
  await purchase(usher, concert, "W".repeat(255), 1);
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  await enter(page, "www");
  await expect(button(page, "Check in")).toBeVisible();
  await inspect(page, "door-long-name");
});

test("a yes whose reply was lost is a yes again, also after another guest and a reload", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(/net::ERR_FAILED/);
  await setUp(page, usher);
  const concert = await usher.concert();
  const [{ code }, other] = (await purchase(usher, concert, "Test Buyer", 1, 2)).tickets;
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  await page.route("**/admin/door/*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await enter(page, code);
  await verdict(page, "neither", /Not checked/);
  await enter(page, other.code);
  await verdict(page, "yes", /seat 2/);
  await page.reload();
  await enter(page, code);
  await verdict(page, "yes", /seat 1/);
});

test("a lost yes is not repeated to whoever shows that code much later", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(/net::ERR_FAILED/);
  await setUp(page, usher);
  const concert = await usher.concert();
  const [{ code }] = (await purchase(usher, concert, "Test Buyer", 1)).tickets;
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  await page.route("**/admin/door/*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await enter(page, code);
  await verdict(page, "neither", /Not checked/);
  await page.clock.setFixedTime(Date.now() + 301_000);
  await enter(page, code);
  await verdict(page, "no", /Already used/);
});

test("a code that is scanned before the last is answered gets its own answer", async ({ page, usher }) => {
  await setUp(page, usher);
  const concert = await usher.concert();
  const [one, two] = (await purchase(usher, concert, "Test Buyer", 1, 2)).tickets;
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/admin/door/*", (route) => released.then(() => route.continue()));
  await page.getByLabel("Ticket code or name").focus();
  await page.keyboard.type(`${one.code}\n${two.code}\n${two.code}\n`);
  await expect(page.locator("#answer")).toHaveText("Checking…");
  release();
  await verdict(page, "no", /Already used.*seat 2/);
  await button(page, "How many are in?").click();
  await verdict(page, "neither", /^2 \/ 2/);
});

test("a scanner needs no tap on the field and types over a code that failed, and a cancelled date says so", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(/net::ERR_FAILED/, /status of 404/);
  await setUp(page, usher);
  const concert = await usher.concert();
  const [one, two] = (await purchase(usher, concert, "Test Buyer", 1, 2)).tickets;
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  await page.route("**/admin/door/*", (route) => route.abort(), { times: 1 });
  await page.keyboard.type(`${one.code}\n`);
  await verdict(page, "neither", /Not checked/);
  await page.keyboard.type(`${two.code}\n`);
  await verdict(page, "yes", /seat 2/);

  await usher.api("POST", `/admin/dates/${concert.dates[0].dateId}/cancellation`);
  await enter(page, one.code);
  await expect(page.getByText("This date lets nobody in")).toBeVisible();
});

test("door staff can do nothing else, and nothing once the role is gone", async ({ page: organiser, usher, open }) => {
  await setUp(organiser, usher);
  const concert = await usher.concert();
  const { account, reservationId, tickets } = await purchase(usher, concert, "Test Buyer", 1);
  const page = await appoint(organiser, open, "Door staff");
  await expect(page.getByRole("navigation", { name: "Console" }).getByRole("link")).toHaveText(["Door"]);
  const [desk, order, person] = [`concerts/${concert.concertId}`, `orders/${reservationId}`, `people/${account.userId}`];
  const lists = ["concerts", "orders", "people", "lectures", "roster", "roster/import", "staff", "keys", "journal"];
  for (const path of [...lists, desk, `${desk}/figures`, order, person]) {
    expect((await page.request.get(`/admin/${path}`)).status(), path).toBe(403);
  }
  const posts = { [desk]: { do: "pause" }, [order]: { ticket: tickets[0].ticketId }, keys: { name: "Mine", role: "organiser" } };
  for (const [path, form] of Object.entries(posts)) {
    expect((await page.request.post(`/admin/${path}`, { form: form as Record<string, string> })).status(), path).toBe(403);
  }

  await organiser.getByLabel("Test Colleague: role").selectOption({ label: "No role" });
  await button(organiser, "Change").click();
  await expect.poll(async () => (await page.request.get("/admin/door")).status()).toBe(403);
});

test("the camera reads a buyer's ticket, once for as long as it stays in sight", async ({ page, usher, open, playwright, launchOptions, watch }, info) => {
  await setUp(page, usher);
  const concert = await usher.concert();
  const { account, tickets } = await purchase(usher, concert, "홍길동", 7);
  const buyer = await open(account, { viewport: { width: 640, height: 640 } });
  await buyer.goto(`/tickets/${tickets[0].ticketId}`);
  await buyer.getByRole("img", { name: "QR code" }).evaluate((code) => {
    code.scrollIntoView({ block: "center" });
    code.style.rotate = "12deg";
  });
  // One JPEG is a film of one frame, which Chromium plays in a loop.
  const film = info.outputPath("ticket.mjpeg");
  await buyer.screenshot({ path: film, type: "jpeg", quality: 50 });

  const args = ["--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${film}`];
  const browser = await playwright.chromium.launch({ ...launchOptions, args });
  try {
    const context = await browser.newContext({ ...PHONE, permissions: ["camera"], storageState: await page.context().storageState() });
    watch(context);
    const door = await context.newPage();
    let scans = 0;
    door.on("request", (request) => (scans += Number(request.method() === "POST")));
    await door.goto(`${usher.url}/admin/door/${concert.dates[0].dateId}`);
    await button(door, "Scan with the camera").click();
    await verdict(door, "yes", /Let in.*홍길동.*Row 1, seat 7/);
    await inspect(door, "door-camera");
    const played = () => door.locator("video").evaluate((video: HTMLVideoElement) => video.currentTime);
    await expect.poll(played).toBeGreaterThan((await played()) + 3);
    expect(scans).toBe(1);

    await door.reload();
    await button(door, "Scan with the camera").click();
    await verdict(door, "no", /Already used/);
    await button(door, "Stop the camera").click();
    await expect(button(door, "Scan with the camera")).toBeEnabled();
    await expect(door.locator("video")).toBeHidden();
  } finally {
    await browser.close();
  }
});

test("a no among quick scans stays on the screen for a while", async ({ page, usher }) => {
  await setUp(page, usher);
  const concert = await usher.concert();
  const [one, two] = (await purchase(usher, concert, "Test Buyer", 1, 2)).tickets;
  await usher.api("POST", `/tickets/${one.ticketId}/refund`);
  await page.clock.install();
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/admin/door/*", (route) => released.then(() => route.continue()));
  await page.getByLabel("Ticket code or name").focus();
  await page.keyboard.type(`${one.code}\n${two.code}\n`);
  release();
  await verdict(page, "yes", /seat 2/);
  await expect(page.locator("#missed .verdict")).toHaveText([/Refunded.*seat 1/]);
  await page.setViewportSize({ width: 320, height: 568 });
  await expect(link(page, "Someone was not let in")).toBeInViewport();
  await inspect(page, "door-missed");
  await page.clock.fastForward(15_000);
  await expect(page.locator("#missed")).toBeHidden();
});

test("a mistyped code comes back to be corrected, and a refunded ticket for another date names that date", async ({ page, usher }) => {
  await setUp(page, usher);
  const [concert, other] = [await usher.concert(), await usher.concert({ name: "Paper Moon" })];
  const [{ code, ticketId }] = (await purchase(usher, other, "홍길동", 1)).tickets;
  await usher.api("POST", `/tickets/${ticketId}/refund`);
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  await enter(page, `${ticketId}-AAAA-AAAA-AAAA-AAAA`);
  await verdict(page, "no", /Not a ticket/);
  await expect(page.getByLabel("Ticket code or name")).toHaveValue(`${ticketId}-AAAA-AAAA-AAAA-AAAA`);
  await enter(page, code);
  await verdict(page, "no", /Wrong date.*홍길동 · Paper Moon/);
});

test("codes that were scanned offline are each shown as not checked", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(/net::ERR_INTERNET_DISCONNECTED/);
  await setUp(page, usher);
  const concert = await usher.concert();
  const { tickets } = await purchase(usher, concert, "Test Buyer", 1, 2, 3);
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  await page.context().setOffline(true);
  for (const { code } of tickets) {
    await enter(page, code);
    await verdict(page, "neither", new RegExp(code));
  }
  await expect(page.locator("#missed .verdict")).toContainText([tickets[1].code, tickets[0].code]);
  await page.context().setOffline(false);
  await button(page, "Try again").last().click();
  await verdict(page, "yes", /seat 1/);
  await expect(page.locator("#missed .verdict")).toHaveText([tickets[2], tickets[1]].map(({ code }) => new RegExp(code)));
  await button(page, "Try again").first().click();
  await verdict(page, "yes", /seat 3/);
  await expect(page.getByLabel("Ticket code or name")).toBeEmpty();
});

test("a party's buttons stay in place as each goes in, beside a few letters of the buyer's address", async ({ page: organiser, usher, open }) => {
  const page = await open(await setUp(organiser, usher), PHONE);
  const concert = await usher.concert();
  const { userId } = await usher.api<Account>("POST", "/accounts", { body: { email: "minjun77@example.org", password: PASSWORD, name: "김민준" } });
  await usher.api("POST", `/admin/dates/${concert.dates[0].dateId}/gifts`, { body: { userId, seatNumbers: [1, 2, 3] } });
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  await enter(page, "김 민준");
  await expect(page.locator(".found li")).toContainText(["#1 mi…7@example.org", "#1", "#1"]);
  const boxes = await Promise.all((await button(page, "Check in").all()).map((one) => one.boundingBox()));
  for (const [index, box] of boxes.entries()) {
    await page.touchscreen.tap((box?.x ?? 0) + 5, (box?.y ?? 0) + 5);
    await verdict(page, "yes", new RegExp(`seat ${index + 1}$`));
  }
  await expect(page.locator(".found summary")).toHaveCount(3);
  await inspect(page, "door-party");
});

test("a name or an address with the shape of a code finds its guest", async ({ page, usher }) => {
  await setUp(page, usher);
  const concert = await usher.concert();
  const { userId } = await usher.api<Account>("POST", "/accounts", { body: { email: "lisa.han@example.org", password: PASSWORD, name: "Isabella Rodriguez" } });
  await usher.api("POST", `/admin/dates/${concert.dates[0].dateId}/gifts`, { body: { userId, seatNumbers: [1] } });
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  for (const typed of ["Isabella Rodriguez", "lisa.han@example.org"]) {
    await enter(page, "Leonardo Dominguez");
    await verdict(page, "no", /No ticket found/);
    await enter(page, typed);
    await expect(page.locator(".found li")).toContainText(["Isabella Rodriguez"]);
  }
});

test("the sixth of six namesakes gets in by booking number", async ({ page: organiser, usher, open }) => {
  const page = await open(await setUp(organiser, usher), PHONE);
  const concert = await usher.concert();
  for (let seat = 1; seat <= 21; seat += 4) await purchase(usher, concert, "김민준", seat, seat + 1, seat + 2, seat + 3);
  await page.goto(`/admin/door/${concert.dates[0].dateId}`);
  await enter(page, "김민준");
  await expect(page.getByText("type the booking number or the whole e-mail address")).toBeVisible();
  await enter(page, "6");
  await expect(page.locator(".found li")).toContainText(["#6", "#6", "#6", "#6"]);
  await button(page, "Check in").first().click();
  await verdict(page, "yes", /Row 3, seat 1$/);
  await expect(button(page, "Check in"), "the rest of the party stays listed").toHaveCount(3);
  await inspect(page, "door-booking");
});
