// The board page. It knows no rules: for each step or tap it fetches the page that the server
// draws for it, and swaps in the parts that differ.

import { freezeClocks, setClocks, showClocks } from "./clocks.js";
import { Picture } from "./picture.js";
import { mailto, takeKey } from "./reply.js";
import { Shown, byId, fetchPage, follow, post, remember } from "./site.js";

const STEP_KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };
const DRAFT = `draft ${location.pathname}`;
const UNREACHABLE = "The site cannot be reached.";

const factsOf = (page) => JSON.parse(page.getElementById("state").dataset.facts);

let key = takeKey();
let facts = factsOf(document);
let pending = Promise.resolve();
let isRemovingLink = false;
let isSending = false;
let sentCount = 0;

const picture = new Picture(byId("picture"), byId("zoom"), {
  onTap: tap,
  onPoint: (cell) => byId("caption").replaceChildren(`Enter tries ${cell}`),
});

// A signed-in player posts their move. One who has a mail's key sends it by mail.
const isSignedIn = () => facts.seat !== null;
const seat = () => facts.seat ?? key?.seat;
const isMyTurn = () => facts.stage === "open" && seat() === facts.turn;
const isTheirTurn = () => facts.stage === "open" && seat() === 1 - facts.turn;
const mayMove = () => isMyTurn() && (isSignedIn() || key.revision === facts.revision);
// While choosing, each tap is another idea for the one move. Otherwise taps make a line.
const isChoosing = () =>
  mayMove() && facts.isLatest && facts.words.length < 2 && !byId("explore").checked;
const draft = () =>
  mayMove() && facts.isLatest && facts.words.length === 1 ? facts.moves[0] : undefined;

// The tried line as conditional moves. On one's own turn it begins with the move to play now.
function plan() {
  const first = isMyTurn() ? facts.moves.slice(0, 1) : [];
  const pairs = facts.moves.slice(first.length);
  const isWhole = pairs.length && pairs.length % 2 === 0 && facts.words.length === facts.moves.length;
  if (!(isSignedIn() && facts.stage === "open" && facts.isLatest && isWhole)) return undefined;
  const line = pairs.map((move, index) => `${index % 2 ? "then" : "if"} ${move}`).join(" ");
  const label = first.length ? `Play ${first}, and store “${line}”` : `Store “${line}”`;
  return { text: [...first, line].join("\n"), label };
}

function urlOf(link, query = {}) {
  const url = new URL(link, location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url;
}

// Each request starts from the answer to the one before, so quick taps and keys all count.
function inTurn(action) {
  pending = pending
    .then(action)
    .catch((error) => complain(error instanceof Shown ? error.message : UNREACHABLE));
  return pending;
}

function go(nextUrl) {
  inTurn(async () => {
    complain("");
    tell([]);
    await load(nextUrl());
    showLine();
  });
}

function tap(name) {
  isRemovingLink = false;
  go(() => urlOf(facts.here, { at: facts.at, tap: name, ...(isChoosing() && { instead: 1 }) }));
}

const reload = () => load(urlOf(facts.here, { at: facts.at }));

async function load(url) {
  const page = await fetchPage(url);
  if (!page.getElementById("state")) return location.reload(); // The game was called off.
  const fresh = factsOf(page);
  if ((fresh.seat === null) === isSignedIn()) return location.reload();
  const wasFollowing = facts.isLatest && (!facts.words.length || mayMove() || facts.isLive);
  const gameWentOn = fresh.revision !== facts.revision || fresh.stage !== facts.stage;
  const sawLatest = fresh.isLatest && !fresh.words.length;
  if (gameWentOn && wasFollowing && !sawLatest) return load(urlOf(facts.latest));
  facts = fresh;
  swapIn(page);
  if (gameWentOn && wasFollowing) {
    picture.zoomOut();
    showLine();
  }
  refresh();
}

const latest = () => load(urlOf(facts.latest));

// The same form has the same nonce until it has gone through, so sending it again is safe.
function send(fields, afterwards) {
  if (isSending) return;
  isSending = true;
  const { revision } = facts;
  inTurn(async () => {
    try {
      complain("");
      const nonce = `${visit} ${sentCount}`;
      const answer = await post(facts.latest, { ...fields, revision, nonce });
      sentCount += 1;
      await afterwards(answer);
    } catch (error) {
      if (!(error instanceof Shown)) throw new Shown(`${UNREACHABLE} It is safe to try again.`);
      await reload();
      throw error;
    } finally {
      isSending = false;
    }
  });
}

function play(text) {
  const isMove = isMyTurn();
  send({ text }, async ({ notes, next, result }) => {
    remember(DRAFT, null);
    if (isMove && next && !result && facts.goesOn) {
      remember("told", [`Your move on board ${facts.number} is played.`, ...notes]);
      return location.assign(next);
    }
    tell(isMove ? notes : []);
    await latest();
    showLine();
  });
}

function swapIn(page) {
  const focused = document.activeElement;
  const { scrollLeft, scrollTop } = byId("picture");
  const movesTop = document.querySelector(".moves")?.scrollTop;
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
  }
  byId("picture").scrollTo(scrollLeft, scrollTop);
  document.querySelector(".moves")?.scrollTo(0, movesTop);
  if (!focused.isConnected) (byId(focused.id) ?? byId("back")).focus({ preventScroll: true });
}

function showNotes() {
  const [move, line] = isRemovingLink ? [] : [draft(), plan()];
  const notes = {
    send: move && !isSignedIn(),
    play: move && isSignedIn(),
    plan: line,
    trouble: byId("trouble").textContent,
    removing: isRemovingLink,
    invitation: mayMove() && facts.isLatest && !facts.moves.length && !isRemovingLink,
    elsewhere: mayMove() && !line && (!facts.isLatest || facts.words.length > 1),
    outdated: isMyTurn() && !mayMove(),
    theirs: isTheirTurn() && !line,
  };
  for (const [id, isShown] of Object.entries(notes)) byId(id).hidden = !isShown;
  byId("reply").hidden = !Object.values(notes).some(Boolean);
  byId("by-hand").hidden = !notes.send;
  byId("onlooker").hidden = !(seat() === undefined && facts.stage === "open" && facts.words.length);
  byId("both").hidden = !mayMove();
  byId("plan").textContent = line?.label ?? "";
  if (notes.send) byId("send").href = mailto(facts, key, move);
  else byId("send").removeAttribute("href");
  for (const place of document.querySelectorAll("[data-draft]")) place.textContent = move ?? "";
}

function refresh() {
  showNotes();
  showClocks();
  for (const offer of document.querySelectorAll("[data-word]")) {
    offer.hidden = !((isChoosing() ? "instead" : "next") in offer.dataset);
  }
  const sides = facts.linkSides.filter((side) => !isChoosing() || side === facts.ownSide);
  picture.redrawn(isRemovingLink ? sides : []);
  byId("unlink").hidden = !(picture.hasLinksOf(sides) && (mayMove() || facts.words.length));
  byId("unlink").textContent = isRemovingLink ? "Keep the links" : "Remove a link";
  document.title = document.title.replace(/^(● )?/, isMyTurn() ? "● " : "");
  // What a player has in mind stays out of the address bar, and so out of a link that they share.
  const isSecret = seat() !== undefined && facts.stage === "open";
  const shareable = urlOf(isSecret ? facts.start : facts.here);
  if (shareable.href !== location.href) history.replaceState(null, "", shareable);
  const { revision, here, words } = facts;
  remember(DRAFT, isSecret && words.length ? { revision, here } : null);

  const current = document.querySelector(".moves [aria-current]");
  const list = current?.closest(".moves");
  if (list) list.scrollTop = current.offsetTop - 3 * current.offsetHeight;
  byId("chat")?.scrollTo(0, byId("chat").scrollHeight);
}

function showLine() {
  byId("try").value = facts.typed;
}

function complain(text) {
  byId("trouble").textContent = text;
  showNotes();
}

function tell(paragraphs) {
  byId("told").textContent = paragraphs.join("\n");
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-go]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.dataset.word) tap(link.dataset.word);
  else go(() => (byId(link.id) ?? link).href);
});

document.addEventListener("keydown", (event) => {
  const step = STEP_KEYS[event.key];
  const isTaken = event.defaultPrevented || event.target.matches("input:not([type=checkbox])");
  if (!step || isTaken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(() => byId(step).href);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id === "line") {
    const line = byId("try").value;
    go(() => urlOf(facts.latest, { at: facts.at, try: line }));
  } else if ("send" in form.dataset) {
    const fields = Object.fromEntries(new FormData(form));
    send(fields, async ({ notes, opened }) => {
      if (opened) return location.assign(opened);
      form.reset();
      tell(fields.command ? [] : notes);
      await reload();
    });
  }
  event.preventDefault();
});

// The link of a newer mail, opened in this same tab.
addEventListener("hashchange", () => {
  if (location.hash === "#main") return;
  key = takeKey() ?? key;
  go(() => urlOf(facts.latest));
});

byId("play").addEventListener("click", () => draft() && play(draft()));
byId("plan").addEventListener("click", () => plan() && play(plan().text));
byId("explore").addEventListener("change", refresh);
byId("unlink").addEventListener("click", () => {
  isRemovingLink = !isRemovingLink;
  refresh();
});

const visit = crypto.getRandomValues(new Uint32Array(2)).join("");
const drafted = remember(DRAFT);
byId("keys").hidden = false;
tell(remember("told") ?? []);
remember("told", null);
refresh();
if (drafted?.revision === facts.revision && !facts.words.length) go(() => urlOf(drafted.here));

// A finished game changes only by a word between its players.
if (facts.stage !== "over" || isSignedIn()) {
  follow(facts.events, {
    onState(state) {
      setClocks(state);
      if (byId("trouble").textContent === UNREACHABLE) complain("");
      inTurn(() => state.stamp === facts.stamp || reload());
    },
    onLost(wasRefused) {
      freezeClocks();
      if (wasRefused) inTurn(reload);
      else if (facts.isLive && facts.stage === "open") complain(UNREACHABLE);
    },
    staysHidden: () => facts.isLive && isSignedIn() && facts.stage === "open",
  });
}
