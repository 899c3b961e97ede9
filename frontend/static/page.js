// Makes plain forms and the Back button bearable on a poor network. Every page works without it.

/** After this long a form may be sent again, as its sender may have stopped the first try. */
const PATIENCE_MILLIS = 10_000;

const { offline = "", posted } = /** @type {HTMLElement} */ (document.getElementById("page")).dataset;
const main = /** @type {HTMLElement} */ (document.getElementById("main"));
const notice = Object.assign(document.createElement("p"), { className: "notice bad toast", role: "alert", textContent: offline });

/** The console's forms are long, and worth more as they were typed than as the server has them. */
const isConsole = (posted ?? location.pathname).startsWith("/admin");
const madeAt = Date.now();

let sending = false;
let typedIn = false;
let isReachable = false;

/** @param {boolean} isSending */
function setSending(isSending) {
  sending = isSending;
  main.setAttribute("aria-busy", String(isSending));
}

/** Coming back to the reply to a post would be a browser's error page. Until this is done, a reload keeps its fields. */
function leave() {
  if (posted) history.replaceState(null, "", posted);
}

if (!isConsole) leave();

/**
 * A server on the same machine answers with no network at all.
 * @param {SubmitEvent} event
 */
async function sendIfReachable({ target, submitter }) {
  isReachable = await fetch("/healthz", { cache: "no-store" }).then(() => true, () => false);
  if (isReachable) /** @type {HTMLFormElement} */ (target).requestSubmit(submitter);
  else document.body.append(notice);
}

addEventListener("submit", (event) => {
  // The style spins this button while the page is busy, which an island says for itself.
  document.querySelector("[data-pressed]")?.removeAttribute("data-pressed");
  event.submitter?.setAttribute("data-pressed", "");
  if (event.defaultPrevented) return;
  // The reply to a second tap would be shown, and say that the address is taken or the link is used.
  if (sending) return event.preventDefault();
  if (!navigator.onLine && !isReachable) {
    event.preventDefault();
    return void sendIfReachable(event);
  }
  leave();
  setSending(true);
  setTimeout(() => setSending(false), PATIENCE_MILLIS);
});
addEventListener("click", ({ target }) => target instanceof Element && target.closest("a:not([download], [href^='#'])") && leave());
addEventListener("submit", () => sessionStorage.setItem("sentAt", String(Date.now())));
addEventListener("online", () => notice.remove());
addEventListener("input", () => (typedIn = true));

// A page out of the browser's memory knows nothing of the forms sent since. Without any it stays, as a ticket must at a
// door with no signal.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  setSending(false);
  const isStale = Number(sessionStorage.getItem("sentAt")) > madeAt;
  if (isStale && navigator.onLine && !(isConsole && typedIn)) location.reload();
});

// What opens at the foot of the screen would stay out of sight. The event does not bubble.
addEventListener(
  "toggle",
  ({ target }) => target instanceof Element && target.matches(".confirm[open]") && target.scrollIntoView({ block: "nearest" }),
  { capture: true },
);

export {};
