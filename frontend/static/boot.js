// Loads the WASM and wakes the page's islands. Until it has, links and forms do the same work.

const { module = "", wasm, refresh } = /** @type {HTMLElement} */ (document.getElementById("boot")).dataset;

async function load() {
  const app = await import(module);
  await app.default({ module_or_path: wasm });
  return app;
}

const app = await load().catch(() => {
  // A page that must keep moving falls back on what it does without JavaScript.
  if (refresh) setTimeout(() => location.reload(), Number(refresh) * 1000);
});

if (app) {
  app.hydrate();
  for (const island of document.querySelectorAll("leptos-island")) {
    app[island.getAttribute("data-component") ?? ""](island);
  }
  document.documentElement.classList.add("live");
}

export {};
