// What the stand-ins share: each prints its address, and ends when its standard input does.

import { once } from "node:events";

/**
 * Listens on a free port of this machine.
 * @param {import("node:net").Server} server
 * @returns {Promise<string>} the host and port
 */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/**
 * @param {string} url
 * @returns {void}
 */
export function announce(url) {
  console.log(url);
  process.stdin.on("end", () => process.exit()).resume();
}
