// The small tools: add, remove, area, the stack's outline, and examples.

import { post } from "../api.js";
import { attempt, button, h, toast } from "../dom.js";
import { tr } from "../language.js";
import { cross, HIGHLIGHT, paintHandle, pathOf, stroke } from "../picture/paint.js";
import { confirm, field, sheet } from "../sheet.js";

const HANDLE_GAP_PX = 48;
const STACK_COLOUR = "#ffd84d";

export const advice = (text) => h("p.advice", text);

/** Shows where the finger was until the box has answered. */
function marking(viewer, act) {
  const points = new Set();
  return {
    tap: async (point, ...rest) => {
      points.add(point);
      viewer.redraw();
      await attempt(() => act(point, ...rest));
      points.delete(point);
      viewer.redraw();
    },
    paint: (context, px) => points.forEach((point) => paintHandle(context, point, px)),
  };
}

export function addTool({ session, viewer }) {
  const add = (point, object, isInside) => {
    if (isInside && !object.counted) return session.edit({ action: "restore", objects: [object.id] });
    return session.edit({ action: "add", point, again: isInside });
  };
  return {
    ...marking(viewer, add),
    bar: () =>
      advice(
        tr("Tap a missed {noun}, anywhere on it. Tap it again for a larger or smaller outline.", session.view.kind),
      ),
  };
}

export function removeTool({ session, viewer }) {
  const toggle = (point, object) =>
    object && session.edit({ action: object.counted ? "remove" : "restore", objects: [object.id] });
  return {
    ...marking(viewer, toggle),
    bar: () => advice(tr("Tap an outline to take it out of the count. Tap a dashed one to bring it back.")),
  };
}

export function areaTool({ session }) {
  return {
    lasso: (ring) => attempt(() => session.edit({ action: "region", ring })),
    bar: () => {
      const isSwept =
        session.view.photos.filter(({ role }) => role === session.photo.role && role !== "sample").length > 1;
      const text = isSwept
        ? tr("Draw round the part to count. All else is left out, in the other photos along the stack too.")
        : tr("Draw round the part to count, with one finger. Two fingers move the picture.");
      const reset = button(tr("Reset"), () => session.edit({ action: "region", ring: null }));
      return h(".row.tight", h(".grow", advice(text)), session.photo.has_area && reset);
    },
  };
}

export function stackTool({ session, viewer }) {
  let ring, source;
  const outline = () => {
    if (source !== session.photo.stack_outline)
      ring = (source = session.photo.stack_outline)?.map((point) => [...point]);
    return ring ?? [];
  };
  const save = (drawn) => {
    const inPhoto = drawn?.map((point) =>
      point.map((value, axis) => Math.min(session.photo.size[axis], Math.max(0, value))),
    );
    return attempt(() => session.edit({ action: "outline", ring: inPhoto ?? null }));
  };
  return {
    handles: () => stackHandles(outline(), viewer, () => save(ring)),
    lasso: save,
    paint: (context, px) => stroke(context, pathOf([outline()]), STACK_COLOUR, 2.5 * px),
    bar: () =>
      session.photo.has_scale
        ? h(
            ".row.tight",
            h(".grow", advice(tr("Drag the stack’s outline by its handles, or draw a new one."))),
            session.photo.outline_is_drawn && button(tr("Reset"), () => save(null)),
          )
        : advice(tr("The stack’s outline needs a scale. Set that first.")),
  };
}

/** Handles a finger's width apart. Each takes the points near it along, less and less, as far as the next handle. */
function stackHandles(ring, viewer, drop) {
  const onScreen = ring.map((point) => viewer.toScreen(point));
  const apart = (a, b) => Math.hypot(onScreen[a][0] - onScreen[b][0], onScreen[a][1] - onScreen[b][1]);
  const places = [];
  ring.forEach((point, place) => {
    if (!place || (apart(place, places.at(-1)) > HANDLE_GAP_PX && apart(place, 0) > HANDLE_GAP_PX / 2))
      places.push(place);
  });
  const home = ring.map((point) => [...point]);
  return places.map((place, order) => {
    const [before, after] = [places[order - 1] ?? places.at(-1) - ring.length, places[order + 1] ?? ring.length];
    const move = (to) => {
      for (let other = before + 1; other < after; other++) {
        const share = other < place ? (other - before) / (place - before) : (after - other) / (after - place);
        const index = (other + ring.length) % ring.length;
        ring[index] = home[index].map((value, axis) => value + share * (to[axis] - home[place][axis]));
      }
    };
    return { point: ring[place], move, drop };
  });
}

export function likeTool({ session, viewer, update }) {
  let wanted = true;
  const search = async (mark) => {
    const effect = tr("The photo is searched again, which sets your corrections aside. Undo brings them back.");
    if (!session.photo.is_corrected || (await confirm(tr("Search again?"), effect, tr("Search again"))))
      await session.edit({ action: "example", wanted, ...mark });
  };
  const boxRound = (stroke) => {
    const [point, corner] = [Math.min, Math.max].map((end) =>
      [0, 1].map((axis) => end(...stroke.map((at) => at[axis]))),
    );
    return attempt(() => search({ point, corner }));
  };
  const isSaved = session.view.kind.name !== "any";
  const saveKind = () =>
    sheet(
      tr("Save as a kind"),
      [
        h(
          "p",
          isSaved
            ? tr("Keep the name to improve this kind, or give a new one.")
            : tr("Later photos are then counted with no taps."),
        ),
        field({
          name: "name",
          label: tr("Name"),
          placeholder: tr("onions"),
          value: isSaved ? session.view.kind.name : "",
          required: true,
          maxlength: 40,
          autofocus: true,
        }),
      ],
      {
        submit: tr("Save"),
        onSubmit: async ({ name }) =>
          toast(
            tr(
              "{name} is now a preset.",
              await post("/api/kinds", { name, tally: session.id, photo: session.photo.id }),
            ),
          ),
      },
    );
  const marks = marking(viewer, (point) => search({ point }));
  const mode = (label, value) =>
    button(
      label,
      () => {
        wanted = value;
        update();
      },
      { "aria-pressed": wanted === value },
    );
  return {
    tap: marks.tap,
    lasso: boxRound,
    paint: (context, px) => {
      marks.paint(context, px);
      for (const [x, y, isWanted, x2 = x, y2 = y] of session.photo.examples) {
        const middle = [(x + x2) / 2, (y + y2) / 2];
        isWanted ? paintHandle(context, middle, px) : cross(context, middle, 10 * px, HIGHLIGHT, 3 * px);
      }
    },
    bar: () => [
      advice(
        wanted
          ? tr(
              "Tap one object or draw round it, and all like it are counted. Tap it again for a larger or smaller one.",
            )
          : tr("Tap a wrong one, and all like it are dropped."),
      ),
      h(
        ".row.even",
        mode(tr("Like this"), true),
        mode(tr("Not this"), false),
        button(tr("Save kind"), saveKind, {
          disabled: !isSaved && !session.photo.examples.some(([, , isWanted]) => isWanted),
        }),
      ),
    ],
  };
}
