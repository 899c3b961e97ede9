// What a buyer finds and does on the English pages, and other buyers who act through the API.

import { type Locator, type Page, expect } from "@playwright/test";
import type { Account, Concert, Usher } from "./usher";

export const PASSWORD = "correct horse battery";

export function heading(page: Page, name: string | RegExp): Locator {
  return page.getByRole("heading", { name });
}

export function button(page: Page, name: string | RegExp): Locator {
  return page.getByRole("main").getByRole("button", { name });
}

export function link(page: Page, name: string | RegExp): Locator {
  return page.getByRole("main").getByRole("link", { name });
}

export function seat(page: Page, row: number, place: number): Locator {
  return page.getByRole("checkbox", { name: `Row ${row}, seat ${place},` });
}

export function position(page: Page): Locator {
  return page.locator("#position");
}

export async function signUp(page: Page, email: string, name = "Test Buyer"): Promise<void> {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("E-mail").fill(email);
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Create account").click();
}

export async function signIn(page: Page, email: string, password = PASSWORD): Promise<void> {
  await page.getByLabel("E-mail").fill(email);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
}

export async function joinLine(page: Page, concert: Concert): Promise<void> {
  await page.goto(`/concerts/${concert.concertId}`);
  await button(page, "Join the line").click();
}

export async function pickDate(page: Page): Promise<void> {
  await expect(heading(page, "Choose a date")).toBeVisible();
  await link(page, /left/).first().click();
}

/** From the concert's page, with nobody ahead, to the first date's seats. */
export async function goToSeats(page: Page, concert: Concert): Promise<void> {
  await joinLine(page, concert);
  await pickDate(page);
  await expect(heading(page, "Choose seats")).toBeVisible();
}

/** Holds seats of the first row. */
export async function hold(page: Page, ...places: number[]): Promise<void> {
  for (const place of places) await seat(page, 1, place).check();
  await button(page, "Hold seats").click();
  await expect(heading(page, "Checkout")).toBeVisible();
}

export async function pay(page: Page): Promise<void> {
  await button(page, /^Pay /).click();
  await expect(heading(page, "Your booking is confirmed")).toBeVisible();
}

/** In the stand-in's payment window. */
export async function agree(page: Page, won: number): Promise<void> {
  await expect(heading(page, `Card payment of ${won} won`)).toBeVisible();
  await page.getByRole("button", { name: "Agree" }).click();
}

/** Agrees as in a card's app, which leaves the page where it is. Returns the address that leads back to Usher. */
export async function agreeUnseen(page: Page): Promise<string> {
  await expect(heading(page, "Card payment")).toBeVisible();
  const agreed = await fetch(page.url().replace("localhost", "127.0.0.1"), { method: "POST", redirect: "manual" });
  return agreed.headers.get("location") ?? "";
}

/** Someone else in the line. */
export class Rival {
  private constructor(
    private readonly usher: Usher,
    private readonly concert: Concert,
    private readonly call: { as: Account; queueToken: string },
  ) {}

  static async join(usher: Usher, concert: Concert, account?: Account): Promise<Rival> {
    const as = account ?? (await usher.account({ credit: 1_000_000 }));
    const { token } = await usher.api<{ token: string }>("POST", `/concerts/${concert.concertId}/queue`, { as });
    return new Rival(usher, concert, { as, queueToken: token });
  }

  async status(): Promise<string> {
    return (await this.usher.api<{ status: string }>("GET", "/queue", this.call)).status;
  }

  async leave(): Promise<void> {
    await this.usher.api("DELETE", "/queue", this.call);
  }

  async hold(...seatNumbers: number[]): Promise<string> {
    const body = { dateId: this.concert.dates[0].dateId, seatNumbers };
    return (await this.usher.api<{ reservationId: string }>("POST", "/reservations", { ...this.call, body })).reservationId;
  }

  /** Returns the reservation's id. */
  async buy(...seatNumbers: number[]): Promise<string> {
    const reservation = await this.hold(...seatNumbers);
    await this.usher.api("POST", `/reservations/${reservation}/payment`, this.call);
    return reservation;
  }
}
