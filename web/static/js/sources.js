// The three ways in which a photo comes: the box's camera, the phone's camera, and files.

import { showPreview } from "../box/preview.js";
import { button, fileButton, h } from "./dom.js";
import { tr } from "./language.js";
import { known } from "./state.js";

/** `onFiles(files, isWalk)` gets the phone's photos or a video's stills, and `onCapture()` has the box take one. */
export function photoSources({ onFiles, onCapture, takesVideo = true }) {
  const disabled = known.setup.disk.full;
  const files = fileButton(tr("Choose photos"), onFiles, {
    symbol: "photos",
    accept: "image/*,.heic,.heif",
    multiple: true,
    disabled,
  });
  const onVideo = async ([file]) => {
    const stills = await (await import("./video.js")).stillsOf(file);
    if (stills) await onFiles(stills, true);
  };
  const video =
    takesVideo && fileButton(tr("Video of a walk"), onVideo, { symbol: "along", accept: "video/*", disabled });
  const phone = (label, look, symbol) =>
    fileButton(label, onFiles, { symbol, look, accept: "image/*", capture: "environment", disabled });
  const disk = known.setup.disk.message && h(disabled ? "p.notice.bad" : "p.notice", known.setup.disk.message);
  if (!known.camera) return [disk, phone(tr("Take photo"), "primary big", "camera"), h(".row.even", files, video)];

  const view = preview();
  const capture = async () => {
    view.classList.add("taking");
    await onCapture().finally(() => view.classList.remove("taking"));
  };
  const take = button(tr("Take photo"), capture, { symbol: "camera", look: "primary big", disabled });
  return [disk, view, take, h(".row.even", phone(tr("Phone camera"), "", "phone"), files), video];
}

function preview() {
  const image = h("img", { alt: tr("What the box’s camera sees"), hidden: true });
  const caption = h("figcaption", tr("Starting the camera…"));
  showPreview(image, (problem) => {
    caption.textContent = problem;
    caption.hidden = !problem;
    image.hidden = Boolean(problem);
  });
  return h("figure.preview", image, caption);
}
