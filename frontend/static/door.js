// The door page: scans with the camera, and sends the page's forms without leaving it, so the camera keeps running.

const FRAME_PIXELS = 640;
const PAUSE_MILLIS = 100;
/** A code counts as shown again once it has been out of sight for this long. */
const GONE_MILLIS = 2500;
const PATIENCE_MILLIS = 8000;

const answer = /** @type {HTMLElement} */ (document.getElementById("answer"));
const entry = /** @type {HTMLFormElement} */ (document.getElementById("entry"));
const lost = /** @type {HTMLTemplateElement} */ (document.getElementById("lost"));
const camera = /** @type {HTMLElement} */ (document.getElementById("camera"));
const video = /** @type {HTMLVideoElement} */ (camera.querySelector("video"));
const start = /** @type {HTMLButtonElement} */ (camera.querySelector("button"));
const failure = /** @type {HTMLElement} */ (camera.querySelector(".notice"));

let busy = false;

/**
 * Posts to this page and shows the answer that comes back.
 * @param {FormData} fields
 * @returns {Promise<boolean>} Whether the server answered.
 */
async function send(fields) {
  busy = true;
  // The last guest's yes must not pass for this one's. The key stays, so that a second try is the same request.
  answer.replaceChildren(...answer.querySelectorAll(":scope > input"));
  try {
    const body = new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
    const reply = await fetch(location.pathname, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MILLIS) });
    if (reply.redirected) location.assign(reply.url);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("answer");
    if (!fresh) throw new Error("The reply holds no answer.");
    answer.replaceChildren(...fresh.childNodes);
    return true;
  } catch {
    answer.prepend(lost.content.cloneNode(true));
    return false;
  } finally {
    busy = false;
    answer.scrollIntoView({ block: "nearest" });
  }
}

document.querySelector("main")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!busy && (await send(new FormData(form, event.submitter)))) form.reset();
});

/**
 * Reads the middle square of each frame for as long as the camera runs.
 * @param {MediaStream} stream
 * @param {(side: number, pixels: Uint8ClampedArray) => string | undefined} read
 */
async function scan(stream, read) {
  const canvas = Object.assign(document.createElement("canvas"), { width: FRAME_PIXELS, height: FRAME_PIXELS });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  let last = { code: "", seenAt: 0 };
  while (stream.active) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLIS));
    const { videoWidth: width, videoHeight: height } = video;
    const side = Math.min(width, height);
    if (!side) continue;
    context.drawImage(video, (width - side) / 2, (height - side) / 2, side, side, 0, 0, FRAME_PIXELS, FRAME_PIXELS);
    let code;
    try {
      code = read(FRAME_PIXELS, context.getImageData(0, 0, FRAME_PIXELS, FRAME_PIXELS).data);
    } catch {
      // The reader panics on some shapes that only resemble a code. The next frame will be another.
      continue;
    }
    if (!code) continue;
    if (code !== last.code || performance.now() - last.seenAt > GONE_MILLIS) {
      if (busy) continue;
      const fields = new FormData(entry);
      fields.set("code", code);
      if (!(await send(fields))) continue;
      navigator.vibrate?.(answer.querySelector(".yes") ? 80 : [200, 100, 200]);
    }
    last = { code, seenAt: performance.now() };
  }
}

start.addEventListener("click", async () => {
  start.hidden = failure.hidden = true;
  /** @type {MediaStream | undefined} */
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: 1280 } });
    const scanner = await import(camera.dataset.module ?? "");
    await scanner.default({ module_or_path: camera.dataset.wasm });
    Object.assign(video, { srcObject: stream, hidden: false });
    await video.play();
    await scan(stream, scanner.read);
  } catch {
    failure.hidden = false;
  }
  // A phone takes the camera away when it is locked, so the button comes back.
  for (const track of stream?.getTracks() ?? []) track.stop();
  video.hidden = true;
  start.hidden = false;
});

camera.hidden = false;

export {};
