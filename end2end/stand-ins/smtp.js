// A real SMTP server that keeps what it is sent, and knows no mailbox named `nobody`.
//
// GET /control gives its address and the messages. POST /control sets `state` to `up`, `stopped` or `stalled`.

import { createServer as httpServer } from "node:http";
import { createServer } from "node:net";
import { buffer, json } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { announce, listen } from "./serve.js";

/** @type {{ to: string[], subject?: string, text?: string, headers: string[] }[]} */
const messages = [];
let state = "up";
let stalled = 0;

const smtp = new SMTPServer({
  disabledCommands: ["STARTTLS"],
  disableReverseLookup: true,
  onAuth: ({ username, password }, _, done) => done(password === "stamps" ? null : new Error("Wrong password"), { user: username }),
  onRcptTo: ({ address }, _, done) => done(address.startsWith("nobody@") ? new Error("No such mailbox") : null),
  async onData(stream, { envelope }, done) {
    const { subject, text, headers } = await PostalMime.parse(await buffer(stream));
    messages.push({ to: envelope.rcptTo.map(({ address }) => address), subject, text, headers: headers.map(({ key }) => key) });
    done();
  },
});
// A client that hangs up is no fault of this server's.
smtp.on("error", () => {});

// The port stays ours while the server is stopped, so that no other test can be given it.
const port = createServer({ noDelay: true }, (socket) => {
  socket.on("error", () => {});
  if (state === "up") smtp.server.emit("connection", socket);
  else if (state === "stopped") socket.resetAndDestroy();
  else stalled += 1;
});
const url = `smtp://usher:stamps@${await listen(port)}`;

const control = httpServer(async (request, response) => {
  if (request.method === "POST") ({ state } = /** @type {{ state: string }} */ (await json(request)));
  response.end(JSON.stringify({ url, messages, stalled }));
});
announce(`http://${await listen(control)}`);
