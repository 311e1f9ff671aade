// The script of every page with a board: games, lessons, puzzles and reviews.
//
// There is one state. What the reader or the server does changes it, and `draw` then shows it.

import { draw, scrollOn } from "./draw.js";
import { Picture } from "./picture.js";
import { takeKey } from "./reply.js";
import { fieldsOf, Server } from "./server.js";
import { byId, remember, rememberForGood, withQuery } from "./site.js";
import { allowSound } from "./sound.js";
import { isChoosing, pageIn, seatOf, shownMove, sideToShow } from "./state.js";

/** @typedef {import("./state.js").State} State */

/** @type {Record<string, string>} */
const STEP_KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };
const KEPT = `kept ${location.pathname}`;
const READ = `read ${location.pathname}`;

const state = firstState();
const picture = new Picture(byId("picture"), {
  onTap: tapPicture,
  onPoint: (cursor) => update({ cursor }),
});
const server = new Server(state, update);

/** A phone may reload a tab at any time, so the move in mind and the typed text are kept.
 * @returns {State} */
function firstState() {
  const page = /** @type {import("./state.js").Page} */ (pageIn(document));
  const { game, tried } = page.facts;
  const kept = remember(KEPT);
  const isSameReader = kept !== null && game && kept.seat === game.seat;
  const hasDraft = isSameReader && kept.here && kept.moment === game.moment && !tried;
  const told = remember("told");
  remember("told", null);
  return {
    page,
    steps: hasDraft && game.isLatest ? [{ href: kept.here }] : [],
    isStale: false,
    forms: {},
    unsent: isSameReader ? kept.unsent : {},
    remark: told ? { text: told, kind: "note", isNew: false } : null,
    hasLostStream: false,
    hasLostPage: false,
    isSignedOut: false,
    offered: game?.ownOffer ?? null,
    guarded: [],
    clocks: null,
    isOpponentHere: false,
    messageRead: rememberForGood(READ) ?? 0,
    key: game ? takeKey() : null,
    zoom: null,
    hasSmallCells: false,
    cursor: null,
    analysis: null,
    switches: { sound: true, ...rememberForGood("switches") },
  };
}

/** @param {Partial<State>} changes */
function update(changes) {
  const hadNote = state.remark?.text;
  Object.assign(state, changes);
  draw(state, picture);
  if (state.remark?.kind === "note" && !hadNote) byId("told").scrollIntoView({ block: "nearest" });
  const { game, tried, here } = state.page.facts;
  if (!game || state.isSignedOut) return;
  const draft = tried && game.isLatest && seatOf(state) !== null ? here : null;
  remember(KEPT, { seat: game.seat, moment: game.moment, here: draft, unsent: state.unsent });
}

/** @param {string} name @param {State["zoom"]} zoom */
function tapPicture(name, zoom) {
  const { game, takesTaps } = state.page.facts;
  const { removing, exploring, oneTap } = state.switches;
  // In a live game, a hasty tap must not put the opponent's piece on the board.
  const isEarly =
    game?.isLive && game.stage === "open" && game.seat === 1 - game.turn && !exploring;
  if (!takesTaps || isEarly || "play" in state.forms) return;
  const playsAtOnce = oneTap && game?.isLive && game.seat !== null && isChoosing(state);
  state.switches = { ...state.switches, removing: false };
  if (zoom && !playsAtOnce) state.zoom = zoom;
  const side = removing ? undefined : sideToShow(state, name);
  server.go({ tap: name, side, instead: isChoosing(state) });
  if (playsAtOnce && shownMove(state) === name)
    submit(/** @type {HTMLFormElement} */ (byId("play")));
}

/** @param {HTMLFormElement} form */
function submit(form) {
  if (form.querySelector("[aria-disabled]")) return;
  if (form.id === "line") server.go({ href: withQuery(form.action, fieldsOf(form)).href });
  else server.send(form);
}

/** @param {string} name @param {boolean} isByKeyboard */
function flip(name, isByKeyboard) {
  update({ switches: { ...state.switches, [name]: !state.switches[name] } });
  const { oneTap, sound, removing } = state.switches;
  rememberForGood("switches", { oneTap, sound });
  server.analyse();
  if (removing && isByKeyboard) byId("picture").focus();
}

function readChat() {
  const { lastMessage = 0 } = state.page.facts.game ?? {};
  if (lastMessage > state.messageRead) update({ messageRead: rememberForGood(READ, lastMessage) });
}

function measureCells() {
  if (!state.zoom) update({ hasSmallCells: picture.hasSmallCells });
}

byId("view").addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const control = /** @type {HTMLElement | null} */ (target.closest("a, button"));
  const graph = /** @type {HTMLElement | null} */ (target.closest("#graph"));
  if (state.page.facts.game?.isLive) allowSound();
  if (target.closest("#talk, #unread")) readChat();
  if (graph && target.dataset.move) {
    server.go({ href: withQuery(state.page.facts.untried, { at: target.dataset.move }).href });
  }
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const { tap, go, switch: switched } = control.dataset;
  if (control.ariaDisabled) return event.preventDefault();
  if (tap) server.go({ tap, instead: isChoosing(state) });
  else if (go !== undefined)
    server.go({ id: control.id, href: control.getAttribute("href") ?? "" });
  else if (switched) flip(switched, event.detail === 0);
  else if (control.id === "zoom")
    update({ zoom: state.zoom ? null : picture.zoomOn(chosenCell()) });
  else if (control.id === "unread") byId("talk").scrollIntoView({ block: "center" });
  else if (control.id === "dismiss") update({ remark: null });
  else return;
  event.preventDefault();
  // What a link further down has drawn would be out of sight.
  if (go !== undefined) byId("picture").scrollIntoView({ block: "nearest" });
});

const chosenCell = () => state.page.facts.lastTried[0];

byId("view").addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if ("leaves" in form.dataset) return;
  event.preventDefault();
  submit(form);
});

byId("view").addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement && "keep" in target.dataset)) return;
  update({ unsent: { ...state.unsent, [target.id]: target.value } });
  readChat();
});

document.addEventListener("keydown", (event) => {
  const id = STEP_KEYS[event.key];
  const href = id && byId(id)?.getAttribute("href");
  const isTaken = event.defaultPrevented || event.target instanceof HTMLInputElement;
  if (state.page.facts.game?.isLive) allowSound();
  if (event.key === "Escape" && state.switches.removing) flip("removing", false);
  if (!href || isTaken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  server.go({ id, href });
});

addEventListener("scroll", () => {
  if (byId("chat")?.getBoundingClientRect().bottom < innerHeight) readChat();
});

// The link of a newer mail, opened in this same tab.
addEventListener("hashchange", () => {
  const { game } = state.page.facts;
  if (!game || location.hash === "#main") return;
  state.key = takeKey() ?? state.key;
  server.go({ href: game.latest });
});

addEventListener("resize", measureCells);
server.start();
measureCells();
for (const list of document.querySelectorAll("[data-follows]")) scrollOn(list);
if (state.page.facts.game?.isLive) setInterval(() => draw(state, picture), 250);
