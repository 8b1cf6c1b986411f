// "Check these": the shaded patches and then the doubtful objects, one after another.

import { attempt, button, h, toast } from "../dom.js";
import { tr } from "../language.js";
import { describe, reshaper } from "./select.js";
import { addTool, advice } from "./tools.js";

const DOUBLE_TAP_MS = 450;

export function checkTool({ session, viewer, open }) {
  const { doubtful } = session.view;
  const [adder, shaper] = [addTool({ session, viewer }), reshaper(session, viewer)];
  let [place, decidedAt] = [-1, -Infinity];
  const isAtPatch = () => doubtful[place]?.patch !== undefined;
  const patch = () => session.missed.find(({ number }) => number === doubtful[place].patch);

  const next = async () => {
    const entry = doubtful[++place];
    if (!entry) {
      toast(tr("That was the last one."));
      session.pick([]);
      viewer.fit();
      return open("result");
    }
    await session.showPhoto(entry.photo);
    const found = isAtPatch() ? patch() : session.objects.find(({ id }) => id === entry.id);
    if (!found) return next();
    viewer.focus(found);
    session.pick(isAtPatch() ? [] : [found]);
  };
  const decide = (action) => () => {
    if (performance.now() - decidedAt < DOUBLE_TAP_MS) return;
    decidedAt = performance.now();
    const { photo, id, patch } = doubtful[place];
    attempt(() => session.edit(id ? { action, objects: [id] } : { action, photo, patch }));
    return next();
  };
  const step = (told, ...buttons) => [
    h(".row.tight", h(".grow", told), h("b", tr("{number} of {all}", { number: place + 1, all: doubtful.length }))),
    h(".row.even", buttons),
  ];
  const atPatch = () =>
    step(
      advice(tr("Tap each {noun} that is missed under the stripes.", session.view.kind)),
      patch() && button(tr("None is missed"), decide("dismiss"), { symbol: "close" }),
      button(patch() ? tr("Skip") : tr("Next"), next, { look: patch() ? "" : "primary" }),
    );
  const atObject = () =>
    step(
      describe(session, session.pickedObjects[0]),
      button(tr("Remove"), decide("remove"), { symbol: "close" }),
      button(tr("Skip"), next),
      button(tr("Keep"), decide("restore"), { symbol: "check", look: "primary" }),
    );
  queueMicrotask(() => attempt(next));
  return {
    ...shaper,
    tap: (...where) => isAtPatch() && adder.tap(...where),
    paint: (context, px) => [adder, shaper].forEach((tool) => tool.paint?.(context, px)),
    bar: () => (isAtPatch() ? atPatch() : session.pickedObjects.length === 1 && atObject()),
  };
}
