// People with a role, and what they find on the console's English pages.

import { type BrowserContextOptions, type Locator, type Page, expect } from "@playwright/test";
import { PASSWORD, Rival, button, signUp } from "./buyer";
import type { Account, Concert, Usher } from "./usher";

export type Open = (account?: Account, options?: BrowserContextOptions) => Promise<Page>;

export const REFUSED_FORM = /status of 40[09]/;

/** Follows the link that an empty database prints, and returns the first organiser's session. */
export async function setUp(page: Page, usher: Usher): Promise<Account> {
  await expect.poll(() => usher.output).toContain("/setup/");
  await page.goto(/http\S+\/setup\/\w+/.exec(usher.output)?.[0] ?? "");
  await signUp(page, "organiser@example.com", "Test Organiser");
  await expect(page).toHaveURL(/\/admin\/concerts/);
  return sessionOf(page);
}

export async function sessionOf(page: Page): Promise<Account> {
  const cookie = (await page.context().cookies()).find(({ name }) => name === "usher_session");
  return { userId: "", accessToken: cookie?.value ?? "" };
}

/** The organiser adds a colleague, who claims the account in a browser of their own. */
export async function appoint(organiser: Page, open: Open, role: string): Promise<Page> {
  await organiser.goto("/admin/staff");
  await organiser.getByLabel("Name", { exact: true }).fill("Test Colleague");
  await organiser.getByLabel("E-mail").fill("colleague@example.com");
  await organiser.getByLabel("Role", { exact: true }).selectOption({ label: role });
  await button(organiser, "Add to the staff").click();
  const page = await open();
  await page.goto(await organiser.locator(".secret").innerText());
  await page.getByLabel(/password/i).fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/admin\//);
  return page;
}

/** Opens the step that guards an action, and takes the action. */
export async function confirm(within: Page | Locator, label: string, action: string): Promise<void> {
  await within.locator("summary").getByText(label, { exact: true }).click();
  await within.getByRole("button", { name: action }).click();
}

export async function fill(within: Page | Locator, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) await within.getByLabel(label, { exact: true }).fill(value);
}

export function row(page: Page, text: string | RegExp): Locator {
  return page.getByRole("row").filter({ hasText: text });
}

export function said(page: Page, text: string | RegExp): Promise<void> {
  return expect(page.locator(".notice").filter({ hasText: text })).toBeVisible();
}

/** What a `datetime-local` field takes for 19:00, so many days from now. */
export function evening(days: number): string {
  return `${new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10)}T19:00`;
}

export interface Purchase {
  account: Account;
  reservationId: string;
  tickets: { ticketId: number; code: string }[];
}

export async function purchase(usher: Usher, concert: Concert, name: string, ...seats: number[]): Promise<Purchase> {
  const account = await usher.account({ name, credit: 500_000 });
  const reservationId = await (await Rival.join(usher, concert, account)).buy(...seats);
  const { tickets } = await usher.api<Purchase>("GET", `/reservations/${reservationId}`, { as: account });
  return { account, reservationId, tickets };
}

export async function lecture(usher: Usher, name: string, maxTraineeCount: number, days = 2): Promise<number> {
  const body = { name, maxTraineeCount, releasedAt: evening(days), location: "Room 3", trainer: "Test Speaker", content: "An invented talk." };
  return (await usher.api<{ lectureKey: number }>("POST", "/lectures", { body })).lectureKey;
}

export async function uploadRoster(page: Page, text: string): Promise<void> {
  await page.locator("input[type=file]").setInputFiles({ name: "roster.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await page.locator("form:has(input[type=file]) button").click();
}
