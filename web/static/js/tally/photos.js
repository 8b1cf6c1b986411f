// A tally's photos: adding one, saying what it shows, and putting them in order.

import { post } from "../api.js";
import { button, h } from "../dom.js";
import { tr } from "../language.js";
import { sendPhotos } from "../outbox.js";
import { choose, sheet } from "../sheet.js";
import { photoSources } from "../sources.js";
import { refreshSetup } from "../state.js";

const ROLES = [
  {
    value: "along",
    symbol: "along",
    label: tr("Along the same stack"),
    hint: tr("Overlap the last photo by half"),
    short: tr("Along the stack"),
  },
  {
    value: "back",
    symbol: "turn",
    label: tr("Its back"),
    hint: tr("Front and back are averaged"),
    short: tr("The back"),
  },
  {
    value: "sample",
    symbol: "box",
    label: tr("Another sample"),
    hint: tr("Other objects, added to the total"),
    short: tr("A sample"),
  },
];
const roles = ({ kind }) =>
  ROLES.filter(({ value }) => value !== "back" || kind.trade === "timber").map(({ short, ...role }) => role);

export async function addPhoto(session, given, title) {
  const [role] = await Promise.all([
    given ?? choose(tr("What will the photo show?"), roles(session.view)),
    refreshSetup(),
  ]);
  if (!role) return;
  await sheet(title ?? ROLES.find(({ value }) => value === role).label, (close) =>
    photoSources({
      takesVideo: role !== "sample",
      onFiles: (files) => sendPhotos(files, { tally: session.id, role }).then(close),
      onCapture: () =>
        post("/api/box/capture", { tally: session.id, role }).then(() => {
          close();
          session.refresh();
        }),
    }),
  );
}

export function photoList(session) {
  const { photos } = session.view;
  const line = (photo, place) =>
    h(
      "li.line",
      h(
        ".thumbnail",
        photo.state === "done" &&
          h("img", { src: `${session.address}/photos/${photo.id}/thumbnail.jpg`, alt: "", loading: "lazy" }),
      ),
      h(
        ".about",
        h("b", `${place + 1}. ${photo.name}`),
        h("small", photo.error ? tr("Failed") : ROLES.find(({ value }) => value === photo.role).short),
      ),
      photos.length > 1 &&
        button(tr("Change photo {number}", { number: place + 1 }), () => changePhoto(session, photo, place), {
          symbol: "edit",
          look: "square",
        }),
    );
  return h("ul.lines", photos.map(line));
}

async function changePhoto(session, photo, place) {
  const order = session.view.photos.map(({ id }) => id);
  const choice = await choose(photo.name, [
    ...roles(session.view).filter(({ value }) => value !== photo.role),
    place > 0 && { value: -1, symbol: "back", label: tr("Move earlier") },
    place < order.length - 1 && { value: 1, symbol: "next", label: tr("Move later") },
    { value: "leave_out", symbol: "remove", label: tr("Leave it out"), hint: tr("Undo brings it back") },
  ]);
  if (typeof choice === "number") {
    [order[place], order[place + choice]] = [order[place + choice], order[place]];
    await session.edit({ action: "order", photos: order });
  } else if (choice) {
    await session.edit({
      photo: photo.id,
      ...(choice === "leave_out" ? { action: choice } : { action: "role", role: choice }),
    });
  }
}
