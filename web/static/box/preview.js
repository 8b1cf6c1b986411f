import { getBlob, pause } from "../js/api.js";

const FRAME_MS = 150;
const RETRY_MS = 1500;

/** Keeps `image` showing the box's camera for as long as it is on the page. `onProblem` gets a message, or null. */
export async function showPreview(image, onProblem) {
  do {
    let waitMs = FRAME_MS;
    try {
      if (!document.hidden) {
        const [before, frame] = [image.src, await getBlob("/api/box/preview.jpg")];
        image.src = URL.createObjectURL(frame);
        await image.decode();
        URL.revokeObjectURL(before);
        onProblem(null);
      }
    } catch (error) {
      if (error.code !== "camera_working") onProblem(error.message);
      waitMs = RETRY_MS;
    }
    await pause(waitMs);
  } while (image.isConnected);
}
