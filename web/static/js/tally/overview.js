// The whole stack as one picture. A tap on it opens that place in the photo that shows it best, ready to correct.

import { get } from "../api.js";
import { attempt, h } from "../dom.js";
import { tr } from "../language.js";
import { paintMissed, patchOf } from "../picture/paint.js";
import { addPhoto } from "./photos.js";

const HEIGHT_PX = 150;

export function overviewCard({ session, viewer, open }) {
  const [image, canvas] = [h("img", { alt: tr("The whole stack") }), h("canvas")];
  const caption = h("small");
  const strip = h("div", { onclick: (event) => attempt(() => tap(event)) }, image, canvas);
  const element = h("section.card.overview", { hidden: true }, h(".strip", strip), caption);
  let shown, version;

  const tap = async ({ clientX, clientY }) => {
    const box = strip.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top].map((side) => (side * shown.size[1]) / box.height);
    if (shown.gaps.some(([left, right]) => x > left && x < right)) return addPhoto(session, "along");
    const away = ([ownX, ownY]) => Math.hypot(ownX - x, ownY - y);
    const [nearest] = [...shown.objects].sort((a, b) => away(a) - away(b));
    if (!nearest) return;
    await session.showPhoto(shown.photos[nearest[3]]);
    open("edit", "select");
    viewer.focus({ centre: nearest.slice(4), reach: Math.min(...session.photo.size) / 10 });
  };
  const paint = () => {
    caption.textContent = shown.gaps.length
      ? tr("Tap a place to correct it, or an amber gap to add a photo there.")
      : tr("Tap a place to correct it.");
    const [width, height] = shown.size;
    Object.assign(canvas, { width, height });
    strip.style.width = `${(width * HEIGHT_PX) / height}px`;
    const [context, px] = [canvas.getContext("2d"), height / HEIGHT_PX];
    Object.assign(context, { fillStyle: "rgb(255 176 32 / 60%)", strokeStyle: "#3cff78", lineWidth: 0.8 * px });
    for (const [left, right] of shown.gaps) context.fillRect(left, 0, right - left, height);
    context.stroke(patchOf(shown.objects).path);
    if (shown.missed.length) paintMissed(context, [patchOf(shown.missed)], px / 2);
  };
  const update = async () => {
    element.hidden = !session.view.has_overview || !shown;
    if (!session.view.has_overview || session.isMeasuring || version === session.view.version) return;
    ({ version } = session.view);
    const latest = await get(`${session.address}/overview`).catch(() => null);
    if (!latest) return;
    if (latest.survey !== shown?.survey) image.src = `${session.address}/overview.jpg?survey=${latest.survey}`;
    [shown, element.hidden] = [latest, false];
    paint();
  };
  return { element, update };
}
