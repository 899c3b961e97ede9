// A checkout whose hold ends elsewhere, and where a buyer's bookings are found afterwards.

import { Rival, button, goToSeats, heading, hold, link, seat } from "../support/buyer";
import { live } from "../support/checks";
import { PHONE, expect, test } from "../support/fixtures";
import { said } from "../support/staff";
import { inDays } from "../support/usher";

test("a checkout follows the cancellation of its hold, or of its date", async ({ usher, open }) => {
  const [concert, as] = [await usher.concert(), await usher.account()];
  const page = await open(as);
  await goToSeats(page, concert);
  const grid = page.url();
  await hold(page, 1);
  await live(page);
  await usher.api("DELETE", "/reservations/1", { as });
  await said(page, "You let these seats go.");

  await page.goto(grid);
  await hold(page, 2);
  await live(page);
  await usher.api("POST", `/admin/dates/${concert.dates[0].dateId}/cancellation`);
  await said(page, "This date is cancelled.");
  await expect(button(page, /^Pay /)).toHaveCount(0);
  await button(page, "Choose seats again").click();
  await expect(page.getByText("No seats are on sale.")).toBeVisible();
  await expect(page.getByText("You are holding seats.")).toHaveCount(0);
});

test("a turn that is near its end shows its clock", async ({ usher, open }) => {
  const page = await open(await usher.account());
  for (const [tokenSeconds, clocks] of [[1800, []], [200, [/Your turn ends in\s*[23]:/]]] as const) {
    await goToSeats(page, await usher.concert({ queue: { tokenSeconds } }));
    await expect(page.getByRole("timer")).toHaveText([...clocks]);
  }
});

test("the next date's ticket is first, however long ago it was booked", async ({ usher, open }) => {
  const as = await usher.account({ credit: 1_000_000 });
  for (let day = 1; day <= 12; day++) {
    const concert = await usher.concert({ name: `Night ${day}`, dates: [{ startsAt: inDays(day), venue: "Lantern Hall", price: 0 }] });
    await (await Rival.join(usher, concert, as)).buy(1);
  }
  const page = await open(as);
  await page.goto("/account");
  await expect(heading(page, /^Night/)).toHaveText(Array.from({ length: 12 }, (_, index) => `Night ${index + 1}`));
  await expect(link(page, "Next page")).toBeVisible();
});

test("a row of ten fits the narrowest phone", async ({ usher, open }) => {
  const page = await open(await usher.account(), { ...PHONE, viewport: { width: 320, height: 640 } });
  await goToSeats(page, await usher.concert());
  await live(page);
  for (const place of [1, 10]) await expect(seat(page, 1, place)).toBeInViewport({ ratio: 0.99 });
});
