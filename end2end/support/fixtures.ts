// The `test` that every spec uses: a server of its own, and browsers that fail the test on any console error.

import { type BrowserContext, type BrowserContextOptions, type Page, test as base, expect } from "@playwright/test";
import { type Account, Usher, freePort } from "./usher";

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

interface Fixtures {
  /** Set with `test.use({ server: { command: ["demo"] } })`. */
  server: { command: string[]; env?: Record<string, string> };
  usher: Usher;
  /** A test that provokes a console error, such as a refused form's 400, pushes its pattern here. */
  expectedErrors: RegExp[];
  /** Opens another person's browser, signed in if an account is given. */
  open: (account?: Account, options?: BrowserContextOptions) => Promise<Page>;
  watch: (context: BrowserContext) => void;
}

export const test = base.extend<Fixtures>({
  server: [{ command: ["serve", "--top-up", "free"] }, { option: true }],

  usher: async ({ server }, use, info) => {
    const usher = new Usher(await freePort(), server.command, server.env);
    try {
      await usher.start();
      await use(usher);
    } finally {
      if (info.status !== info.expectedStatus) await info.attach("server output", { body: usher.output });
      await usher.dispose();
    }
  },

  baseURL: async ({ usher }, use) => use(usher.url),

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  expectedErrors: async ({}, use) => use([]),

  watch: async ({ expectedErrors }, use) => {
    const errors: string[] = [];
    await use((context) => {
      context.on("weberror", (error) => errors.push(String(error.error())));
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
      });
    });
    const unexpected = errors.filter((error) => !expectedErrors.some((pattern) => pattern.test(error)));
    expect(unexpected, "errors in the browser's console").toEqual([]);
  },

  context: async ({ context, watch }, use) => {
    watch(context);
    await use(context);
  },

  open: async ({ browser, usher, watch }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (account, options) => {
      const context = await browser.newContext({ baseURL: usher.url, ...options });
      contexts.push(context);
      watch(context);
      if (account) await context.addCookies([{ name: "usher_session", value: account.accessToken, url: usher.url }]);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export { expect };
