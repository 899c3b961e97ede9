// A `test` whose Usher talks to the stand-ins for Toss Payments and a mail server, and to nothing else.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { test as base } from "./fixtures";
import { freePort } from "./usher";

/** To the browser the payment window is then another site than Usher at 127.0.0.1, as the real one is. */
const WINDOW_HOST = "localhost";

export interface StandIn<State> {
  url: string;
  read: () => Promise<State>;
  set: (settings: Record<string, string>) => Promise<unknown>;
}

export type Mailbox = StandIn<{ url: string; messages: { to: string[]; subject: string; text: string }[] }>;

interface StandIns {
  /** The option that names the gateway. */
  funding: "--top-up" | "--gateway";
  toss: StandIn<{ charged: number }>;
  smtp: Mailbox;
}

async function run<State>(name: string, use: (standIn: StandIn<State>) => Promise<void>): Promise<void> {
  const script = resolve(import.meta.dirname, `../stand-ins/${name}.js`);
  const child = spawn(process.execPath, [script], { stdio: ["pipe", "pipe", "inherit"], env: { WINDOW_HOST } });
  const [url] = (await once(createInterface(child.stdout), "line")) as string[];
  await use({
    url,
    read: async () => (await (await fetch(`${url}/control`)).json()) as State,
    set: (settings) => fetch(`${url}/control`, { method: "POST", body: JSON.stringify(settings) }),
  });
  child.kill();
}

export const test = base.extend<StandIns>({
  launchOptions: ({ launchOptions }, use) =>
    use({ ...launchOptions, args: [...(launchOptions.args ?? []), `--host-resolver-rules=MAP ${WINDOW_HOST} 127.0.0.1`] }),
  funding: ["--top-up", { option: true }],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  toss: ({}, use) => run("toss", use),
  // eslint-disable-next-line no-empty-pattern -- As above.
  smtp: ({}, use) => run("smtp", use),
  server: async ({ funding, toss, smtp }, use) => {
    const env = {
      USHER_TOSS_URL: toss.url,
      USHER_TOSS_SECRET_KEY: "test_sk_stand_in",
      USHER_SMTP_URL: (await smtp.read()).url,
      USHER_METRICS_LISTEN: `127.0.0.1:${await freePort()}`,
      USHER_MAIL_FROM: "Tickets <tickets@example.org>",
    };
    await use({ command: ["serve", funding, "toss"], env });
  },
});
