// What the box offers, as it was last heard, so that a photo can still be taken while the link is down.

import { get } from "./api.js";

export const hasBox = "box" in document.getElementById("screen").dataset;
export const known = { setup: null, camera: false };

export async function refreshSetup() {
  try {
    const [setup, box] = await Promise.all([get("/api/setup"), hasBox && get("/api/box")]);
    Object.assign(known, { setup, camera: Boolean(box.camera) });
  } catch (error) {
    if (!known.setup || error.code !== "offline") throw error;
  }
  return known.setup;
}

export function activePreset() {
  const { presets, active } = known.setup;
  return presets.find(({ name }) => name === active) ?? presets[0];
}
