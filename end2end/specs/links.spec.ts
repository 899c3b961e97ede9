// The links that come by mail: confirming an address, and a forgotten password.

import { button, heading, link, signUp } from "../support/buyer";
import { expect } from "../support/fixtures";
import { fill, said, setUp } from "../support/staff";
import { type Mailbox, test } from "../support/stand-in";

async function mailed(smtp: Mailbox, kind: string): Promise<string> {
  const find = async () => (await smtp.read()).messages.map(({ text }) => new RegExp(`http\\S+/${kind}/\\w+`).exec(text)?.[0]).find(Boolean);
  await expect.poll(find).toBeDefined();
  return (await find()) ?? "";
}

test("an address is confirmed in a browser where nobody is signed in, and that opens the line", async ({ page, usher, smtp, open }) => {
  const { concertId } = await usher.concert({ verifiedEmailOnly: true });
  await page.goto(`/sign-up?next=/concerts/${concertId}`);
  await signUp(page, "buyer@example.com");
  const mailApp = await open();
  await mailApp.goto(await mailed(smtp, "verify"));
  await page.reload();
  await expect(page.getByText("Confirm your e-mail to book"), "opening the link is not enough").toBeVisible();
  await button(mailApp, "Confirm").click();
  await said(mailApp, "Your address is confirmed.");
  await page.reload();
  await button(page, "Join the line").click();
  await expect(heading(page, "Choose a date")).toBeVisible();
  await page.goto(await mailed(smtp, "verify"));
  await said(page, "The account that you are signed in to is confirmed.");
});

test("a forgotten password is replaced by a mailed link, and an unknown address is told the same", async ({ page, usher, smtp }) => {
  await usher.api("POST", "/accounts", { body: { email: "buyer@example.com", password: "the old password", name: "Buyer" } });
  await page.goto("/sign-in");
  for (const address of ["stranger@example.com", "Buyer@Example.com"]) {
    await link(page, "Forgot your password?").click();
    await fill(page, { "E-mail": address });
    await button(page, "Send me a link").click();
    await said(page, "If that address has an account");
    await link(page, "Back to signing in").click();
  }
  await page.goto(await mailed(smtp, "reset"));
  await expect(page.getByLabel("You will sign in as")).toHaveValue("buyer@example.com");
  await fill(page, { "New password": "a new password" });
  await button(page, "Set password").click();
  await said(page, "Your password is set");
  await expect(usher.api("POST", "/sessions", { body: { email: "buyer@example.com", password: "the old password" } })).rejects.toThrow("401");
  expect((await smtp.read()).messages.flatMap(({ to }) => to)).not.toContain("stranger@example.com");
});

test("a new colleague's link is mailed as well as shown, and the page says so", async ({ page, usher, smtp }) => {
  await setUp(page, usher);
  await link(page, "Staff").click();
  await fill(page, { Name: "Test Colleague", "E-mail": "colleague@example.com" });
  await button(page, "Add to the staff").click();
  await said(page, /Added Test Colleague \(Door staff\).*also being mailed/);
  await expect(page.locator(".secret")).toHaveText(await mailed(smtp, "reset"));
});
