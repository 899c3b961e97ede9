// Every buyer's page, in both languages and themes and at both widths, under axe.

import { brotliCompressSync } from "node:zlib";
import { Rival, goToSeats } from "../support/buyer";
import { inspect, live } from "../support/checks";
import { DESKTOP, PHONE, expect, test } from "../support/fixtures";
import { inDays } from "../support/usher";

const looks = {
  "phone-ko-light": { ...PHONE, locale: "ko-KR", colorScheme: "light" },
  "phone-en-dark": { ...PHONE, locale: "en-GB", colorScheme: "dark" },
  "desktop-en-light": { ...DESKTOP, locale: "en-GB", colorScheme: "light" },
} as const;

const sections = [
  { name: "VIP", rows: 5, seatsPerRow: 10, price: 99_000 },
  { name: "R", rows: 6, seatsPerRow: 24, price: 77_000 },
];

for (const [look, options] of Object.entries(looks)) {
  test(`the pages before a purchase are accessible: ${look}`, async ({ usher, open, expectedErrors }) => {
    expectedErrors.push(/status of 404.*\/nowhere/);
    const page = await open(undefined, options);
    const visit = async (name: string, path: string) => {
      await page.goto(path);
      await inspect(page, `${look}-${name}`);
    };
    await visit("home-empty", "/");
    const description = "가상의 밴드가 들려주는 겨울밤의 노래.\nAn invented band plays songs for a winter night.";
    const queue = { earlyArrivals: "SHUFFLE" };
    const refundFees = [{ withinDays: 7, percent: 10 }, { withinDays: 1, percent: 30 }];
    const dates = [30, 31].map((days) => ({ startsAt: inDays(days), venue: "등불 홀", sections }));
    const later = await usher.concert({ name: "한밤의 과수원", description, queueOpensAt: inDays(0.1), saleOpensAt: inDays(0.2), queue, refundFees, dates });
    await usher.concert();
    await usher.concert({ name: "W".repeat(255), artist: "<i>Markup</i>" });

    await visit("home", "/");
    await visit("concert", `/concerts/${later.concertId}`);
    for (const name of ["sign-in", "sign-up", "forgot-password", "nowhere"]) await visit(name, `/${name}`);
    await visit("set-up", /http\S+\/setup\/\w+/.exec(usher.output)?.[0] ?? "");
  });

  test(`the pages of a purchase are accessible: ${look}`, async ({ usher, open }) => {
    const dates = [30, 31].map((days) => ({ startsAt: inDays(days), venue: "Lantern Hall", sections }));
    const concert = await usher.concert({ dates, queue: { activeLimit: 1 } });
    const [first, second] = [await Rival.join(usher, concert), await Rival.join(usher, concert)];
    const page = await open(await usher.account({ name: "홍길동", credit: 100_000 }), options);
    const next = () => page.locator("main .button.primary:visible").first().click();
    const see = async (name: string, url: RegExp, hasIslands = true) => {
      await expect(page).toHaveURL(url);
      if (hasIslands) await live(page);
      await inspect(page, `${look}-${name}`);
    };

    await page.goto(`/concerts/${concert.concertId}`);
    await next();
    await see("waiting", /\/line/);
    await first.buy(3, 4, 14, 15);
    await second.buy(27, 28, 60);
    await expect(page.locator(".called")).toBeVisible();
    await see("called", /\/line/);
    await next();
    await see("dates", /\/dates$/);
    await page.locator(".choice").first().click();
    await see("sections", /\/dates\/\d+$/);
    await page.locator(".choice").last().click();
    await see("seats-wide", /sections\/2$/);
    await page.goBack();
    await page.locator(".choice").first().click();
    for (const seat of [5, 6]) await page.locator(`#seat-${seat}`).check();
    await see("seats", /sections\/1$/);
    await next();
    await see("checkout", /\/reservations\/\d+$/);
    await next();
    await page.locator("#pay.primary").click();
    await expect(page.locator(".done-mark")).toBeVisible();
    await see("receipt", /\/reservations\/\d+$/, false);
    await page.locator('main a[href*="/tickets/"]').first().click();
    await see("ticket", /\/tickets\/\d+$/, false);
    await page.locator('main a[href$="/refund"]').click();
    await see("refund", /\/refund$/, false);
    for (const [name, path] of [["account", "/account"], ["erase", "/account/erase"]]) {
      await page.goto(path);
      await see(name, /\/account/, false);
    }
  });
}

test("pages carry a strict content policy, and only those with islands load the WASM", async ({ page }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const reply = await page.goto("/", { waitUntil: "networkidle" });
  expect(reply?.headers()["content-security-policy"]).toContain("script-src 'self' 'wasm-unsafe-eval';");
  expect(requests.filter((url) => /\.wasm$|(usher|boot|console)\b.*\.js$|console/.test(url))).toEqual([]);
});

test("all that a buyer downloads fits in 130 KB", async ({ usher, open }) => {
  const page = await open(await usher.account());
  const assets = new Set<string>();
  page.on("request", (request) => request.url().includes("/assets/") && assets.add(request.url()));
  await goToSeats(page, await usher.concert());
  await live(page);
  expect([...assets].some((url) => url.endsWith(".wasm"))).toBe(true);

  // A debug build has the release build's files but packs them lightly, so they are packed again here.
  let bytes = 0;
  for (const url of assets) bytes += brotliCompressSync(await (await page.request.get(url)).body()).length;
  console.log(`A buyer downloads ${bytes} bytes.`);
  expect(bytes).toBeLessThanOrEqual(130_000);
});
