// The door page: sends its forms without leaving it, one after another, so that the camera keeps running.

/** A no that was on the screen for less than this may not have been seen. */
const READING_MILLIS = 5000;
/** Such a no is then listed for this long. */
const LISTED_MILLIS = 15_000;
/** Later than this, the same code is more likely a copy than the guest who is waiting for an answer. */
const RETRY_MILLIS = 300_000;
const PATIENCE_MILLIS = 8000;

const answer = /** @type {HTMLElement} */ (document.getElementById("answer"));
const missed = /** @type {HTMLElement} */ (document.getElementById("missed"));
const entry = /** @type {HTMLFormElement} */ (document.getElementById("entry"));
const lost = /** @type {HTMLTemplateElement} */ (document.getElementById("lost"));
const checking = /** @type {HTMLTemplateElement} */ (document.getElementById("checking"));
const typed = /** @type {HTMLInputElement} */ (document.getElementById("code"));

/**
 * Where a check that got no answer is stored, through a reload. Sent again as it was, it is no second entry.
 * @param {string} code
 */
const slot = (code) => `${location.pathname} ${code}`;

/**
 * @param {string} code
 * @returns {string | undefined} The body of its unanswered check, while that may still be the same guest.
 */
function unanswered(code) {
  const [at, body] = sessionStorage.getItem(slot(code))?.split(" ") ?? [];
  return Date.now() - Number(at) < RETRY_MILLIS ? body : undefined;
}

/**
 * A ticket's code begins with a digit. A name, an address or a booking number is simply looked up again.
 * @param {string} code
 */
const isTicket = (code) => /^\d/.test(code) && !/@|^\d{1,15}$/.test(code);

let shown = { code: "", at: 0 };
/** A wedge scanner types the next code before a slow network has answered the last. */
let queue = Promise.resolve();

/**
 * @param {FormData} fields
 * @param {boolean} [staysInList] Whether a list of names stays until the answer, so that its buttons keep their place.
 */
function ask(fields, staysInList = false) {
  queue = queue.then(() => check(fields, staysInList));
}

/** @param {string} code */
function askFor(code) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const fields = new FormData();
  for (const [name, value] of Object.entries({ do: "find", code, key })) fields.set(name, value);
  ask(fields);
}

/**
 * A yes may be replaced unseen, but not a no, nor a ticket that was never checked.
 * @param {string} next The code whose answer replaces it.
 */
function keepAnswer(next) {
  const verdict = answer.querySelector(".no, .lost");
  const failed = verdict?.matches(".lost") && isTicket(shown.code);
  if (!verdict || next === shown.code || (!failed && Date.now() - shown.at > READING_MILLIS)) return;
  missed.prepend(verdict);
  if (failed) verdict.setAttribute("data-code", shown.code);
  else setTimeout(() => verdict.remove(), LISTED_MILLIS);
}

/**
 * @param {FormData} asked
 * @param {boolean} staysInList
 */
async function check(asked, staysInList) {
  const [named, isUndo] = [String(asked.get("code") ?? ""), asked.get("do") === "undo"];
  const code = isUndo ? "" : named;
  const first = unanswered(code);
  const fields = [...asked].map(([name, value]) => [name, String(value)]);
  const body = new URLSearchParams(first ?? fields);
  keepAnswer(code);
  missed.querySelector(`[data-code="${CSS.escape(code)}"]`)?.remove();
  if (typed.value === code) entry.reset();
  const list = staysInList ? answer.querySelectorAll(":scope > :is(.notice.warn, .found)") : [];
  // The last guest's yes must not pass for this one's.
  answer.replaceChildren(...list, checking.content.cloneNode(true));

  const reply = await post(body);
  answer.replaceChildren(...(reply ?? [...list, notChecked(code)]));
  // The server's own "Not checked" may come after a commit that timed out, so it keeps its key too.
  if (!answer.querySelector(".lost")) sessionStorage.removeItem(slot(named));
  else if (isTicket(code) && !first) sessionStorage.setItem(slot(code), `${Date.now()} ${body}`);
  shown = { code, at: Date.now() };

  if (!staysInList || !answer.querySelector(".found")) answer.scrollIntoView({ block: "nearest" });
  if (!staysInList && answer.querySelector(".lost, .slip") && !typed.value) {
    // It is there to be corrected or sent again, and the next scan types over it.
    typed.value = code;
    typed.select();
  }
  if (answer.querySelector(".yes, .no")) navigator.vibrate?.(answer.querySelector(".yes") ? 80 : [200, 100, 200]);
}

/** @param {string} code */
function notChecked(code) {
  const verdict = /** @type {DocumentFragment} */ (lost.content.cloneNode(true));
  const retry = /** @type {HTMLButtonElement} */ (verdict.querySelector("button"));
  retry.before(Object.assign(document.createElement("p"), { textContent: code }));
  retry.hidden = !code;
  retry.addEventListener("click", () => askFor(code));
  return verdict;
}

/**
 * @param {URLSearchParams} body
 * @returns {Promise<Node[] | undefined>} The answer in the page that comes back, if one does.
 */
async function post(body) {
  try {
    const reply = await fetch(location.pathname, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MILLIS) });
    if (reply.redirected) location.assign(reply.url);
    // The role is gone, or the date is. Trying again would not help, and the page says why.
    if (reply.status === 403 || reply.status === 404) location.reload();
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("answer");
    return fresh ? [...fresh.childNodes] : undefined;
  } catch {
    return undefined;
  }
}

document.querySelector("main")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form !== entry) return ask(new FormData(form, event.submitter), form.closest(".found") !== null);
  askFor(typed.value);
  entry.reset();
});

addEventListener("scanned", (event) => askFor(/** @type {CustomEvent<string>} */ (event).detail));

// A wedge scanner types wherever the focus is. Keeping it in the field would keep a phone's keyboard up.
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (/^\w$/.test(key) && !ctrlKey && !metaKey && !altKey) typed.focus();
});

export {};
