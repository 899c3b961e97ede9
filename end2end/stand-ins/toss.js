// A stand-in for Toss Payments' core API: payment windows, confirmation, look-up and cancellation.
//
// Tests read it with GET /control, and set its faults, or the payments that are `known` from before, with POST /control.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import { announce, listen } from "./serve.js";

/**
 * @typedef {{ cancelAmount: number, cancelReason: string, cancelStatus: string, transactionKey: string }} Cancel
 * @typedef {{ paymentKey: string, orderId: string, status: string, currency: string, totalAmount: number, balanceAmount: number,
 *   checkout: { url: string }, cancels: Cancel[] | null, failure: { code: string } | null, successUrl: string, failUrl: string }} Payment
 * @typedef {{ method: string, amount: number, orderId: string, orderName: string, successUrl: string, failUrl: string,
 *   paymentKey: string, cancelAmount?: number, cancelReason: string }} Body
 * @typedef {[status: number, body: object]} Answer
 * @typedef {"down" | "throttle" | "limit" | "late" | "drop" | "hang" | "refuse" | "short"} Fault
 *   `down`, `throttle` and `limit` do nothing and fail; `late` does the work and fails; `drop` and `hang` do the work and lose
 *   the reply; `short` charges a won less.
 */

const AUTHORIZATION = `Basic ${btoa("test_sk_stand_in:")}`;
const LEAST_WON = 100;
const WINDOW_HOST = process.env.WINDOW_HOST ?? "127.0.0.1";

/** @type {Map<string, Payment>} */
const payments = new Map();
/** @type {Map<string, Answer>} */
const answers = new Map();
/** @type {Record<string, Fault | undefined>} by the name of the call */
let faults = {};

/** @type {(status: number, code: string) => Answer} */
const error = (status, code) => [status, { code, message: code }];

/** @type {Record<string, (body: Body, payment?: Payment) => Answer>} */
const calls = {
  create({ method, amount, orderId, orderName, successUrl, failUrl }) {
    const valid = ["CARD", "카드"].includes(method) && /^[\w-]{6,64}$/.test(orderId) && orderName && URL.canParse(successUrl) && URL.canParse(failUrl);
    if (!valid || !Number.isInteger(amount)) return error(400, "INVALID_REQUEST");
    if (amount < LEAST_WON) return error(400, "BELOW_MINIMUM_AMOUNT");
    const paymentKey = randomUUID();
    const checkout = { url: `${origin.replace("127.0.0.1", WINDOW_HOST)}/v1/payments/${paymentKey}/checkout` };
    const sums = { currency: "KRW", totalAmount: amount, balanceAmount: amount };
    const payment = { paymentKey, orderId, status: "READY", ...sums, checkout, cancels: null, failure: null, successUrl, failUrl };
    payments.set(paymentKey, payment);
    return [200, payment];
  },

  confirm({ paymentKey, orderId, amount }) {
    const payment = payments.get(paymentKey);
    if (!payment || payment.status === "READY") return error(404, "NOT_FOUND_PAYMENT");
    if (payment.status !== "IN_PROGRESS") return error(400, "ALREADY_PROCESSED_PAYMENT");
    if (payment.orderId !== orderId || payment.totalAmount !== amount) return error(403, "FORBIDDEN_REQUEST");
    if (faults.confirm === "refuse") {
      Object.assign(payment, { status: "ABORTED", failure: { code: "REJECT_CARD_PAYMENT" } });
      return error(403, "REJECT_CARD_PAYMENT");
    }
    const taken = faults.confirm === "short" ? amount - 1 : amount;
    return [200, Object.assign(payment, { status: "DONE", totalAmount: taken, balanceAmount: taken })];
  },

  lookUp: (_, payment) => (payment ? [200, payment] : error(404, "NOT_FOUND_PAYMENT")),

  cancel({ cancelReason, cancelAmount }, payment) {
    if (!payment) return error(404, "NOT_FOUND_PAYMENT");
    if (!cancelReason || cancelReason.length > 200) return error(400, "INVALID_REQUEST");
    if (payment.status === "CANCELED") return error(400, "ALREADY_CANCELED_PAYMENT");
    if (faults.cancel === "refuse" || !isCharged(payment)) return error(403, "NOT_CANCELABLE_PAYMENT");
    cancelAmount ??= payment.balanceAmount;
    if (cancelAmount > payment.balanceAmount) return error(403, "NOT_CANCELABLE_AMOUNT");
    payment.balanceAmount -= cancelAmount;
    payment.status = cancelAmount === payment.totalAmount ? "CANCELED" : "PARTIAL_CANCELED";
    (payment.cancels ??= []).push({ cancelAmount, cancelReason, cancelStatus: "DONE", transactionKey: `txrd_${randomUUID().slice(0, 8)}` });
    return [200, payment];
  },
};

/** @type {(payment: Payment) => boolean} */
const isCharged = ({ status }) => status === "DONE" || status === "PARTIAL_CANCELED";

/** @type {(name: string, body: Body, payment?: Payment) => Answer} */
function perform(name, body, payment) {
  const failure = error(500, "FAILED_INTERNAL_SYSTEM_PROCESSING");
  if (faults[name] === "down") return failure;
  if (faults[name] === "throttle") return error(429, "TOO_MANY_REQUESTS");
  if (faults[name] === "limit") return error(403, "EXCEED_CANCEL_LIMIT");
  const answer = calls[name](body, payment);
  return faults[name] === "late" ? failure : answer;
}

/** @typedef {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse) => Promise<void>} Handler */

/** @type {(name: string, payment?: Payment) => Handler} */
const api = (name, payment) => async (request, response) => {
  const body = /** @type {Body} */ (request.method === "POST" ? await json(request) : {});
  const key = request.headers["idempotency-key"] && `${request.url} ${request.headers["idempotency-key"]}`;
  let answer = key ? answers.get(key) : undefined;
  if (request.headers.authorization !== AUTHORIZATION) answer = error(401, "UNAUTHORIZED_KEY");
  if (!answer) {
    answer = structuredClone(perform(name, body, payment));
    // As at Toss, an error is repeated for its key too.
    if (key) answers.set(key, answer);
  }
  if (faults[name] === "drop") response.destroy();
  else if (faults[name] !== "hang") response.writeHead(answer[0], { "content-type": "application/json" }).end(JSON.stringify(answer[1]));
};

/** @type {(payment: Payment) => Handler} */
const paymentWindow = (payment) => async (request, response) => {
  const { orderId, paymentKey, totalAmount } = payment;
  if (request.method === "GET") {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(`<!doctype html>
      <title>Stand-in</title><link rel="icon" href="data:,"><h1>Card payment of ${totalAmount} won</h1>
      <form method="post"><button>Agree</button> <button name="cancel">Cancel</button></form>`);
    return;
  }
  const agreed = !new URLSearchParams(await text(request)).has("cancel");
  if (agreed && payment.status === "READY") payment.status = "IN_PROGRESS";
  const location = agreed
    ? `${payment.successUrl}?${new URLSearchParams({ orderId, paymentKey, amount: String(totalAmount) })}`
    : `${payment.failUrl}?${new URLSearchParams({ code: "PAY_PROCESS_CANCELED", message: "Cancelled" })}`;
  response.writeHead(303, { location, "content-length": 0 }).end();
};

/** @type {Handler} */
async function control(request, response) {
  if (request.method === "POST") {
    const { forgetKeys, known, ...wanted } = /** @type {typeof faults & { known?: Payment[] }} */ (await json(request));
    if (forgetKeys) answers.clear();
    known?.forEach((payment) => payments.set(payment.paymentKey, payment));
    faults = wanted;
  }
  const all = [...payments.values()];
  const charged = all.filter(isCharged).reduce((sum, payment) => sum + payment.balanceAmount, 0);
  const cancels = all.reduce((sum, payment) => sum + (payment.cancels?.length ?? 0), 0);
  response.end(JSON.stringify({ charged, cancels, windows: payments.size, payments: all }));
}

const server = createServer((request, response) => {
  const [, key] = /^\/v1\/payments\/([\w-]{36})/.exec(request.url ?? "") ?? [];
  const payment = payments.get(key);
  /** @type {Record<string, Handler | undefined>} */
  const routes = {
    "POST /v1/payments": api("create"),
    "POST /v1/payments/confirm": api("confirm"),
    [`GET /v1/payments/${key}`]: api("lookUp", payment),
    [`POST /v1/payments/${key}/cancel`]: api("cancel", payment),
    [`${request.method} /v1/payments/${key}/checkout`]: payment && paymentWindow(payment),
    [`${request.method} /control`]: control,
  };
  const handler = routes[`${request.method} ${request.url}`];
  if (handler) handler(request, response).catch(() => response.destroy());
  else response.writeHead(404).end();
});
const origin = `http://${await listen(server)}`;
announce(origin);
