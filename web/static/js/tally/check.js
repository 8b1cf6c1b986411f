// "Check these": the doubtful objects, one after another.

import { attempt, button, h, toast } from "../dom.js";
import { describe, reshaper } from "./select.js";

export const doubtfulOf = (view) =>
  view.photos.flatMap((photo) =>
    Object.entries(photo.objects)
      .filter(([, { doubtful }]) => doubtful)
      .map(([name]) => ({ photo: photo.id, id: `${photo.result_key}.${name}` })),
  );

export function checkTool({ session, viewer, open }) {
  const doubtful = doubtfulOf(session.view);
  let place = -1;

  const next = async () => {
    const entry = doubtful[++place];
    if (!entry) {
      toast("That was the last one.");
      session.pick([]);
      viewer.fit();
      return open("result");
    }
    await session.showPhoto(entry.photo);
    const object = session.objects.find(({ id }) => id === entry.id);
    if (!object) return next();
    viewer.focus(object);
    session.pick([object]);
  };
  const decide = (action) => () => {
    attempt(() => session.edit({ action, objects: [doubtful[place].id] }));
    return next();
  };
  queueMicrotask(() => attempt(next));
  return {
    ...reshaper(session, viewer),
    bar: () =>
      session.pickedObjects.length === 1 && [
        h(
          ".row.tight",
          h(".grow", describe(session, session.pickedObjects[0])),
          h("b", `${place + 1} of ${doubtful.length}`),
        ),
        h(
          ".row.even",
          button("Remove", decide("remove"), { symbol: "close" }),
          button("Skip", next),
          button("Keep", decide("restore"), { symbol: "check", look: "primary" }),
        ),
      ],
  };
}
