// API keys, and what becomes of them when the organiser who issued them goes.

import type { Page } from "@playwright/test";
import { button, link } from "../support/buyer";
import { inspect } from "../support/checks";
import { PHONE, expect, test } from "../support/fixtures";
import { REFUSED_FORM, appoint, fill, row, said, setUp } from "../support/staff";

/** Issues a key, and returns a way to ask what status the API gives it now. */
async function issue(page: Page, name: string): Promise<() => Promise<number>> {
  await page.goto("/admin/keys");
  await fill(page, { Name: name });
  await button(page, "Issue the key").click();
  const headers = { authorization: `Bearer ${await page.locator(".secret").innerText()}` };
  return async () => (await fetch(new URL("/api/v1/admin/dates", page.url()), { headers })).status;
}

async function changeRole(page: Page, label: string): Promise<void> {
  await page.getByLabel("Test Colleague: role").selectOption({ label });
  await button(page, "Change").click();
}

test("removing an organiser revokes their keys, and names one that is newer than the page", async ({ page: first, usher, open, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  const page = await open(await setUp(first, usher), PHONE);
  const colleague = await appoint(first, open, "Organiser");
  const gate = await issue(colleague, "North gate");
  await page.goto("/admin/staff");
  await expect(page.getByLabel(/revoke the API keys that they issued: North gate/)).toBeChecked();
  await changeRole(page, "Organiser");
  await said(page, "Saved.");
  expect(await gate()).toBe(200);

  const late = await issue(colleague, "Late");
  await changeRole(page, "No role");
  await said(page, "They have issued an API key since");
  await expect(page.getByLabel(/issued: Late, North gate/)).toBeChecked();
  await inspect(page, "staff-keys");
  await changeRole(page, "No role");
  await said(page, "their API keys are revoked");
  expect([await gate(), await late()]).toEqual([401, 401]);
});

test("a person's own page offers it too, and a key that is kept says that its issuer has gone", async ({ page, usher, open }) => {
  await setUp(page, usher);
  const gate = await issue(await appoint(page, open, "Organiser"), "North gate");
  await page.goto("/admin/keys");
  await link(page, "Test Colleague").click();
  await page.getByLabel(/revoke the API keys/).uncheck();
  await changeRole(page, "Door staff");
  await said(page, "Saved.");
  await page.goto("/admin/keys");
  await expect(row(page, "North gate")).toContainText(/Test Colleague.*No longer an organiser/);
  await inspect(page, "keys-issuer");
  expect(await gate()).toBe(200);

  await link(page, "Test Colleague").click();
  await inspect(page, "person-keys");
  await changeRole(page, "No role");
  await said(page, "their API keys are revoked");
  expect(await gate()).toBe(401);
});

test("a role form that is older than a colleague's change gives nobody their access back", async ({ page, usher, open, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  await appoint(page, open, "Organiser");
  const other = await page.context().newPage();
  await Promise.all([page.goto("/admin/staff"), other.goto("/admin/staff")]);
  await changeRole(other, "No role");
  await said(other, "Saved.");
  await changeRole(page, "Door staff");
  await said(page, "Their role was changed to “No role”");
  await expect(row(page, "Test Colleague")).toHaveCount(0);
});
