// The door page: scans with the camera, and sends the page's forms without leaving it, so the camera keeps running.

/** Frames are read at these sizes in turn: the larger finds a distant code, the smaller averages out specks that stop the reader. */
const FRAME_PIXELS = [640, 320];
const PAUSE_MILLIS = 100;
/** A code counts as shown again once it has been out of sight for this long. */
const GONE_MILLIS = 2500;
/** An answer stays this long before the next waiting code replaces it. */
const READING_MILLIS = 1500;
/** Scans that follow each other within this time are one run, whose refusals stay on the screen. */
const RUN_MILLIS = 5000;
const PATIENCE_MILLIS = 8000;

const answer = /** @type {HTMLElement} */ (document.getElementById("answer"));
const missed = /** @type {HTMLElement} */ (document.getElementById("missed"));
const entry = /** @type {HTMLFormElement} */ (document.getElementById("entry"));
const lost = /** @type {HTMLTemplateElement} */ (document.getElementById("lost"));
const checking = /** @type {HTMLTemplateElement} */ (document.getElementById("checking"));
const typed = /** @type {HTMLInputElement} */ (document.getElementById("code"));
const camera = /** @type {HTMLElement} */ (document.getElementById("camera"));
const video = /** @type {HTMLVideoElement} */ (camera.querySelector("video"));
const start = /** @type {HTMLButtonElement} */ (camera.querySelector("button"));
const failure = /** @type {HTMLElement} */ (camera.querySelector(".notice"));

let busy = false;

/**
 * Posts to this page and shows the answer that comes back.
 * @param {FormData} fields
 * @param {Element[]} kept What stays until the server answers, so that its buttons can be pressed again.
 * @returns {Promise<boolean>} Whether the server answered.
 */
async function send(fields, kept = []) {
  busy = true;
  // The last guest's yes must not pass for this one's. The key stays, so that a second try is the same request.
  const key = answer.querySelectorAll(":scope > input");
  answer.replaceChildren(...kept, checking.content.cloneNode(true), ...key);
  try {
    const body = new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
    const reply = await fetch(location.pathname, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MILLIS) });
    if (reply.redirected) location.assign(reply.url);
    // The role is gone, or the date is. Trying again would not help, and the page says why.
    if (reply.status === 403 || reply.status === 404) location.reload();
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("answer");
    if (!fresh) throw new Error("The reply holds no answer.");
    answer.replaceChildren(...fresh.childNodes);
    return true;
  } catch {
    answer.replaceChildren(...kept, lost.content.cloneNode(true), ...key);
    answer.querySelector(".lost")?.append(String(fields.get("code") ?? ""));
    return false;
  } finally {
    busy = false;
    if (kept.length === 0 || !answer.querySelector(".found")) answer.scrollIntoView({ block: "nearest" });
  }
}

/**
 * Codes that await their answer. A wedge scanner types the next before a slow network has answered the last.
 * @type {string[]}
 */
const waiting = [];

let lastScan = { code: "", at: 0 };

/**
 * @param {string} code
 * @param {"find" | "admit"} action Only what is typed can be a name.
 */
async function check(code, action) {
  // A yes may be replaced unseen, but not a no, nor a ticket that was never checked.
  const refusal = answer.querySelector(".no, .lost");
  if (Date.now() - lastScan.at > RUN_MILLIS) missed.querySelectorAll(".verdict").forEach((verdict) => verdict.remove());
  else if (refusal && code !== lastScan.code) missed.append(refusal);
  missed.hidden = !missed.querySelector(".verdict");
  const fields = new FormData(entry);
  fields.set("do", action);
  fields.set("code", code);
  const answered = await send(fields);
  lastScan = { code, at: Date.now() };
  return answered;
}

async function checkWaiting() {
  for (; waiting.length > 0; waiting.shift()) {
    while (busy) await pause(PAUSE_MILLIS);
    await check(waiting[0], "find");
    if (answer.querySelector(".lost, .slip") && !typed.value) {
      // It is there to be corrected or sent again, and the next scan types over it.
      typed.value = waiting[0];
      typed.select();
    }
    if (waiting.length > 1) await pause(READING_MILLIS);
  }
}

/** @param {number} millis */
function pause(millis) {
  return new Promise((resolve) => setTimeout(resolve, millis));
}

document.querySelector("main")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (event.target === entry) {
    const isFirst = waiting.push(typed.value) === 1;
    entry.reset();
    if (isFirst) await checkWaiting();
  } else if (!busy) {
    const form = /** @type {HTMLFormElement} */ (event.target);
    const pressed = form.closest("#answer > *");
    const kept = pressed?.matches(".found") ? answer.querySelectorAll(":scope > :is(.notice.warn, .found)") : [pressed ?? []].flat();
    await send(new FormData(form, event.submitter), [...kept]);
  }
});

// A wedge scanner types wherever the focus is. Keeping it in the field would keep a phone's keyboard up.
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (/^\w$/.test(key) && !ctrlKey && !metaKey && !altKey) typed.focus();
});

/**
 * Reads the middle square of each frame for as long as the camera runs.
 * @param {MediaStream} stream
 * @param {(side: number, pixels: Uint8ClampedArray) => string | undefined} read
 */
async function scan(stream, read) {
  const canvas = Object.assign(document.createElement("canvas"), { width: FRAME_PIXELS[0], height: FRAME_PIXELS[0] });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  let last = { code: "", seenAt: 0 };
  context.imageSmoothingQuality = "high";
  for (let frame = 0; stream.active; frame++) {
    await pause(PAUSE_MILLIS);
    const { videoWidth: width, videoHeight: height } = video;
    const side = Math.min(width, height);
    if (!side) continue;
    const pixels = FRAME_PIXELS[frame % FRAME_PIXELS.length];
    context.drawImage(video, (width - side) / 2, (height - side) / 2, side, side, 0, 0, pixels, pixels);
    let code;
    try {
      code = read(pixels, context.getImageData(0, 0, pixels, pixels).data);
    } catch {
      // The reader panics on some shapes that only resemble a code. The next frame will be another.
      continue;
    }
    if (!code) continue;
    if (code !== last.code || performance.now() - last.seenAt > GONE_MILLIS) {
      if (busy || !(await check(code, "admit"))) continue;
      navigator.vibrate?.(answer.querySelector(".yes") ? 80 : [200, 100, 200]);
    }
    last = { code, seenAt: performance.now() };
  }
}

/** @type {MediaStream | undefined} */
let stream;

function stopCamera() {
  for (const track of stream?.getTracks() ?? []) track.stop();
}

start.addEventListener("click", async () => {
  if (stream) return stopCamera();
  const label = start.textContent;
  start.disabled = failure.hidden = true;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: 1280 } });
    const scanner = await import(camera.dataset.module ?? "");
    await scanner.default({ module_or_path: camera.dataset.wasm });
    Object.assign(video, { srcObject: stream, hidden: false });
    await video.play();
    Object.assign(start, { disabled: false, textContent: start.dataset.stop });
    answer.scrollIntoView();
    await scan(stream, scanner.read);
  } catch {
    failure.hidden = false;
  }
  // A phone also takes the camera away when it is locked.
  stopCamera();
  stream = undefined;
  video.hidden = true;
  Object.assign(start, { disabled: false, textContent: label });
});

camera.hidden = false;

export {};
