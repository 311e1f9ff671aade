// All that a page with a board knows, and what follows from it. No rule of a game is here.

/**
 * What the server says of the position that it drew. See position_view.py.
 * @typedef {object} Facts
 * @property {string} here The link that draws the same again.
 * @property {string} untried The same without the moves that are tried out.
 * @property {boolean} takesTaps
 * @property {number} tried How many moves are tried out.
 * @property {string | null} move The move that is tried out, if there is just one.
 * @property {boolean} changesLinks
 * @property {number} firstSide Who makes the first move that is tried out.
 * @property {number} nextSide
 * @property {number[]} linkSides Whose links may be removed.
 * @property {string[]} colours
 * @property {string[][]} pieces Each side's cells.
 * @property {string[]} lastTried The cells that the last move tried has filled.
 * @property {string[][]} spaces Those of more than one cell.
 * @property {Record<string, string>} words
 * @property {Game} [game] Only on a board's page.
 */

/**
 * @typedef {object} Game
 * @property {string} moment Changes with the position, and when the game begins or ends.
 * @property {string} stamp Changes with anything that the page shows.
 * @property {number} revision
 * @property {number} turns
 * @property {string} stage
 * @property {number} turn
 * @property {number | null} seat That of the player who is signed in.
 * @property {boolean} isLatest
 * @property {boolean} isLive
 * @property {boolean} goesOn Whether a move leads on to the next board that waits.
 * @property {string | null} ownOffer
 * @property {number} lastMessage The chat's last line, if that is the opponent's.
 * @property {(number | null)[]} clocks
 * @property {number | null} running
 * @property {string} latest
 * @property {string} events
 * @property {{url: string, fields: Record<string, string>} | null} analysis How to ask for one.
 * @property {import("./reply.js").Mailbox} mailbox
 */

/** @typedef {{view: Element, picture: string, before: string, title: string, facts: Facts}} Page */

/**
 * Something to ask the server to draw: a tap, with the `side` of its piece if the cell is free, or
 * a link. A link with an `id` is looked up when its turn comes, so that quick steps all count.
 * @typedef {{tap?: string, side?: number, instead?: boolean, href?: string, id?: string}} Step
 */

/**
 * @typedef {object} State
 * @property {Page} page As the server last drew it.
 * @property {Step[]} steps What the server has yet to draw.
 * @property {boolean} isStale Whether the server would draw the page otherwise by now.
 * @property {Record<string, "sent" | "done">} forms By id, until the page shows their outcome.
 * @property {Record<string, string>} unsent What is typed into each field.
 * @property {{text: string, kind: "note" | "refusal" | "lost", isNew: boolean} | null} remark
 * @property {boolean} hasLostStream
 * @property {boolean} hasLostPage
 * @property {boolean} isSignedOut
 * @property {string | null} offered The player's own offer, until they know what became of it.
 * @property {string[]} guarded Buttons too new to be meant: a double tap might land on them.
 * @property {{left: (number | null)[], running: number | null, at: number} | null} clocks
 * @property {boolean} isOpponentHere
 * @property {number} messageRead
 * @property {import("./reply.js").Key | null} key
 * @property {{cell: string, x: number, y: number} | null} zoom The cell that stays at that point.
 * @property {boolean} hasSmallCells
 * @property {string | null} cursor The keyboard's cell or link.
 * @property {{here: string, text: string, moves: {move: string, chance: number}[]} | null} analysis
 * @property {Record<string, boolean>} switches Such as `removing`, `analysing` and `sound`.
 */

/** @param {Document} source @returns {Page | null} */
export function pageIn(source) {
  const view = /** @type {HTMLElement | undefined} */ (
    source.getElementById("view")?.cloneNode(true)
  );
  if (!view) return null;
  const [picture, before] = ["#picture", "#before"].map((selector) => {
    const part = /** @type {Element} */ (view.querySelector(selector));
    const markup = part.innerHTML;
    part.replaceChildren();
    return markup;
  });
  const facts = JSON.parse(view.dataset.facts ?? "");
  return { view, picture, before, title: source.title, facts };
}

/** A signed-in player posts their move. One who has a mail's key sends it by mail.
 * @param {State} state */
export const seatOf = ({ page, key }) => page.facts.game?.seat ?? key?.seat ?? null;

/** @param {State} state */
export function isOwnTurn(state) {
  const { game } = state.page.facts;
  return game?.stage === "open" && seatOf(state) === game.turn;
}

/** @param {State} state */
export function mayMove(state) {
  const { game, takesTaps } = state.page.facts;
  if (!game) return takesTaps;
  const isProven = game.seat !== null || state.key?.revision === game.revision;
  return isOwnTurn(state) && isProven && game.isLatest;
}

/** While choosing, each tap is another idea for the one move. Otherwise taps make a line.
 * @param {State} state */
export const isChoosing = (state) =>
  mayMove(state) && state.page.facts.tried < 2 && !state.switches.exploring;

/** The move that the board shows, and so the only one that may be sent.
 * @param {State} state */
export function shownMove(state) {
  const { facts } = state.page;
  const [step, ...more] = state.steps;
  if (!mayMove(state)) return null;
  if (!step) return facts.move;
  const isPlainPiece = step.instead && step.side !== undefined && !facts.changesLinks;
  return isPlainPiece && !more.length ? (step.tap ?? null) : null;
}

/** The side whose piece a tap on this cell shows at once. Nothing for a cell that is taken.
 * @param {State} state @param {string} cell */
export function sideToShow(state, cell) {
  const { pieces, lastTried, firstSide, nextSide } = state.page.facts;
  const isTaken = pieces.flat().includes(cell);
  if (isChoosing(state)) return isTaken && !lastTried.includes(cell) ? undefined : firstSide;
  const waiting = state.steps.filter((step) => step.side !== undefined);
  const isNew = !isTaken && waiting.every((step) => step.tap !== cell);
  return isNew ? (nextSide + waiting.length) % 2 : undefined;
}

/** @param {State} state */
export function removableSides(state) {
  const { linkSides, firstSide, tried } = state.page.facts;
  if (isChoosing(state)) return linkSides.filter((side) => side === firstSide);
  return tried || mayMove(state) ? linkSides : [];
}

/** The computer's view, if that is wanted and is of the position that is shown.
 * @param {State} state */
export const shownAnalysis = ({ switches, steps, analysis, page }) =>
  switches.analysing && !steps.length && analysis?.here === page.facts.here ? analysis : null;

/** @param {State} state */
export const isOffline = (state) => state.hasLostStream || state.hasLostPage;

/** The server keeps the time. This only counts down from its last word.
 * @param {State} state @param {number} seat */
export function secondsLeft({ clocks }, seat) {
  const used = seat === clocks?.running ? (performance.now() - clocks.at) / 1000 : 0;
  return Math.max(0, (clocks?.left[seat] ?? 0) - used);
}
