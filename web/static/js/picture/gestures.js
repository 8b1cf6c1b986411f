// Fingers, mouse and wheel, as taps, drags, pans and pinches. Points are CSS pixels of the element.

const TAP_SLOP_PX = 12; // A gloved finger rolls.

/**
 * `grab(point)` may return {move, drop, cancel} to take a one-finger drag for itself. Any other drag pans,
 * and a second finger always pinches.
 */
export function watchGestures(element, { tap, grab, move, rest }) {
  const fingers = new Map();
  let start, held, moved;

  const at = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const pose = () => {
    const [a, b = a] = fingers.values();
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  };

  element.onpointerdown = (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, at(event));
    held?.cancel();
    moved = fingers.size > 1;
    start = at(event);
    held = moved ? null : grab(start);
  };

  element.onpointermove = (event) => {
    if (!fingers.has(event.pointerId)) return;
    const point = at(event);
    moved ||= Math.hypot(point[0] - start[0], point[1] - start[1]) > (held ? TAP_SLOP_PX / 3 : TAP_SLOP_PX);
    if (!moved) return;
    const before = pose();
    fingers.set(event.pointerId, point);
    const after = pose();
    if (held) held.move(point);
    else move(before.middle, after.middle, before.span && after.span ? after.span / before.span : 1);
  };

  element.onpointerup = element.onpointercancel = (event) => {
    if (!fingers.delete(event.pointerId) || fingers.size) return;
    const lifted = event.type === "pointerup";
    if (lifted && moved) held?.drop();
    else held?.cancel();
    if (lifted && !moved) tap(start);
    held = null;
    rest();
  };

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      move(at(event), at(event), Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)));
      rest();
    },
    { passive: false },
  );
}
