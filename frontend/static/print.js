// Offers the print dialogue, which is hard to find on a phone. A ticket is opened in a crowd, so it loads no WASM.

const button = /** @type {HTMLElement} */ (document.getElementById("print"));
button.addEventListener("click", () => print());
button.hidden = false;

export {};
