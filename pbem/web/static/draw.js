// Draws the state: the server's page, with what only the browser knows filled in.
//
// In the templates, `data-if` and `data-unless` list conditions that keep or drop an element,
// `data-text` names its text, and `data-needs` is the condition on which a button works.

import { morph } from "./morph.js";
import { mailto } from "./reply.js";
import { byId, withQuery } from "./site.js";
import {
  isChoosing,
  isOffline,
  isOwnTurn,
  mayMove,
  removableSides,
  seatOf,
  secondsLeft,
  shownAnalysis,
  shownMove,
} from "./state.js";

/** @typedef {import("./state.js").State} State */

const LOW_SECONDS = 20;

/** @param {State} state @param {import("./picture.js").Picture} picture */
export function draw(state, picture) {
  drawPicture(state, picture);
  const conditions = conditionsOf(state, picture);
  const view = /** @type {HTMLElement} */ (state.page.view.cloneNode(true));
  applyConditions(view, conditions);
  fillIn(view, state, textsOf(state, picture));

  const focused = document.activeElement;
  const isByKeyboard = focused?.matches(":focus-visible");
  const lists = [...document.querySelectorAll("[data-follows]")];
  const before = lists.map((list) => list.innerHTML);
  morph(byId("view"), view);
  if (!focused?.isConnected) byId(isByKeyboard ? "picture" : "bar").focus({ preventScroll: true });
  for (const [index, list] of lists.entries()) if (list.innerHTML !== before[index]) scrollOn(list);

  const title = (conditions.unread ? "✉ " : "") + state.page.title;
  if (document.title !== title) document.title = title;
  // What a player has in mind stays out of the address bar, and so out of a link that they share.
  const { here, untried, game } = state.page.facts;
  const isSecret = !game || (seatOf(state) !== null && game.stage === "open");
  const address = withQuery(isSecret ? untried : here).href;
  if (address !== location.href) history.replaceState(null, "", address);
}

/** Show a list's current line, or else its end.
 * @param {Element} list */
export function scrollOn(list) {
  const line = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
  list.scrollTop = line ? line.offsetTop - 2 * line.offsetHeight : list.scrollHeight;
}

/** @param {State} state @param {import("./picture.js").Picture} picture */
function drawPicture(state, picture) {
  const { facts } = state.page;
  const taps = state.steps.filter((step) => step.side !== undefined);
  picture.draw({
    markup: state.page.picture,
    pieces: facts.move && taps.some((step) => step.instead) ? state.page.before : null,
    advice: shownAnalysis(state)?.moves ?? [],
    tapped: taps.map(({ tap = "", side = 0 }) => ({
      cells: facts.spaces.find((space) => space.includes(tap)) ?? [tap],
      colour: facts.colours[side],
      fillsCells: facts.spaces.length > 0,
    })),
    isTrial: facts.tried + taps.length > 0 && !isChoosing(state),
    removableSides: state.switches.removing ? removableSides(state) : [],
    cursor: state.cursor,
    zoom: state.zoom,
  });
}

/** @param {State} state @param {import("./picture.js").Picture} picture
 * @returns {Record<string, boolean>} */
function conditionsOf(state, picture) {
  const { game, tried } = state.page.facts;
  const seat = seatOf(state);
  const isOpen = game?.stage === "open";
  return {
    ...state.switches,
    script: true,
    mayMove: mayMove(state),
    choosing: isChoosing(state),
    chosen: shownMove(state) !== null,
    analysed: shownAnalysis(state) !== null,
    tried: tried > 0 || state.steps.some((step) => step.tap),
    waiting: state.steps.length > 0,
    sending: "play" in state.forms,
    ownTurn: isOwnTurn(state),
    theirTurn: isOpen && seat !== null && !isOwnTurn(state),
    onlooker: isOpen && seat === null,
    offline: isOffline(state) && !state.isSignedOut,
    signedOut: state.isSignedOut,
    refused: state.remark !== null && state.remark.kind !== "note",
    hasLinks: picture.hasLinksOf(removableSides(state)),
    smallCells: state.hasSmallCells,
    zoomed: state.zoom !== null,
    opponentHere: state.isOpponentHere,
    unread: (game?.lastMessage ?? 0) > state.messageRead,
  };
}

/** @param {HTMLElement} view @param {string} selector */
const all = (view, selector) => /** @type {HTMLElement[]} */ ([...view.querySelectorAll(selector)]);

/** @param {HTMLElement} view @param {Record<string, boolean>} conditions */
function applyConditions(view, conditions) {
  const holds = (names = "") =>
    names
      .split(" ")
      .filter(Boolean)
      .map((name) => conditions[name]);
  for (const part of all(view, "[data-if], [data-unless]")) {
    const isShown =
      holds(part.dataset.if).every(Boolean) && !holds(part.dataset.unless).some(Boolean);
    if (isShown) part.hidden = false;
    else part.remove();
  }
  for (const button of all(view, "[data-needs]")) {
    button.ariaDisabled = holds(button.dataset.needs).every(Boolean) ? null : "true";
  }
  for (const button of all(view, "[role=switch]")) {
    button.ariaChecked = String(Boolean(conditions[button.dataset.switch ?? ""]));
  }
}

/** @param {State} state @param {import("./picture.js").Picture} picture
 * @returns {Record<string, string>} */
function textsOf(state, picture) {
  const { words, pieces, game } = state.page.facts;
  const { remark, cursor } = state;
  const move = shownMove(state) ?? "";
  const cell = /^[a-z]+\d+/.exec(move)?.[0] ?? "";
  const say = (/** @type {string} */ name, place = "") => words[name].replace("{}", place);

  function underCursor(/** @type {string} */ name) {
    const ends = name.match(/[a-z]+\d+/g) ?? [];
    if (ends.length > 1) return say("link", ends.join("–"));
    const linked = picture.holesLinkedTo(name).join(", ");
    const side = pieces.findIndex((cells) => cells.includes(name));
    return `${name}: ${say(`side${side}`)}. ${linked && say("linked", linked)}`;
  }

  return {
    move,
    cell,
    play: say(cell ? "playCell" : "play", cell),
    send: game ? say(cell ? "sendCell" : "send", cell) : "",
    note: remark?.kind === "note" ? remark.text : "",
    analysis: shownAnalysis(state)?.text ?? "",
    refusal: remark?.text ?? "",
    cursor: cursor ? underCursor(cursor) : "",
  };
}

/** @param {HTMLElement} view @param {State} state @param {Record<string, string>} texts */
function fillIn(view, state, texts) {
  const { game } = state.page.facts;
  for (const part of all(view, "[data-text]")) part.textContent = texts[part.dataset.text ?? ""];
  for (const field of all(view, "[data-move-field]")) field.setAttribute("value", texts.move);
  for (const field of all(view, "[data-keep]")) {
    field.setAttribute("value", state.unsent[field.id] ?? "");
  }
  if (game && state.key && texts.move) {
    view.querySelector("#send")?.setAttribute("href", mailto(game.mailbox, state.key, texts.move));
  }
  const busy = Object.keys(state.forms).map((id) => `#${id} button`);
  const idle = [...busy, ...state.guarded.map((id) => `#${id}, #${id} button`)];
  if (state.steps.length) idle.push("#plan button");
  for (const button of idle.length ? all(view, idle.join()) : []) button.ariaDisabled = "true";

  for (const face of all(view, "[data-clock]")) {
    const seconds = Math.ceil(secondsLeft(state, Number(face.dataset.clock)));
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    face.textContent = isOffline(state) || state.isSignedOut ? "?:??" : time;
    face.classList.toggle("low", seconds < LOW_SECONDS);
  }
}
