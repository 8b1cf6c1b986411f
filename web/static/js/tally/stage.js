// The picture of a tally, with the buttons that float on it.

import { pause } from "../api.js";
import { attempt, button, fill, h } from "../dom.js";
import { tr } from "../language.js";
import { waiting } from "../outbox.js";

const PICTURE_RETRY_MS = 2000;

/** The phone's own copy, to look at until the box has the photo and has measured it. */
function unsentPicture(session) {
  const file = waiting.find(({ id }) => id === session.id)?.file;
  if (!file) return null;
  const src = URL.createObjectURL(file);
  const onload = () => URL.revokeObjectURL(src);
  return h("img.unsent", {
    src,
    alt: "",
    onload,
    onerror: ({ target }) => {
      onload();
      target.remove();
    },
  });
}

export function stage(session, viewer) {
  const [history, pager] = [h(".corner.left"), h(".corner.pager")];
  const float = (label, symbol, action, enabled = true) =>
    button(label, action, { symbol, look: "square", disabled: !enabled });
  const undo = (action) => session.edit({ action });
  const meanwhile = unsentPicture(session);
  let shownAddress;

  const showImage = (photo) => {
    const address = `${session.address}/photos/${photo.id}/view.jpg`;
    if (address === shownAddress) return;
    viewer.setPhoto(photo.size, null);
    shownAddress = null;
    if (photo.state !== "done") return; // Asking now would only hold up its result.
    const image = new Image();
    image.onload = () => {
      if (address === shownAddress) viewer.setPhoto(photo.size, image);
      meanwhile?.remove();
    };
    image.onerror = async () => {
      await pause(PICTURE_RETRY_MS);
      if (address !== shownAddress || session.signal.aborted) return;
      shownAddress = null;
      showImage(session.photo);
    };
    image.src = shownAddress = address;
  };
  session.on("tally", () => {
    const {
      photo,
      view: { photos },
      latest,
    } = session;
    const place = photos.indexOf(photo);
    const turn = (label, symbol, step) =>
      float(label, symbol, () => session.showPhoto(photos[place + step].id), Boolean(photos[place + step]));
    showImage(photo);
    viewer.setObjects(session.objects, session.missed);
    fill(
      history,
      (latest.can_undo || latest.can_redo) && [
        float(tr("Undo"), "undo", () => undo("undo"), latest.can_undo),
        float(tr("Redo"), "redo", () => undo("redo"), latest.can_redo),
      ],
    );
    fill(
      pager,
      photos.length > 1 && [
        turn(tr("Previous photo"), "back", -1),
        h("b", `${place + 1}/${photos.length}`, photo.role === "back" && ` ${tr("back")}`),
        turn(tr("Next photo"), "next", 1),
      ],
    );
  });
  session.on("tally pick", () => {
    viewer.selected = session.picked;
    viewer.redraw();
  });
  addEventListener(
    "keydown",
    (event) => {
      if (
        event.key?.toLowerCase() !== "z" ||
        !(event.ctrlKey || event.metaKey) ||
        event.target.closest("dialog, input")
      )
        return;
      attempt(() => undo(event.shiftKey ? "redo" : "undo"));
    },
    { signal: session.signal },
  );
  return h(
    ".stage",
    meanwhile,
    viewer.canvas,
    history,
    pager,
    h(
      ".corner.right",
      float(tr("Show the whole photo"), "fit", () => viewer.fit()),
    ),
  );
}
