// The door's camera. Each code that it reads goes to the page as a `scanned` event.

/** Frames are read at these sizes in turn: the larger finds a distant code, the smaller averages out specks that stop the reader. */
const FRAME_PIXELS = [640, 320];
const PAUSE_MILLIS = 100;
/** A code counts as shown again once it has been out of sight for this long. */
const GONE_MILLIS = 2500;

const camera = /** @type {HTMLElement} */ (document.getElementById("camera"));
const video = /** @type {HTMLVideoElement} */ (camera.querySelector("video"));
const toggle = /** @type {HTMLButtonElement} */ (camera.querySelector("button"));
const failure = /** @type {HTMLElement} */ (camera.querySelector(".notice"));

/** @type {MediaStream | undefined} */
let stream;

/**
 * Reads the middle square of each frame for as long as the camera runs.
 * @param {(side: number, pixels: Uint8ClampedArray) => string | undefined} read
 */
async function scan(read) {
  const canvas = Object.assign(document.createElement("canvas"), { width: FRAME_PIXELS[0], height: FRAME_PIXELS[0] });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  let last = { code: "", seenAt: 0 };
  context.imageSmoothingQuality = "high";
  for (let frame = 0; stream?.active; frame++) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLIS));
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
    if (code !== last.code || performance.now() - last.seenAt > GONE_MILLIS) dispatchEvent(new CustomEvent("scanned", { detail: code }));
    last = { code, seenAt: performance.now() };
  }
}

function stop() {
  for (const track of stream?.getTracks() ?? []) track.stop();
}

toggle.addEventListener("click", async () => {
  if (stream) return stop();
  const label = toggle.textContent;
  toggle.disabled = failure.hidden = true;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: 1280 } });
    const scanner = await import(camera.dataset.module ?? "");
    await scanner.default({ module_or_path: camera.dataset.wasm });
    Object.assign(video, { srcObject: stream, hidden: false });
    await video.play();
    Object.assign(toggle, { disabled: false, textContent: toggle.dataset.stop });
    document.getElementById("answer")?.scrollIntoView();
    await scan(scanner.read);
  } catch {
    failure.hidden = false;
  }
  // A phone also takes the camera away when it is locked.
  stop();
  stream = undefined;
  video.hidden = true;
  Object.assign(toggle, { disabled: false, textContent: label });
});

camera.hidden = false;

export {};
