// Lectures from both sides: the roster and its invitations, applying, the waitlist and the ranking.

import { PASSWORD, button, heading, link, signIn } from "../support/buyer";
import { live } from "../support/checks";
import { PHONE, expect, test } from "../support/fixtures";
import { REFUSED_FORM, appoint, confirm, evening, fill, lecture, row, said, setUp, uploadRoster } from "../support/staff";

const ROSTER = "사번,이름,이메일\n00006,홍길동,gildong@example.com\n00007,Test Employee,employee@example.com\n";

test("an invited employee applies, another waits and moves up", async ({ page, usher, open, expectedErrors }) => {
  expectedErrors.push(/status of 404.*invitations/);
  await setUp(page, usher);
  await page.goto("/admin/lectures/new");
  await fill(page, { Title: "Bees", Speaker: "Test Speaker", Location: "Room 3", Start: evening(2), Places: "1", Description: "<b>Buzz</b>" });
  await button(page, "Save").click();
  await expect(heading(page, "Applicants 0 / 1")).toBeVisible();
  await page.goto("/admin/roster/import");
  await uploadRoster(page, ROSTER);
  await said(page, "Imported 2: 2 new, 0 changed.");
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download the links").click()]);
  expect(download.suggestedFilename()).toBe("invitations.xlsx");
  const invitations = await page.locator(".secret").allInnerTexts();

  const [first, second] = [await open(undefined, { ...PHONE, javaScriptEnabled: false }), await open()];
  for (const [index, employee] of [first, second].entries()) {
    await employee.goto(invitations[index]);
    await employee.getByLabel("Choose a password").fill(PASSWORD);
    await button(employee, "Accept the invitation").click();
    await link(employee, /Bees.*1 place left/).click();
  }
  await expect(first.getByText("<b>Buzz</b>")).toBeVisible();
  await button(first, "Apply").click();
  await said(first, "You have a place.");
  await button(second, "Join the waitlist").click();
  await said(second, "Number 1 on the waitlist");
  await second.goto("/lectures/mine");
  await link(second, /Bees.*Number 1 on the waitlist/).click();

  await confirm(first, "Cancel my place", "Give up my place");
  await said(first, "You gave up your place.");
  await said(second, "You have a place.");
  const afterGivingUp = first.url();
  await button(first, "Join the waitlist").click();
  await said(first, "Number 1 on the waitlist");
  await first.goto(afterGivingUp);
  await expect(first.getByText("You gave up your place.")).toHaveCount(0);
  await confirm(first, "Leave the waitlist", "Give up my position");
  await said(first, "You left the waitlist.");
  await first.goto(invitations[0]);
  await expect(first).toHaveURL("/lectures");
  await first.context().clearCookies();
  await first.goto(invitations[0]);
  await expect(first.getByText("This invitation was used")).toBeVisible();
  await expect(link(first, "Sign in")).toBeVisible();
});

test("an employee's own lectures are listed soonest first", async ({ usher, open }) => {
  for (const [name, days] of [["Moss", 3], ["Bees", 2], ["Owls", 4]] as const) {
    await usher.api("POST", `/lectures/${await lecture(usher, name, 1, days)}/trainees/A`);
  }
  const page = await open(await usher.account({ traineeId: "A" }));
  await page.goto("/lectures/mine");
  await expect(page.getByRole("link", { name: /You have a place/ })).toHaveText([/Bees/, /Moss/, /Owls/]);
});

test("the list marks the reader's own place, also once it has updated", async ({ usher, open }) => {
  const [bees, moss] = [await lecture(usher, "Bees", 1), await lecture(usher, "Moss", 1)];
  await usher.api("POST", `/lectures/${bees}/trainees/A`);
  const page = await open(await usher.account({ traineeId: "A" }));
  await page.goto("/lectures");
  await expect(link(page, /Bees.*You have a place/)).toBeVisible();
  await usher.api("POST", `/lectures/${moss}/trainees/B`);
  await expect(link(page, /Moss.*Full/)).toBeVisible();
  await usher.api("POST", `/lectures/${moss}/waitlist/A`);
  await expect(link(page, /Moss.*Number 1 on the waitlist/)).toBeVisible();
  await expect(link(page, /Bees.*You have a place/)).toBeVisible();
  await page.reload();
  await usher.api("DELETE", `/lectures/${moss}/trainees/B`);
  await expect(link(page, /Moss.*You have a place/)).toBeVisible();
});

test("organisers are told what is not listed and who is not on the roster, and a buyer is told that lectures need an invitation", async ({ page, usher, open, expectedErrors }) => {
  expectedErrors.push(/status of 403/);
  await setUp(page, usher);
  await lecture(usher, "Bees", 1, 30);
  await page.goto("/admin/lectures");
  await expect(row(page, "Bees")).toContainText("Not listed yet");
  await link(page, "Bees").click();
  await fill(page, { "Employee number": "6" });
  await button(page, "Sign them up").click();
  await said(page, "the roster has no such number");
  const buyer = await open(await usher.account());
  await buyer.goto("/lectures");
  await expect(buyer.getByText("Open your invitation link")).toBeVisible();
});

test("a stale form is told that the lecture is full, and offered the waitlist", async ({ usher, open, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  const key = await lecture(usher, "Bees", 1);
  const page = await open(await usher.account({ traineeId: "A" }), { javaScriptEnabled: false });
  await page.goto(`/lectures/${key}`);
  await usher.api("POST", `/lectures/${key}/trainees/B`);
  await button(page, "Apply").click();
  await said(page, "filled up in the meantime");
  await button(page, "Join the waitlist").click();
  await said(page, "Number 1 on the waitlist");
  await confirm(page, "Leave the waitlist", "Give up my position");
  await expect(page.getByText("0 waiting")).toBeVisible();
});

test("the ranking changes in a second browser, and the focus stays", async ({ usher, open, expectedErrors }) => {
  const [bees, moss] = [await lecture(usher, "Bees", 5), await lecture(usher, "Moss", 5)];
  for (const key of [bees, moss]) await usher.api("POST", `/lectures/${key}/trainees/C`);
  const [watcher, applicant] = [await open(await usher.account({ traineeId: "A" })), await open(await usher.account({ traineeId: "B" }))];
  await watcher.goto("/lectures");
  await live(watcher);
  const ranking = watcher.getByRole("region", { name: "Most popular now" }).getByRole("listitem");
  await expect(ranking).toHaveText([/Moss\s*1/, /Bees\s*1/]);
  await link(watcher, /Bees.*4 places left/).focus();

  await applicant.goto(`/lectures/${bees}`);
  await button(applicant, "Apply").click();
  await expect(ranking).toHaveText([/Bees\s*2/, /Moss\s*1/]);
  await expect(link(watcher, /Bees.*3 places left/)).toBeFocused();

  expectedErrors.push(/net::ERR_/);
  await usher.kill();
  await said(watcher, "no longer updating");
  await usher.start();
  await expect(watcher.getByText("no longer updating")).toBeHidden();
});

test("a bad roster names its rows, and lost zeros are warned of before the import", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  await page.goto("/admin/roster/import");
  await uploadRoster(page, `${ROSTER}00008,No Address,nowhere\n00006,Again,again@example.com\n`);
  await expect(page.locator(".field-error")).toHaveText([/^Row 4/, /^Row 5/]);
  await uploadRoster(page, "사번,이름,이메일\n6,홍길동,gildong@example.com\n10007,Test Employee,employee@example.com\n");
  await said(page, "leading zeros");
  const roster = await page.context().newPage();
  await roster.goto("/admin/roster");
  await expect(roster.getByText("No employees found.")).toBeVisible();
  await button(page, "It is right").click();
  await said(page, "Imported 2");

  await fill(roster, { "Name, employee number or e-mail": "길동" });
  await button(roster, "Search").click();
  await confirm(roster, "Deactivate", "Take their number away");
  await expect(roster.locator("tbody tr")).toHaveText([/홍길동.*Deactivated/]);
  await button(roster, "Reactivate").click();
  await confirm(roster, "Reissue", "Make a new link");
  await page.goto(await roster.locator(".secret").innerText());
  await button(page, "Use this account").click();
  await expect(link(page, "My lectures")).toBeVisible();
});

test("people who are on the roster are shown before they are added again, and a mistaken row is deleted", async ({ page, usher, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  await page.goto("/admin/roster/import");
  await uploadRoster(page, ROSTER);
  await said(page, "Imported 2");
  await usher.api("PATCH", "/admin/employees/00007", { body: { active: false } });
  await page.goto("/admin/roster/import");
  await uploadRoster(page, `${ROSTER.replaceAll("0000", "")}8,Newcomer,new@example.com\n`);
  await said(page, "on the roster already: 2");
  await expect(page.locator("tbody tr")).toHaveText([/6 · 홍길동.*00006 · 홍길동.*Invited/, /7 · Test.*00007 · Test.*Deactivated/]);

  // What was confirmed does not cover a lookalike that has come since.
  await usher.account({ traineeId: "00008" });
  await button(page, "It is right").click();
  await said(page, "on the roster already: 3");
  await button(page, "It is right").click();
  await said(page, "Imported 3: 3 new");

  await usher.api("POST", `/lectures/${await lecture(usher, "Bees", 1)}/trainees/6`);
  await page.goto("/admin/roster");
  const numbered = (number: string) => page.locator("tbody tr").filter({ has: page.getByText(number, { exact: true }) });
  await confirm(numbered("6"), "Delete", "Delete from the roster");
  await said(page, "a place at a coming lecture: Bees");
  await confirm(numbered("7"), "Delete", "Delete from the roster");
  await said(page, "deleted from the roster");
  await expect(numbered("7")).toHaveCount(0);
  await expect(page.locator("tbody tr")).toHaveCount(5);
  await page.goto("/admin/journal");
  await expect(row(page, "Deleted an employee")).toContainText("7");
});

test("an organiser of lectures runs them, and nothing else", async ({ page: organiser, usher, open }) => {
  await setUp(organiser, usher);
  const page = await appoint(organiser, open, "Lectures only");
  await expect(page.getByRole("navigation", { name: "Console" }).getByRole("link")).toHaveText(["Lectures", "Roster"]);
  for (const place of ["concerts", "concerts/new", "orders", "people", "door", "staff", "keys", "journal"]) {
    expect((await page.request.get(`/admin/${place}`)).status(), place).toBe(403);
  }

  await page.goto(`/admin/lectures/${await lecture(usher, "Bees", 1)}`);
  for (const [number, action] of [["00006", "Sign them up"], ["00007", "Add to the waitlist"], ["00008", "Add to the waitlist"]]) {
    await fill(page, { "Employee number": number });
    await button(page, action).click();
    await expect(row(page, number)).toBeVisible();
  }
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, /XLSX|CSV/).first().click()]);
  expect(download.suggestedFilename()).toMatch(/\.xlsx$/);
  await confirm(row(page, "00006"), "Remove", "Take them off the list");
  await expect(heading(page, "Waitlist 1")).toBeVisible();
  await link(page, "Edit").click();
  await fill(page, { Places: "1,000" });
  await button(page, "Save").click();
  await expect(heading(page, "Applicants 2 / 1,000")).toBeVisible();
  await link(page, "Edit").click();
  await confirm(page, "Call it off", "Call off the lecture");
  await expect(page.getByText("No lectures yet.")).toBeVisible();
});

test("a lecture links its addresses and a calendar entry, keeps room for its applicants, and marks a leaver", async ({ page, usher, open, expectedErrors }) => {
  expectedErrors.push(REFUSED_FORM);
  await setUp(page, usher);
  const bees = await lecture(usher, "Bees", 5);
  await usher.api("PATCH", `/lectures/${bees}`, { body: { content: "Slides: https://example.org/bees." } });
  await usher.api("POST", `/lectures/${bees}/trainees/8`);
  const employee = await open(await usher.account({ name: "Test Leaver", traineeId: "7" }));
  await employee.goto(`/lectures/${bees}`);
  await expect(link(employee, "example.org")).toHaveAttribute("href", "https://example.org/bees");
  await button(employee, "Apply").click();
  const entry = await employee.request.get((await link(employee, "Add to calendar").getAttribute("href")) ?? "");
  expect(await entry.text()).toMatch(/LOCATION:Room 3[^]*SUMMARY:Bees · Test Speaker/);
  await employee.close();

  await page.goto(`/admin/lectures/${bees}/edit`);
  for (const [places, fault] of [["0", "Use 1 or more."], ["1", /^2 people have a place/]] as const) {
    await fill(page, { Places: places });
    await button(page, "Save").click();
    await expect(page.getByLabel("Places")).toHaveAccessibleDescription(fault);
  }
  await page.goto("/admin/roster?q=Leaver");
  await confirm(page, "Deactivate", "Take their number away");
  await said(page, "Saved.");
  await page.goto(`/admin/lectures/${bees}`);
  await expect(row(page, "Test Leaver")).toContainText("Deactivated");
});

test("an invitation to an address that has an account asks for no new password", async ({ page, usher, open }) => {
  await setUp(page, usher);
  await usher.api("POST", "/accounts", { body: { email: "gildong@example.com", password: PASSWORD, name: "홍길동" } });
  await page.goto("/admin/roster/import");
  await uploadRoster(page, ROSTER);
  const invited = await open();
  await invited.goto(await page.locator(".secret").first().innerText());
  await said(invited, "already has an account");
  await expect(invited.getByLabel("Choose a password")).toHaveCount(0);
  await link(invited, "Sign in to my account").click();
  await signIn(invited, "gildong@example.com");
  await button(invited, "Use this account").click();
  await said(invited, "You are in.");
});

test("giving up a place in a lecture that is no longer listed says so", async ({ usher, open }) => {
  const bees = await lecture(usher, "Bees", 5, 20);
  await usher.api("POST", `/lectures/${bees}/trainees/7`);
  const page = await open(await usher.account({ traineeId: "7" }));
  await page.goto(`/lectures/${bees}`);
  await confirm(page, "Cancel my place", "Give up my place");
  await expect(heading(page, "My lectures")).toBeVisible();
  await said(page, "You gave up your place.");
});
