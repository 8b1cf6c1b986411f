// The stills of a video that are worth measuring. The phone picks them, so that only they cross the link.
// pipeline/imaging/video.py picks them by the same rule.

import { failure } from "./api.js";
import { h } from "./dom.js";
import { tr } from "./language.js";
import { sheet } from "./sheet.js";

const [MAX_SECONDS, MAX_STILLS] = [600, 200];
const LOOKS_A_SECOND = 5;
const [STEP, LEEWAY] = [0.2, 0.08]; // In frames' widths.
const [FIRST_STILLS, FIRST_STEPS_SHARE] = [3, 0.3];
const [SHARP_PX, SHRINK] = [640, 5];

/** Resolves to JPEG files, or to undefined if the user closes the sheet. */
export function stillsOf(file) {
  const bar = h("progress", { max: 1, value: 0, "aria-label": tr("Looked through so far") });
  let isWanted = true;
  return new Promise((resolve, reject) => {
    const content = (close) => {
      const onProgress = (share) => {
        bar.value = share;
        return isWanted;
      };
      pick(file, onProgress).then(close, (error) => {
        reject(error);
        close();
      });
      return [h("p", tr("Keep this page open. Only the sharp frames that overlap are sent.")), bar];
    };
    sheet(tr("Picking frames"), content).then((stills) => {
      isWanted = false;
      resolve(stills);
    });
  });
}

async function pick(file, onProgress) {
  const video = h("video", { muted: true, playsinline: true, preload: "auto" });
  const unplayable = failure(
    "not_a_video",
    tr("This browser cannot play {name}. Film it again as Most Compatible, or take photos.", file),
  );
  const happened = (name) =>
    new Promise((resolve, reject) =>
      Object.assign(video, { [`on${name}`]: resolve, onerror: () => reject(unplayable) }),
    );
  const seek = (seconds) => {
    video.currentTime = seconds;
    return happened("seeked");
  };
  video.src = URL.createObjectURL(file);
  try {
    video.load();
    await happened("loadedmetadata");
    if (!video.videoWidth || video.duration < 1 / LOOKS_A_SECOND) throw unplayable;
    if (!(video.duration <= MAX_SECONDS))
      throw failure(
        "too_large",
        tr("A video may be {most} minutes long. Film the stack in parts.", { most: MAX_SECONDS / 60 }),
      );
    const looks = [];
    for (let seconds = 0.01, before; seconds < video.duration; seconds += 1 / LOOKS_A_SECOND) {
      await seek(seconds);
      const { sharpness, small } = lookAt(video);
      const [x, y] = looks.at(-1)?.place ?? [0, 0];
      const [across, down] = before ? shift(before, small) : [0, 0];
      looks.push({ seconds, sharpness, place: [x + across, y + down] });
      before = small;
      if (!onProgress((0.9 * seconds) / video.duration)) return;
    }
    const stills = [];
    for (const { seconds } of chosen(looks)) {
      await seek(seconds);
      const jpeg = await new Promise((resolve) => drawn(video, 1).toBlob(resolve, "image/jpeg", 0.92));
      const name = `${file.name} at ${seconds.toFixed(1)} s.jpg`;
      stills.push(new File([jpeg], name, { lastModified: file.lastModified }));
    }
    return stills;
  } finally {
    URL.revokeObjectURL(video.src);
  }
}

/** The sharpest at the start and after each step, and the last. */
function chosen(looks) {
  const apart = (one, other) => Math.hypot(one.place[0] - other.place[0], one.place[1] - other.place[1]);
  const stills = [];
  let start, best;
  for (const look of looks) {
    const share = stills.length < FIRST_STILLS ? FIRST_STEPS_SHARE : 1;
    if (best && apart(look, start) > share * LEEWAY) {
      stills.push(best);
      best = null;
    }
    if (!best && (!stills.length || apart(look, stills.at(-1)) > share * STEP)) start = best = look;
    if (best && look.sharpness > best.sharpness) best = look;
  }
  if (best || apart(looks.at(-1), stills.at(-1)) > FIRST_STEPS_SHARE * STEP) stills.push(best ?? looks.at(-1));
  if (stills.length > MAX_STILLS)
    throw failure(
      "too_large",
      tr("This walk needs more than {most} frames. Film the stack in parts.", { most: MAX_STILLS }),
    );
  return stills;
}

function drawn(video, zoom) {
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * zoom));
  const canvas = h("canvas", { width, height });
  canvas.getContext("2d", { willReadFrequently: true }).drawImage(video, 0, 0, width, height);
  return canvas;
}

function lookAt(video) {
  const canvas = drawn(video, SHARP_PX / Math.max(video.videoWidth, video.videoHeight));
  const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const small = { width: Math.floor(width / SHRINK), height: Math.floor(height / SHRINK) };
  small.greens = new Float32Array(small.width * small.height);
  let sharpness = 0;
  for (let y = 0; y < small.height * SHRINK; y++)
    for (let x = 1; x < small.width * SHRINK; x++) {
      const at = 4 * (y * width + x) + 1;
      sharpness += (data[at] - data[at - 4]) ** 2;
      small.greens[Math.floor(y / SHRINK) * small.width + Math.floor(x / SHRINK)] += data[at];
    }
  return { sharpness, small };
}

/** How far the picture has moved, in its own width and height, by the shift at which the two differ least. */
function shift(before, after) {
  const { width, height } = before;
  const [reachX, reachY] = [Math.round(width / 5), Math.round(height / 10)];
  const difference = (across, down) => {
    let total = 0;
    for (let y = reachY; y < height - reachY; y += 2)
      for (let x = reachX; x < width - reachX; x += 2)
        total += Math.abs(before.greens[y * width + x] - after.greens[(y + down) * width + x + across]);
    return total;
  };
  let best = [Infinity, 0, 0];
  for (let down = -reachY; down <= reachY; down++)
    for (let across = -reachX; across <= reachX; across++) {
      const total = difference(across, down);
      if (total < best[0]) best = [total, across, down];
    }
  // A slow walk moves by less than a pixel, so the least is placed between its neighbours.
  const [least, across, down] = best;
  const [left, right] = [-1, 1].map((side) => (Math.abs(across) < reachX ? difference(across + side, down) : least));
  return [(across + (left - right) / (2 * (Math.max(left, right) - least) || 1)) / width, down / height];
}
