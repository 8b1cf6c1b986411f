// Drawing outlines. The context is in pixels of the photo, and `px` is one pixel of the screen in those.

export const HIGHLIGHT = "#fff";
const UNDERSIZED = "#ff2b2b";
const MISSED = "#ff3b30";
const SHADE = "rgb(0 0 0 / 70%)";
const NUMBER_MIN_RADIUS_PX = 10;

export function pathOf(rings, closed = true) {
  const path = new Path2D();
  for (const ring of rings) {
    ring.forEach(([x, y], place) => (place ? path.lineTo(x, y) : path.moveTo(x, y)));
    if (closed) path.closePath();
  }
  return path;
}

export function patchOf(discs) {
  const path = new Path2D();
  for (const [x, y, radius] of discs) {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
  }
  const centre = [0, 1].map((axis) => discs.reduce((sum, disc) => sum + disc[axis], 0) / discs.length);
  const reach = discs.reduce(
    (most, [x, y, radius]) => Math.max(most, Math.hypot(x - centre[0], y - centre[1]) + radius),
    0,
  );
  return { path, centre, reach };
}

/** A line with a dark edge, which shows on snow and on bark alike. */
export function stroke(context, path, colour, width, dashes = []) {
  context.lineJoin = "round";
  context.setLineDash([]);
  Object.assign(context, { strokeStyle: SHADE, lineWidth: width * 1.9 }).stroke(path);
  context.setLineDash(dashes);
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke(path);
}

export function cross(context, [x, y], reach, colour, width) {
  const arms = [
    [
      [x - reach, y - reach],
      [x + reach, y + reach],
    ],
    [
      [x + reach, y - reach],
      [x - reach, y + reach],
    ],
  ];
  stroke(context, pathOf(arms, false), colour, width);
}

export function paintObjects(context, objects, px) {
  for (const object of objects) {
    const width = Math.min(2.2 * px, Math.max(0.8 * px, object.radius / 7));
    if (!object.counted) {
      stroke(context, object.path, "#e6e6e6", width * 0.6, [3 * px, 4 * px]);
      continue;
    }
    Object.assign(context, { fillStyle: object.colour, globalAlpha: 0.3 }).fill(object.path);
    context.globalAlpha = 1;
    stroke(context, object.path, object.colour, width);
    if (object.midline) stroke(context, pathOf([object.midline], false), HIGHLIGHT, width / 2);
    if (object.undersized) stroke(context, object.path, UNDERSIZED, width * 1.4, [5 * px, 3 * px]);
    if (object.cull) cross(context, object.centre, object.radius * 0.6, HIGHLIGHT, width);
  }
}

/** Stripes, because any plain colour may be a class's. */
export function paintMissed(context, patches, px) {
  for (const { path, centre, reach } of patches) {
    const [[x, y], stripes] = [centre, new Path2D()];
    for (let aside = -2 * reach; aside < 2 * reach; aside += 7 * px) {
      stripes.moveTo(x + aside + reach, y - reach);
      stripes.lineTo(x + aside - reach, y + reach);
    }
    context.save();
    context.clip(path);
    Object.assign(context, { fillStyle: "rgb(0 0 0 / 20%)" }).fill(path);
    context.setLineDash([]);
    Object.assign(context, { strokeStyle: MISSED, lineWidth: 1.6 * px }).stroke(stripes);
    context.restore();
  }
}

/** Numbers if the usual object can hold one, and otherwise dots. Either way, a missed object shows by having none. */
export function paintLabels(context, objects, px) {
  const radii = objects.map(({ radius }) => radius).sort((a, b) => a - b);
  const paint = radii[radii.length >> 1] / px < NUMBER_MIN_RADIUS_PX ? paintDots : paintNumbers;
  paint(
    context,
    objects.filter(({ number }) => number),
    px,
  );
}

function paintDots(context, objects, px) {
  for (const [fillStyle, widening] of [
    [SHADE, 1.6],
    ["#fff", 1],
  ]) {
    context.fillStyle = fillStyle;
    for (const { centre, radius } of objects) {
      context.beginPath();
      context.arc(...centre, Math.min(1.8 * px, radius / 4) * widening, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

function paintNumbers(context, objects, px) {
  context.save();
  context.scale(px, px);
  context.setLineDash([]);
  Object.assign(context, {
    textAlign: "center",
    textBaseline: "middle",
    fillStyle: "#fff",
    strokeStyle: SHADE,
    lineWidth: 3,
  });
  for (const {
    number,
    centre: [x, y],
    radius,
  } of objects) {
    const size = Math.round(Math.max(7, Math.min(18, (radius / px) * Math.min(0.9, 2.6 / String(number).length))));
    context.font = `700 ${size}px system-ui, sans-serif`;
    context.strokeText(number, x / px, y / px);
    context.fillText(number, x / px, y / px);
  }
  context.restore();
}

/** Dims all else, because any colour of outline may be a class's. */
export function paintPicked(context, objects, [width, height], px) {
  const [picked, veil] = [new Path2D(), new Path2D()];
  for (const { path } of objects) picked.addPath(path);
  veil.rect(0, 0, width, height);
  veil.addPath(picked);
  Object.assign(context, { fillStyle: "rgb(0 0 0 / 45%)" }).fill(veil, "evenodd");
  stroke(context, picked, HIGHLIGHT, 3 * px);
}

export function paintHandle(context, [x, y], px) {
  const ring = new Path2D();
  ring.arc(x, y, 13 * px, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: "rgb(255 255 255 / 35%)" }).fill(ring);
  stroke(context, ring, HIGHLIGHT, 2.5 * px);
  const dot = new Path2D();
  dot.arc(x, y, px, 0, 2 * Math.PI);
  stroke(context, dot, HIGHLIGHT, 1.5 * px);
}

/** What lies under the finger, enlarged where the hand does not hide it. The context is in pixels of the screen. */
export function paintMagnifier(context, image, photoWidth, point, zoom, [left, top], side) {
  const toImage = image.width / photoWidth;
  const [x, y, radius, enlarged] = [left + side / 2, top + side / 2, side / 2, zoom / toImage];
  const lens = new Path2D();
  lens.arc(x, y, radius, 0, 2 * Math.PI);
  context.save();
  context.clip(lens);
  Object.assign(context, { fillStyle: "#000" }).fill(lens);
  context.drawImage(image, x - point[0] * zoom, y - point[1] * zoom, image.width * enlarged, image.height * enlarged);
  const hairs = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ].map(([dx, dy]) => [5, radius].map((far) => [x + dx * far, y + dy * far]));
  stroke(context, pathOf(hairs, false), HIGHLIGHT, 1);
  context.restore();
  stroke(context, lens, HIGHLIGHT, 3);
}
