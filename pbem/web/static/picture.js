// The board as something to point at: by mouse, by finger with a zoom, or by the arrow keys.

const TOO_SMALL_FOR_A_FINGER = 18; // pixels across one cell
const SMALL_CELL = 30;
const ZOOMED_CELL = 44;
const DOUBLE_TAP = 400; // milliseconds
const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {SVGPolygonElement} Target A cell or a link. */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {import("./state.js").State["zoom"]} Zoom */

/**
 * @typedef {object} Drawing
 * @property {string} markup The server's picture.
 * @property {string | null} pieces To show in place of that picture's own.
 * @property {{move: string, chance: number}[]} advice The computer's moves, the best first.
 * @property {{cells: string[], colour: string, fillsCells: boolean}[]} tapped Not yet in it.
 * @property {boolean} isTrial Whether it shows a line that is only tried out.
 * @property {number[]} removableSides While there are any, only their links take a tap.
 * @property {string | null} cursor
 * @property {Zoom} zoom
 */

/** @param {Target} target */
const nameOf = (target) => target.dataset.move ?? target.dataset.link ?? "";

/** @param {Element} element @returns {Point} */
function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** @param {Target[]} targets @param {(centre: Point) => number} cost */
function nearest(targets, cost) {
  const costs = targets.map((target) => cost(centreOf(target)));
  const least = Math.min(...costs);
  return least < Infinity ? targets[costs.indexOf(least)] : undefined;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

export class Picture {
  #frame;
  /** @type {Partial<Drawing>} */
  #drawn = {};
  /** @type {Target[]} */
  #removable = [];
  #lastTap = { at: -Infinity, x: 0, y: 0, movedBoard: false };

  /**
   * @param {HTMLElement} frame
   * @param {object} user
   * @param {(name: string, zoom: Zoom) => void} user.onTap With a zoom where a finger needs one.
   * @param {(name: string) => void} user.onPoint For the keyboard's cell or link.
   */
  constructor(frame, { onTap, onPoint }) {
    this.#frame = frame;
    frame.tabIndex = 0;
    frame.role = "application";
    frame.ariaLabel = frame.dataset.label ?? "";

    // A click leaves the focus off the board, so that the arrows go on stepping through the game.
    frame.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    frame.addEventListener("click", (event) => {
      const target = this.#targetOf(event);
      if (!target || this.#isDoubleTap(event)) return;
      const isByFinger = event.pointerType === "touch" || matchMedia("(pointer: coarse)").matches;
      const needsZoom = isByFinger && this.#cellWidth < TOO_SMALL_FOR_A_FINGER;
      const { zoom } = this.#drawn;
      onTap(nameOf(target), needsZoom ? { cell: nameOf(target), ...centreOf(target) } : null);
      const movedBoard = zoom !== this.#drawn.zoom;
      this.#lastTap = { at: event.timeStamp, x: event.clientX, y: event.clientY, movedBoard };
    });
    frame.addEventListener("focus", () => onPoint(nameOf(this.#cursor ?? this.#middle)));
    frame.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const cursor = this.#cursor ?? this.#middle;
      if (event.key in ARROWS)
        onPoint(nameOf(this.#neighbour(cursor, ARROWS[event.key]) ?? cursor));
      else if (event.key === "Enter" || event.key === " ") onTap(nameOf(cursor), null);
      else return;
      event.preventDefault();
    });
  }

  /** @param {Drawing} drawing */
  draw(drawing) {
    const [frame, before] = [this.#frame, this.#drawn];
    this.#drawn = drawing;
    frame.classList.toggle("trial", drawing.isTrial);
    if (drawing.markup !== before.markup) {
      const { scrollLeft, scrollTop } = frame;
      frame.innerHTML = drawing.markup;
      const layers = ["before", "tapped", "advice"].map((name) => shape("g", { class: name }));
      this.#layer("pieces").after(...layers);
      if (before.zoom) frame.scrollTo(scrollLeft, scrollTop);
    }
    if (drawing.markup !== before.markup || drawing.pieces !== before.pieces) {
      this.#layer("before").innerHTML = drawing.pieces ?? "";
      this.#layer("pieces").setAttribute("display", drawing.pieces === null ? "inline" : "none");
    }
    this.#layer("tapped").replaceChildren(...drawing.tapped.flatMap((each) => this.#piece(each)));
    const advice = drawing.advice.map((each, rank) => this.#advice(each, rank));
    this.#layer("advice").replaceChildren(...advice.reverse().flat());
    this.#removable = this.#linksOf(drawing.removableSides);
    for (const link of this.#all("[data-link]")) {
      link.classList.toggle("removable", this.#removable.includes(link));
    }
    frame.querySelector(".cursor")?.classList.remove("cursor");
    this.#cursor?.classList.add("cursor");
    if (drawing.zoom !== before.zoom) this.#zoom(drawing.zoom);
    if (!drawing.zoom) return;
    this.#nameCells();
    if (drawing.cursor !== before.cursor) this.#cursor?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number[]} sides */
  hasLinksOf(sides) {
    return this.#linksOf(sides).length > 0;
  }

  /** @param {string} hole */
  holesLinkedTo(hole) {
    /** @type {string[][]} */
    const links = this.#all("[data-link]").map((link) => nameOf(link).match(/[a-z]+\d+/g) ?? []);
    return links.filter((ends) => ends.includes(hole)).map((ends) => ends[1 - ends.indexOf(hole)]);
  }

  get hasSmallCells() {
    return this.#cellWidth < SMALL_CELL;
  }

  /** @param {string} [cell] Or else the middle of the board. @returns {Zoom} */
  zoomOn(cell) {
    return { cell: nameOf(this.#find(cell) ?? this.#middle), ...centreOf(this.#frame) };
  }

  /** @param {Drawing["tapped"][0]} piece */
  #piece({ cells, colour, fillsCells }) {
    return cells.flatMap((name) => {
      const points = [...(this.#find(name)?.points ?? [])];
      if (fillsCells) {
        const outline = points.map(({ x, y }) => `${x},${y}`).join(" ");
        return shape("polygon", { class: colour, points: outline });
      }
      const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
      const [cx, cy] = [xs, ys].map((each) => (Math.min(...each) + Math.max(...each)) / 2);
      const width = Math.max(...xs) - Math.min(...xs);
      return [
        shape("circle", { class: "halo", cx, cy, r: width * 0.55 }),
        shape("circle", { class: colour, cx, cy, r: width * 0.34 }),
      ];
    });
  }

  /** @param {Drawing["advice"][0]} advice @param {number} rank */
  #advice({ move, chance }, rank) {
    const box = this.#find(/^[a-z]+\d+/.exec(move)?.[0])?.getBBox();
    if (!box) return [];
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const r = Math.max(14, box.width * 0.42);
    const kind = rank ? "" : "best";
    const label = shape("text", { class: kind, x, y: y + r * 0.33, "font-size": r * 0.95 });
    label.textContent = `${Math.round(100 * chance)}`;
    return [shape("circle", { class: kind, cx: x, cy: y, r }), label];
  }

  /** @param {MouseEvent} event */
  #targetOf({ target, clientX, clientY }) {
    if (!this.#removable.length) {
      return target instanceof SVGPolygonElement && target.dataset.move ? target : undefined;
    }
    const reach = this.#cellWidth;
    return nearest(this.#removable, ({ x, y }) => {
      const distance = Math.hypot(x - clientX, y - clientY);
      return distance < reach ? distance : Infinity;
    });
  }

  /** A zoom moves the board under the second half of a double tap.
   * @param {MouseEvent} event */
  #isDoubleTap({ timeStamp, clientX, clientY }) {
    const { at, x, y, movedBoard } = this.#lastTap;
    return movedBoard && timeStamp - at < DOUBLE_TAP && Math.hypot(clientX - x, clientY - y) < 24;
  }

  // The margins with the coordinates are out of sight in a zoom, so each cell gets its name.
  #nameCells() {
    if (this.#layer("names")) return;
    const names = this.#all("[data-move]").map((cell) => {
      const { x, y, width, height } = cell.getBBox();
      const place = { x: x + width / 2, y: y + height * 0.9, "font-size": width * 0.27 };
      return Object.assign(shape("text", place), { textContent: nameOf(cell) });
    });
    const layer = shape("g", { class: "names", "aria-hidden": "true" });
    layer.append(...names);
    this.#layer("pieces").before(layer);
  }

  /** The cell stays where it is, unless that is so near the edge as to hide its neighbours.
   * @param {Zoom} zoom */
  #zoom(zoom) {
    const frame = this.#frame;
    frame.classList.remove("zoomed");
    const cell = zoom && this.#find(zoom.cell);
    if (!cell) return;
    const scale =
      Math.max(1.6 * this.#cellWidth, ZOOMED_CELL) / this.#all("[data-move]")[0].getBBox().width;
    frame.style.setProperty(
      "--zoomed-width",
      `${(cell.ownerSVGElement?.viewBox.baseVal.width ?? 0) * scale}px`,
    );
    frame.classList.add("zoomed");
    const now = centreOf(cell);
    const { left, right, top, bottom } = frame.getBoundingClientRect();
    const room = 2 * ZOOMED_CELL;
    const x = Math.max(left + room, Math.min(right - room, zoom.x));
    const y = Math.max(top + room, Math.min(bottom - room, zoom.y));
    frame.scrollBy(now.x - x, now.y - y);
  }

  /** Links lie anywhere, so the arrows take them in turn.
   * @param {Target} cursor @param {number[]} direction */
  #neighbour(cursor, [across, down]) {
    const links = this.#removable;
    if (links.length) return links.at((links.indexOf(cursor) + across + down) % links.length);
    const from = centreOf(cursor);
    return nearest(this.#pointable, ({ x, y }) => {
      const ahead = (x - from.x) * across + (y - from.y) * down;
      const aside = (x - from.x) * down + (y - from.y) * across;
      // Of two hexagons equally far aside, up undoes down.
      return ahead > 1 && Math.abs(aside) < ahead ? ahead + Math.abs(aside - 0.5) : Infinity;
    });
  }

  /** @param {string} selector */
  #all(selector) {
    return /** @type {Target[]} */ ([...this.#frame.querySelectorAll(selector)]);
  }

  /** @param {string} name */
  #layer(name) {
    return this.#all(`g.${name}`)[0];
  }

  /** @param {string | null} [name] */
  #find(name) {
    return this.#all(`[data-move="${name}"], [data-link="${name}"]`).at(0);
  }

  /** @param {number[]} sides */
  #linksOf(sides) {
    return this.#all("[data-link]").filter((link) => sides.includes(Number(link.dataset.side)));
  }

  get #pointable() {
    return this.#removable.length ? this.#removable : this.#all("[data-move]");
  }

  get #cursor() {
    return this.#pointable.find((target) => nameOf(target) === this.#drawn.cursor);
  }

  get #middle() {
    const middle = centreOf(this.#frame);
    const distance = (/** @type {Point} */ { x, y }) => Math.hypot(x - middle.x, y - middle.y);
    return /** @type {Target} */ (nearest(this.#pointable, distance));
  }

  get #cellWidth() {
    return this.#all("[data-move]")[0].getBoundingClientRect().width;
  }
}
