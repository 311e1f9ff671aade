// The board as something to point at: by mouse, by finger with a zoom, or by the arrow keys.

const TOO_SMALL_FOR_A_FINGER = 21; // pixels across one cell
const ZOOMED_CELL = 40;
const DOUBLE_TAP = 350; // milliseconds
const SVG = "http://www.w3.org/2000/svg";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function nearest(cells, cost) {
  const costs = cells.map((cell) => cost(centreOf(cell)));
  const least = Math.min(...costs);
  return least < Infinity ? cells[costs.indexOf(least)] : null;
}

export class Picture {
  #frame;
  #zoomButton;
  #cursor = null;
  #zoomedAt = -Infinity;
  #removable = [];

  // `onTap` gets the name of a cell or a link, and `onPoint` that of the keyboard's cell.
  constructor(frame, zoomButton, { onTap, onPoint }) {
    this.#frame = frame;
    this.#zoomButton = zoomButton;
    frame.tabIndex = 0;
    frame.setAttribute("role", "application");
    frame.setAttribute("aria-label", "The board. The arrow keys choose a cell, Enter tries it.");
    zoomButton.hidden = false;

    zoomButton.addEventListener("click", () => {
      if (this.#isZoomed) this.zoomOut();
      else this.#zoomIn(centreOf(this.#cursorCell ?? frame));
    });
    // A click leaves the focus off the board, so that the arrows go on stepping through the game.
    frame.addEventListener("mousedown", (event) => {
      event.preventDefault();
      document.activeElement?.blur();
    });
    frame.addEventListener("click", (event) => {
      // The zoom has moved the board under the second half of a double tap.
      if (event.timeStamp - this.#zoomedAt < DOUBLE_TAP) return;
      const target = this.#removable.length ? this.#linkNear(event) : event.target;
      const { move, link } = target?.dataset ?? {};
      if (!move && !link) return;
      this.#cursor = move ?? this.#cursor;
      const byFinger = event.pointerType === "touch" || matchMedia("(pointer: coarse)").matches;
      if (byFinger && !this.#isZoomed && this.#cellWidth < TOO_SMALL_FOR_A_FINGER) {
        this.#zoomIn(centreOf(target));
        this.#zoomedAt = event.timeStamp;
      }
      onTap(move ?? link);
    });
    frame.addEventListener("focus", () => this.#point(this.#cursorCell ?? this.#middleCell));
    frame.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey || !this.#cursorCell) return;
      if (event.key in ARROWS) {
        this.#point(this.#neighbour(...ARROWS[event.key]));
        onPoint(this.#cursor);
      } else if (event.key === "Enter" || event.key === " ") {
        onTap(this.#cursor);
      } else {
        return;
      }
      event.preventDefault();
    });
  }

  // For after each new drawing. While any side's links are to be removed, only those take a tap.
  redrawn(removableSides) {
    this.#removable = this.#linksOf(removableSides);
    for (const link of this.#frame.querySelectorAll("[data-link]")) {
      link.classList.toggle("removable", this.#removable.includes(link));
    }
    this.#cursorCell?.classList.add("cursor");
    this.#nameCells();
  }

  hasLinksOf(sides) {
    return this.#linksOf(sides).length > 0;
  }

  #linksOf(sides) {
    const links = [...this.#frame.querySelectorAll("[data-link]")];
    return links.filter((link) => sides.includes(Number(link.dataset.side)));
  }

  #linkNear({ clientX, clientY }) {
    const reach = this.#cellWidth;
    return nearest(this.#removable, ({ x, y }) => {
      const distance = Math.hypot(x - clientX, y - clientY);
      return distance < reach ? distance : Infinity;
    });
  }

  // The margins with the coordinates are out of sight in a zoom, so each cell gets its name.
  #nameCells() {
    const svg = this.#frame.querySelector("svg");
    if (!this.#isZoomed || svg.querySelector(".names")) return;
    const names = document.createElementNS(SVG, "g");
    names.classList.add("names");
    for (const cell of this.#cells) {
      const { x, y, width, height } = cell.getBBox();
      const name = names.appendChild(document.createElementNS(SVG, "text"));
      name.setAttribute("x", x + width / 2);
      name.setAttribute("y", y + height * 0.87);
      name.setAttribute("font-size", width * 0.25);
      name.textContent = cell.dataset.move;
    }
    svg.insertBefore(names, svg.querySelector("g"));
  }

  zoomOut() {
    this.#frame.classList.remove("zoomed");
    this.#zoomButton.textContent = "Zoom in";
  }

  // The point stays where it is on the screen, unless that is so near the edge as to hide its
  // neighbours.
  #zoomIn(point) {
    const frame = this.#frame;
    const svg = frame.querySelector("svg");
    const matrix = svg.getScreenCTM();
    const onBoard = new DOMPoint(point.x, point.y).matrixTransform(matrix.inverse());
    const factor = Math.max(1.6, ZOOMED_CELL / this.#cellWidth);
    frame.style.setProperty("--window-height", `${frame.offsetHeight}px`);
    frame.style.setProperty("--zoomed-width", `${svg.viewBox.baseVal.width * matrix.a * factor}px`);
    frame.classList.add("zoomed");
    this.#zoomButton.textContent = "Whole board";
    this.#nameCells();
    const now = onBoard.matrixTransform(svg.getScreenCTM());
    const { left, right, top, bottom } = frame.getBoundingClientRect();
    const room = 2 * ZOOMED_CELL;
    const within = (value, low, high) => Math.max(low + room, Math.min(high - room, value));
    frame.scrollBy(now.x - within(point.x, left, right), now.y - within(point.y, top, bottom));
  }

  #point(cell) {
    if (!cell) return;
    this.#cursorCell?.classList.remove("cursor");
    this.#cursor = cell.dataset.move;
    cell.classList.add("cursor");
    if (this.#isZoomed) cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #neighbour(across, down) {
    const from = centreOf(this.#cursorCell);
    return nearest(this.#cells, ({ x, y }) => {
      const ahead = (x - from.x) * across + (y - from.y) * down;
      const aside = (x - from.x) * down + (y - from.y) * across;
      // Of two hexagons equally far aside, up undoes down.
      return ahead > 1 && Math.abs(aside) < ahead ? ahead + Math.abs(aside - 0.5) : Infinity;
    });
  }

  get #isZoomed() {
    return this.#frame.classList.contains("zoomed");
  }

  get #cells() {
    return [...this.#frame.querySelectorAll("[data-move]")];
  }

  get #cellWidth() {
    return this.#cells[0]?.getBoundingClientRect().width ?? ZOOMED_CELL;
  }

  get #cursorCell() {
    return this.#cells.find((cell) => cell.dataset.move === this.#cursor);
  }

  get #middleCell() {
    const middle = centreOf(this.#frame);
    return nearest(this.#cells, ({ x, y }) => Math.hypot(x - middle.x, y - middle.y));
  }
}
