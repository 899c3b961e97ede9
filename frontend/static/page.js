// Makes plain forms bearable on a poor network. Every page works without it.

const { offline = "", posted } = /** @type {HTMLElement} */ (document.getElementById("page")).dataset;
const main = /** @type {HTMLElement} */ (document.getElementById("main"));
const notice = Object.assign(document.createElement("p"), { className: "notice bad toast", role: "alert", textContent: offline });

// Going back to the reply to a post would be a browser's error page, so history keeps the page that held the form.
if (posted) history.replaceState(null, "", posted);

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (navigator.onLine) return main.setAttribute("aria-busy", "true");
  event.preventDefault();
  document.body.append(notice);
});
addEventListener("online", () => notice.remove());
addEventListener("pageshow", () => main.removeAttribute("aria-busy"));

// What opens at the foot of the screen would stay out of sight. The event does not bubble.
addEventListener(
  "toggle",
  ({ target }) => target instanceof Element && target.matches(".confirm[open]") && target.scrollIntoView({ block: "nearest" }),
  { capture: true },
);

export {};
