// Spares the console's forms a round trip: adds a row in place, and refuses a file before it is uploaded in vain.

for (const template of document.querySelectorAll("template")) {
  const button = template.parentElement?.querySelector("button");
  const standIn = Number(template.dataset.index);
  let index = Number(template.dataset.next);
  button?.addEventListener("click", (event) => {
    event.preventDefault();
    // Names count rows from 0, and labels from 1.
    const row = template.innerHTML.replaceAll(String(standIn), String(index)).replaceAll(String(standIn + 1), String(++index));
    button.parentElement?.insertAdjacentHTML("beforebegin", row);
    button.parentElement?.previousElementSibling?.querySelector("input")?.focus();
  });
}

for (const input of document.querySelectorAll("input")) {
  const { mostBytes, tooLarge = "" } = input.form?.dataset ?? {};
  if (input.type !== "file" || !mostBytes) continue;
  input.addEventListener("change", () => {
    input.setCustomValidity((input.files?.[0]?.size ?? 0) > Number(mostBytes) ? tooLarge : "");
    input.reportValidity();
  });
}

export {};
