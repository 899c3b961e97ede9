// Spares the console's forms a round trip: adds a row in place, and refuses a file before it is uploaded in vain.

document.querySelectorAll("template").forEach((template, list) => {
  const button = template.parentElement?.querySelector("button");
  const [standIn, first] = [Number(template.dataset.index), Number(template.dataset.next)];
  let added = 0;
  const add = () => {
    const index = first + added++;
    // Names count rows from 0, and labels from 1.
    const row = template.innerHTML.replaceAll(String(standIn), String(index)).replaceAll(String(standIn + 1), String(index + 1));
    button?.parentElement?.insertAdjacentHTML("beforebegin", row);
  };
  // After Back the browser fills the fields in again, if they are there.
  while (added < (history.state?.[list] ?? 0)) add();
  button?.addEventListener("click", (event) => {
    event.preventDefault();
    add();
    history.replaceState({ ...history.state, [list]: added }, "");
    button.parentElement?.previousElementSibling?.querySelector("input")?.focus();
  });
});

for (const input of document.querySelectorAll("input")) {
  const { mostBytes, tooLarge = "" } = input.form?.dataset ?? {};
  if (input.type !== "file" || !mostBytes) continue;
  input.addEventListener("change", () => {
    input.setCustomValidity((input.files?.[0]?.size ?? 0) > Number(mostBytes) ? tooLarge : "");
    input.reportValidity();
  });
}

export {};
