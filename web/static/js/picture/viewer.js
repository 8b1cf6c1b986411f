// The photo with its outlines, to pinch and pan.

import { h } from "../dom.js";
import { tr } from "../language.js";
import { watchGestures } from "./gestures.js";
import {
  HIGHLIGHT,
  paintHandle,
  paintLabels,
  paintMagnifier,
  paintMissed,
  paintObjects,
  paintPicked,
  pathOf,
  stroke,
} from "./paint.js";

const LIVE_OBJECTS = 200; // With more in sight, a gesture moves a ready-made picture of them instead.
const SNAPSHOT_PX = 1600;
const SETTLE_MS = 120;
const REACH_PX = 24;
const FINGER_RADIUS_PX = 32;
const MAGNIFIER_PX = 132;

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/**
 * A `tool` may have: tap(point, object), handles() giving [{point, move(point), drop()}], lasso(points),
 * and paint(context, px). All its points are pixels of the photo.
 */
export class Viewer {
  canvas = h("canvas", { role: "img", "aria-label": tr("The photo, with its objects outlined") });
  tool = {};
  selected = new Set();
  objects = [];
  missed = [];
  #context = this.canvas.getContext("2d");
  #photo = [1, 1];
  #box = [0, 0];
  #view = { zoom: 1, x: 0, y: 0 };
  #image;
  #snapshot;
  #lasso;
  #magnified;
  #frame;
  #settling;
  #followed;
  #moving = false;

  constructor() {
    new ResizeObserver(([{ contentRect }]) => this.#resize(contentRect)).observe(this.canvas);
    watchGestures(this.canvas, {
      tap: (at) => this.#tap(at),
      grab: (at) => this.#grabHandle(at) ?? this.#grabLasso(at),
      move: (from, to, factor) => {
        this.#moving = true;
        this.#followed = null;
        this.#place(this.#toPhoto(from), to, this.#view.zoom * factor);
      },
      rest: () => {
        clearTimeout(this.#settling);
        this.#settling = setTimeout(() => {
          this.#moving = false;
          this.redraw();
        }, SETTLE_MS);
      },
    });
  }

  setPhoto(size, image) {
    const isNew = String(size) !== String(this.#photo) || !image;
    [this.#photo, this.#image, this.#snapshot] = [size, image, null];
    isNew ? this.fit() : this.redraw();
  }

  setObjects(objects, missed) {
    [this.objects, this.missed, this.#snapshot] = [objects, missed, null];
    this.redraw();
  }

  fit() {
    this.#followed = null;
    this.#place([0, 0], [0, 0], 0);
  }

  /** Brings an object to the middle, with its neighbours in sight. */
  focus(object) {
    this.#followed = object;
    this.#place(
      object.centre,
      this.#box.map((side) => side / 2),
      Math.min(...this.#box) / (object.reach * 5),
    );
  }

  /** Zooms in on an object where it is, until it is large enough for a finger. */
  enlarge({ centre, radius }) {
    this.#followed = null;
    this.#place(centre, this.toScreen(centre), Math.max(this.#view.zoom, FINGER_RADIUS_PX / radius));
  }

  /** A point of the photo at these shares of the part in sight. */
  pointInSight(across, down) {
    const [near, far] = [[0, 0], this.#box].map((corner) => this.#within(this.#toPhoto(corner)));
    return [near[0] + (far[0] - near[0]) * across, near[1] + (far[1] - near[1]) * down];
  }

  toScreen([x, y]) {
    return [x * this.#view.zoom + this.#view.x, y * this.#view.zoom + this.#view.y];
  }

  redraw() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      this.#paint();
    });
  }

  get #fitZoom() {
    return Math.min(this.#box[0] / this.#photo[0], this.#box[1] / this.#photo[1]) || 1;
  }

  #toPhoto([x, y]) {
    return [(x - this.#view.x) / this.#view.zoom, (y - this.#view.y) / this.#view.zoom];
  }

  #within(point) {
    return point.map((value, axis) => clamp(value, 0, this.#photo[axis]));
  }

  /** Puts a point of the photo at a point of the screen, as far as that keeps the photo in sight. */
  #place(point, at, wantedZoom) {
    const zoom = clamp(wantedZoom, this.#fitZoom, Math.max(6, 2 * this.#fitZoom));
    const [x, y] = [0, 1].map((axis) => {
      const spare = this.#box[axis] - this.#photo[axis] * zoom;
      return spare > -1 ? spare / 2 : clamp(at[axis] - point[axis] * zoom, spare - 2 * REACH_PX, 2 * REACH_PX);
    });
    this.#view = { zoom, x, y };
    this.redraw();
  }

  #resize({ width, height }) {
    if (!width || !height) return;
    const middle = this.#toPhoto(this.#box.map((side) => side / 2));
    const wasFitted = !this.#box[0] || this.#view.zoom <= this.#fitZoom * 1.001;
    this.#box = [width, height];
    const sharpness = Math.min(2, devicePixelRatio);
    Object.assign(this.canvas, { width: Math.round(width * sharpness), height: Math.round(height * sharpness) });
    if (this.#followed) this.focus(this.#followed);
    else this.#place(middle, [width / 2, height / 2], wasFitted ? 0 : this.#view.zoom);
    this.#paint();
  }

  #tap(at) {
    const point = this.#toPhoto(at);
    if (distance(point, this.#within(point)) > 0) return;
    this.#context.resetTransform();
    const gap = (object) => distance(point, object.centre) - object.radius;
    const near = this.objects.filter(
      (object) => distance(point, object.centre) < object.reach + REACH_PX / this.#view.zoom,
    );
    near.sort((a, b) => gap(a) - gap(b));
    const under = near.filter((object) => this.#context.isPointInPath(object.path, ...point));
    const hit = under.find((object) => object.counted) ?? under[0];
    this.tool.tap?.(point, hit ?? near[0], Boolean(hit));
  }

  #grabHandle(at) {
    const away = (handle) => distance(at, this.toScreen(handle.point));
    const [handle] = (this.tool.handles?.() ?? []).sort((a, b) => away(a) - away(b));
    if (!handle || away(handle) > REACH_PX + 4) return null;
    const [home, grabbed] = [handle.point, this.#toPhoto(at)];
    const magnify = (point) => {
      this.#magnified = point;
      this.redraw();
    };
    magnify(home);
    return {
      move: (to) => {
        magnify(this.#within(this.#toPhoto(to).map((value, axis) => home[axis] + value - grabbed[axis])));
        handle.move(this.#magnified);
      },
      drop: () => {
        magnify(null);
        handle.drop?.();
      },
      cancel: () => {
        magnify(null);
        handle.move(home);
      },
    };
  }

  #grabLasso(at) {
    if (!this.tool.lasso) return null;
    const points = (this.#lasso = [this.#within(this.#toPhoto(at))]);
    const cancel = () => {
      this.#lasso = null;
      this.#moving = false;
      this.redraw();
    };
    return {
      move: (to) => {
        const point = this.#within(this.#toPhoto(to));
        if (distance(point, points.at(-1)) * this.#view.zoom > 5) points.push(point);
        this.redraw();
      },
      drop: () => {
        cancel();
        if (points.length > 2) this.tool.lasso(points);
      },
      cancel,
    };
  }

  #takeSnapshot() {
    const zoom = Math.min(1, SNAPSHOT_PX / Math.max(...this.#photo));
    const canvas = h("canvas", { width: Math.ceil(this.#photo[0] * zoom), height: Math.ceil(this.#photo[1] * zoom) });
    const context = canvas.getContext("2d");
    context.scale(zoom, zoom);
    if (this.#image) context.drawImage(this.#image, 0, 0, ...this.#photo);
    for (const paint of [paintObjects, paintLabels])
      paint(context, this.objects, Math.min(4 / zoom, 1 / this.#fitZoom));
    return canvas;
  }

  #paint() {
    const [context, { zoom, x, y }] = [this.#context, this.#view];
    const [sharpness, px] = [this.canvas.width / this.#box[0] || 1, 1 / zoom];
    context.resetTransform();
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    context.setTransform(zoom * sharpness, 0, 0, zoom * sharpness, x * sharpness, y * sharpness);

    const [near, far] = [this.#toPhoto([0, 0]), this.#toPhoto(this.#box)];
    const inSight = this.objects.filter(({ centre, reach }) =>
      centre.every((value, axis) => value + reach > near[axis] && value - reach < far[axis]),
    );
    const isCrowded = inSight.length > LIVE_OBJECTS;
    if (isCrowded) this.#snapshot ??= this.#takeSnapshot();
    const isSharpEnough =
      this.#snapshot?.width >= this.#photo[0] * zoom * sharpness && inSight.length > 5 * LIVE_OBJECTS;
    if (isCrowded && (this.#moving || this.#lasso || this.#magnified || isSharpEnough)) {
      context.drawImage(this.#snapshot, 0, 0, ...this.#photo);
    } else {
      if (this.#image) context.drawImage(this.#image, 0, 0, ...this.#photo);
      paintObjects(context, inSight, px);
      paintLabels(context, this.tool.handles ? inSight.filter(({ id }) => !this.selected.has(id)) : inSight, px);
    }

    paintMissed(context, this.missed, px);
    const picked = inSight.filter(({ id }) => this.selected.has(id));
    if (picked.length) paintPicked(context, picked, this.#photo, px);
    this.tool.paint?.(context, px);
    if (this.#lasso) stroke(context, pathOf([this.#lasso]), HIGHLIGHT, 3 * px, [8 * px, 6 * px]);
    for (const handle of this.tool.handles?.() ?? []) paintHandle(context, handle.point, px);

    if (this.#magnified && this.#image) {
      context.setTransform(sharpness, 0, 0, sharpness, 0, 0);
      const left = this.toScreen(this.#magnified)[0] > this.#box[0] / 2 ? 8 : this.#box[0] - MAGNIFIER_PX - 8;
      paintMagnifier(context, this.#image, this.#photo[0], this.#magnified, zoom * 4, [left, 8], MAGNIFIER_PX);
    }
  }
}
