// One open tally: what the box last said of it, and what the user has picked. It tells of changes by events:
// "tally" for new figures or another photo, and "pick" for a new selection.

import { get, pause, post, query } from "../api.js";
import { sendEdit } from "../edits.js";
import { isGoing, outbox, waiting } from "../outbox.js";
import { patchOf, pathOf } from "../picture/paint.js";

const WATCH_MS = 3000;
const WAIT_S = 20;

export class Session extends EventTarget {
  /** The last view that had figures stays while more is measured, so `isMeasuring` tells of the present one. */
  view = null;
  latest = null;
  problem = null;
  objects = [];
  missed = [];
  picked = new Set();
  #photoId;
  #table;
  #wake;
  #outlines = new Map();

  constructor(id, signal) {
    super();
    Object.assign(this, { id, signal, address: `/api/tallies/${id}` });
    outbox.addEventListener("sent", ({ detail }) => detail === id && this.refresh(), { signal });
    document.addEventListener("visibilitychange", () => this.refresh(), { signal });
  }

  /** The one that the view has in full. */
  get photo() {
    return this.view.photos.find(({ id }) => id === this.view.shown);
  }

  get isMeasuring() {
    return this.latest?.state === "queued";
  }

  get pickedObjects() {
    return this.objects.filter(({ id }) => this.picked.has(id));
  }

  on(names, listener) {
    for (const name of names.split(" ")) this.addEventListener(name, listener, { signal: this.signal });
  }

  pick(objects) {
    this.picked = new Set(objects.map(({ id }) => id));
    this.dispatchEvent(new Event("pick"));
  }

  async showPhoto(photoId) {
    if (photoId === this.#photoId) return;
    const view = await get(`${this.address}/view?${query({ photo: photoId })}`);
    this.#photoId = photoId;
    await this.#take(view);
  }

  /** The table of all counted objects. A sweep's is long, so it is fetched only when it is looked at. */
  async objectTable() {
    const { photos, version } = this.view;
    if (photos.length === 1) return this.photo.table;
    if (this.#table?.version !== version) this.#table = { version, table: await get(`${this.address}/objects`) };
    return this.#table.table;
  }

  async edit(request, told) {
    try {
      const whole = { photo: this.photo.id, revision: this.view.revision, ...request };
      await this.#take(await sendEdit(this.id, whole, told));
    } catch (error) {
      if (error.code === "conflict") await this.#fetch(false);
      throw error;
    } finally {
      this.refresh();
    }
  }

  /** `edit` for a form or a tool, which shows the tally as it was when it opened, until it is told of a clash. */
  editor() {
    let { revision } = this.view;
    return async (request, told) => {
      try {
        await this.edit({ revision, ...request }, told);
        ({ revision } = this.latest);
      } catch (error) {
        if (error.code === "conflict") ({ revision } = this.latest);
        throw error;
      }
    };
  }

  async retry() {
    await this.#take(await post(`${this.address}/retry`));
    this.refresh();
  }

  refresh() {
    this.#wake?.();
  }

  /** Follows the worker, and other phones, until the screen is left. */
  async watch() {
    while (!this.signal.aborted) {
      const woken = new Promise((resolve) => {
        this.#wake = resolve;
      });
      const before = this.latest?.version;
      const isUnsent = !this.view && waiting.some((item) => item.id === this.id && isGoing(item));
      if (!isUnsent && !(document.hidden && this.view)) await this.#fetch();
      const isFresh = this.isMeasuring && this.latest.version !== before;
      if (!isFresh) await Promise.race([woken, pause(this.isMeasuring && !this.problem ? 200 : WATCH_MS)]);
    }
  }

  async #fetch(mayWait = true) {
    try {
      const wait = this.isMeasuring && mayWait ? (this.latest.photos.length > 1 ? 1 : WAIT_S) : 0;
      const view = await get(
        `${this.address}/view?${query({ wait, photo: this.#photoId, unless: this.problem ? null : this.latest?.version })}`,
      );
      if (view) await this.#take(view);
    } catch (error) {
      if (!error.code) throw error;
      this.problem = error;
      this.dispatchEvent(new Event("problem"));
    }
  }

  async #take(view) {
    if (view.revision < this.latest?.revision) return; // It was overtaken on its way.
    const isOfAnother = view.shown !== this.#photoId && view.photos.some(({ id }) => id === this.#photoId);
    if (isOfAnother) return this.#take(await get(`${this.address}/view?${query({ photo: this.#photoId })}`));
    [this.latest, this.problem, this.#photoId] = [view, null, view.shown];
    if (!this.isMeasuring || !this.view?.summary || view.shown !== this.view.shown) this.view = view;
    await this.#announce();
  }

  async #announce() {
    const key = this.photo.result_key;
    if (key && !this.#outlines.has(key)) {
      const shapes = Object.entries(await get(`${this.address}/outlines/${key}`));
      this.#outlines.set(key, Object.fromEntries(shapes.map(([name, shape]) => [name, drawable(shape)])));
    }
    if (key !== this.photo.result_key) return;
    this.objects = this.view.summary && key ? objectsOf(this.photo, this.#outlines.get(key)) : [];
    this.missed = Object.entries(this.photo.missed).map(([number, discs]) => ({
      number: Number(number),
      ...patchOf(discs),
    }));
    this.picked = new Set(this.pickedObjects.map(({ id }) => id));
    this.dispatchEvent(new Event("tally"));
  }
}

function objectsOf(photo, automatic) {
  const reshaped = Object.entries(photo.shapes).map(([name, shape]) => [name, drawable(shape)]);
  return Object.entries({ ...automatic, ...Object.fromEntries(reshaped) }).map(([name, shape]) => {
    const told = photo.objects[name];
    return { id: `${photo.result_key}.${name}`, counted: true, cull: told.marks?.cull, ...shape, ...told };
  });
}

function drawable({ rings, midline }) {
  const [ring] = rings;
  let [area, x, y] = [0, 0, 0];
  ring.forEach(([x0, y0], place) => {
    const [x1, y1] = ring[(place + 1) % ring.length];
    const swept = x0 * y1 - x1 * y0;
    [area, x, y] = [area + swept / 2, x + (x0 + x1) * swept, y + (y0 + y1) * swept];
  });
  const centre = area ? [x / (6 * area), y / (6 * area)] : ring[0];
  const reach = Math.max(1, ...rings.flat().map((point) => Math.hypot(point[0] - centre[0], point[1] - centre[1])));
  return { rings, midline, centre, reach, radius: Math.sqrt(Math.abs(area) / Math.PI), path: pathOf(rings) };
}
