// A real `usher` process with a database of its own, and its JSON API for setting a scene.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect } from "@playwright/test";

const BINARY = process.env.USHER_BIN ?? resolve(import.meta.dirname, "../..", process.env.CARGO_TARGET_DIR ?? "target", "debug/usher");

export type Id = string | number;

export interface Account {
  userId: string;
  accessToken: string;
}

export interface Concert {
  concertId: Id;
  dates: { dateId: Id }[];
}

export interface Call {
  body?: unknown;
  /** Who calls; the organiser's key unless given. */
  as?: Account;
  queueToken?: string;
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** An RFC 3339 time so many seconds from now. */
export function inSeconds(seconds: number): string {
  return new Date(Date.now() + seconds * 1000).toISOString();
}

export function inDays(days: number): string {
  return inSeconds(days * 86_400);
}

export class Usher {
  readonly url: string;
  readonly apiKey = randomUUID();
  /** All that the process has printed. */
  output = "";
  private readonly folder = mkdtempSync(join(tmpdir(), "usher-end2end-"));
  private process?: ChildProcess;

  /** `command` is what follows `usher`, and `env` holds further `USHER_` variables. */
  constructor(
    private readonly port: number,
    private readonly command: string[],
    private readonly env: Record<string, string> = {},
  ) {
    this.url = `http://127.0.0.1:${port}`;
  }

  async start(): Promise<void> {
    const child = spawn(BINARY, this.command, this.options());
    this.process = child;
    child.on("error", (error) => (this.output += `${error.message}\n`));
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    }
    const state = () =>
      fetch(`${this.url}/readyz`).then(
        (reply) => (reply.ok ? "ready" : this.output),
        () => this.output,
      );
    await expect.poll(state, { intervals: [50], timeout: 30_000 }).toBe("ready");
  }

  /** Ends the process as a crash would. `start` brings it back on the same port and database. */
  async kill(): Promise<void> {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }

  async dispose(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** Runs another command, such as `audit`, on this server's database and returns what it printed. */
  run(...command: string[]): string {
    return execFileSync(BINARY, command, { ...this.options(), encoding: "utf8" });
  }

  /** Calls the JSON API and returns its `result`. A refusal fails the test. */
  async api<T = unknown>(method: string, path: string, { body, as, queueToken }: Call = {}): Promise<T> {
    const reply = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Bearer ${as?.accessToken ?? this.apiKey}`,
        "content-type": "application/json",
        ...(queueToken ? { "queue-token": queueToken } : {}),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${path} answered ${reply.status}: ${text}`);
    return (text ? (JSON.parse(text) as { result: T }).result : undefined) as T;
  }

  /** A concert on sale now, with one date of 50 seats at 50,000 won unless `settings` says otherwise. */
  concert(settings: Record<string, unknown> = {}): Promise<Concert> {
    const dates = [{ startsAt: inDays(30), venue: "Lantern Hall", price: 50_000 }];
    const body = { name: "Midnight Orchard", artist: "The Invented Quartet", dates, ...settings };
    return this.api("POST", "/admin/concerts", { body });
  }

  async account(details: { name?: string; credit?: number; traineeId?: string } = {}): Promise<Account> {
    const accounts = [{ externalId: randomUUID(), name: "Test Buyer", ...details }];
    return (await this.api<Account[]>("POST", "/admin/accounts", { body: { accounts } }))[0];
  }

  private options(): { cwd: string; env: NodeJS.ProcessEnv } {
    const env = { PATH: process.env.PATH, USHER_LISTEN: `127.0.0.1:${this.port}`, USHER_API_KEY: this.apiKey, ...this.env };
    return { cwd: this.folder, env };
  }
}
