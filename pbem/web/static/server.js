// Keeps the state in step with the server, which referees each tap and draws each page.

import { ask, Refused, remember, withQuery } from "./site.js";
import { sound } from "./sound.js";
import { isOwnTurn, pageIn } from "./state.js";
import { follow } from "./stream.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {import("./state.js").Step} Step */
/** @typedef {import("./state.js").Page} Page */

const RETRY = 2000; // milliseconds
const GUARD = 700;
const LOOK_WHILE_HIDDEN = 60000;

export class Server {
  #state;
  #update;
  /** @type {AbortController | null} */
  #loading = null;
  #isAnalysing = false;
  #retry = 0;
  #guard = 0;
  #heardStamp = "";
  #visit = crypto.getRandomValues(new Uint32Array(2)).join("");
  /** @type {Record<string, number>} */
  #sentCounts = {};

  /** @param {State} state @param {(changes: Partial<State>) => void} update */
  constructor(state, update) {
    this.#state = state;
    this.#update = update;
  }

  start() {
    const { page } = this.#state;
    const { game } = page.facts;
    this.#update({ guarded: this.#guardNew(page), clocks: game ? clocksOf(game) : null });
    this.#load();
    if (!game) return;
    // A finished game changes only by a word between its players.
    if (game.stage !== "over" || game.seat !== null) this.#follow(game.events);
    // The title of a tab in the background goes on counting the boards that wait.
    const look = () => document.hidden && this.#refresh();
    if (game.seat !== null) setInterval(look, LOOK_WHILE_HIDDEN);
  }

  /** @param {Step} step */
  go(step) {
    const { steps } = this.#state;
    const replacesAll = step.instead && step.side !== undefined && steps.every(isPiece);
    if (replacesAll) this.#stopLoading();
    this.#update({ steps: replacesAll ? [step] : [...steps, step], remark: null });
    this.#load();
  }

  /** A form has the same nonce until it has gone through, so sending it again is safe.
   * @param {HTMLFormElement} form */
  async send(form) {
    const state = this.#state;
    const { id, action, method } = form;
    const fields = fieldsOf(form);
    const typed = form.querySelector("[data-keep]")?.id ?? "";
    const { offers, quiet } = form.dataset;
    this.#update({ forms: { ...state.forms, [id]: "sent" }, remark: null });
    if (id === "play" || id === "plan") state.offered = null; // One's own move ends an offer.
    const nonce = `${this.#visit} ${this.#sentCounts[id] ?? 0}`;
    let answer;
    try {
      answer = await (method === "get"
        ? ask(withQuery(action, fields))
        : ask(action, { fields: new URLSearchParams({ ...fields, nonce }) }));
    } catch (error) {
      return this.#fail(id, error);
    }
    this.#sentCounts[id] = (this.#sentCounts[id] ?? 0) + 1;
    this.#stopLoading(); // It might bring the page as it was before.
    const forms = { ...state.forms };
    if (id in forms) forms[id] = "done";
    if (answer instanceof Document) {
      Object.assign(state, { forms, steps: [], isStale: false, zoom: null });
      return this.#show(answer);
    }
    const notes = quiet === undefined ? answer.notes.join("\n") : "";
    this.#update({
      forms,
      unsent: { ...state.unsent, ...(state.unsent[typed] === fields.text && { [typed]: "" }) },
      remark: notes ? { text: notes, kind: "note", isNew: true } : null,
      offered: offers ?? state.offered,
      ...(id === "plan" && { steps: [{ href: state.page.facts.untried }] }),
    });
    if (!this.#leavesAfter(fields, id, answer)) this.#refresh();
  }

  // One at a time, so that quick steps leave the computer no backlog.
  async analyse() {
    const { switches, steps, page, analysis } = this.#state;
    const { game, here } = page.facts;
    const isWanted = switches.analysing && !steps.length && analysis?.here !== here;
    if (!game?.analysis || !isWanted || this.#isAnalysing) return;
    this.#isAnalysing = true;
    try {
      const fields = new URLSearchParams(game.analysis.fields);
      this.#update({ analysis: { here, ...(await ask(game.analysis.url, { fields })) } });
    } catch (error) {
      if (!(error instanceof Refused)) await new Promise((wake) => setTimeout(wake, RETRY));
      else this.#update({ analysis: { here, text: error.message, moves: [] } });
    }
    this.#isAnalysing = false;
    this.analyse();
  }

  /** A move leads on to the next board that waits, unless there is unsent text on this one.
   * @param {Record<string, string>} fields @param {string} id @param {any} answer */
  #leavesAfter(fields, id, { opened, next, result, revision, notes }) {
    const { page, unsent } = this.#state;
    const hasMoved = (id === "play" || id === "plan") && revision > Number(fields.revision);
    const isTyping = Object.values(unsent).some(Boolean);
    const goesOn = hasMoved && page.facts.game?.goesOn && next && !result && !isTyping;
    if (!opened && !goesOn) return false;
    if (!opened) remember("told", [page.facts.words.played, ...notes].join("\n"));
    location.assign(opened ?? next);
    return true;
  }

  /** @param {string} id @param {unknown} error */
  #fail(id, error) {
    const { [id]: _, ...forms } = this.#state.forms;
    const isRefused = error instanceof Refused;
    const text = isRefused ? error.message : this.#state.page.facts.words.notSent;
    const isSignedOut = isRefused && error.status === 401;
    const kind = isRefused && error.status < 500 ? "refusal" : "lost";
    this.#update({ forms, isSignedOut, remark: isSignedOut ? null : { text, kind, isNew: true } });
    if (!isSignedOut) this.#refresh();
  }

  /** @param {string} url */
  #follow(url) {
    const state = this.#state;
    follow(url, {
      onState: (news) => {
        const wasLost = state.hasLostStream;
        this.#heardStamp = news.stamp;
        this.#update({
          hasLostStream: false,
          clocks: clocksOf(news),
          isOpponentHere: news.opponent_here ?? false,
          ...(wasLost && state.remark?.kind === "lost" && { remark: null }),
        });
        if (wasLost || news.stamp !== state.page.facts.game?.stamp) this.#refresh();
      },
      // Pages may still get through, and then the board stays right without the stream.
      onLost: (isBusy) => {
        this.#heardStamp = "";
        this.#update({ hasLostStream: !isBusy });
        this.#refresh();
      },
      isUrgent() {
        const { game } = state.page.facts;
        return Boolean(game?.isLive && game.seat !== null && game.stage === "open");
      },
    });
  }

  #refresh() {
    this.#state.isStale = true;
    this.#load();
  }

  #stopLoading() {
    if (this.#loading) this.#state.isStale = true;
    this.#loading?.abort();
    this.#loading = null;
  }

  // One page at a time, each from the one before.
  async #load() {
    const state = this.#state;
    const step = state.steps.at(0);
    if (this.#loading || !(step || state.isStale)) return;
    clearTimeout(this.#retry);
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    state.isStale = false;
    const answer = await ask(urlOf(state.page, step), { signal }).catch((error) => error);
    if (signal.aborted) return;
    this.#loading = null;
    if (answer instanceof Document) return this.#show(answer, step);
    if (!(answer instanceof Refused)) {
      this.#update({ hasLostPage: true, isStale: true });
      this.#retry = setTimeout(() => this.#load(), RETRY);
    } else if (answer.status === 404) {
      this.#show(new Document());
    } else {
      const remark = { text: answer.message, kind: /** @type {const} */ ("refusal"), isNew: false };
      this.#update({ steps: [], remark });
    }
  }

  /** @param {Document} source @param {Step} [step] The one that it answers. */
  #show(source, step) {
    const state = this.#state;
    const page = pageIn(source);
    const [old, game] = [state.page.facts.game, page?.facts.game];
    if (old && old.seat !== null && (game?.seat ?? null) === null) {
      return this.#update({ isSignedOut: true, hasLostPage: false });
    }
    if (!page) return location.reload();

    const hasGoneOn = game?.moment !== old?.moment;
    const isPending = (/** @type {string[]} */ [id, stage]) =>
      stage === "sent" && !(hasGoneOn && id === "play");
    const { remark } = state;
    const isOutdated =
      remark?.kind === "lost" ? state.hasLostPage || hasGoneOn : hasGoneOn && !remark?.isNew;
    const outcome = this.#outcomeOfOffer(page);
    this.#update({
      page,
      steps: state.steps.filter((each) => each !== step && !(hasGoneOn && each.tap)),
      isStale: state.isStale && game?.stamp !== this.#heardStamp,
      forms: Object.fromEntries(Object.entries(state.forms).filter(isPending)),
      remark: outcome ?? (remark && !isOutdated ? { ...remark, isNew: false } : null),
      offered: game?.ownOffer ?? null,
      guarded: this.#guardNew(page, state.page),
      hasLostPage: false,
      isSignedOut: false,
      ...(game && !this.#heardStamp && { clocks: clocksOf(game) }),
      ...(hasGoneOn && { zoom: null, switches: { ...state.switches, removing: false } }),
    });
    if (hasGoneOn && game?.isLive && game.seat !== null && state.switches.sound) {
      sound(game.stage === "over" ? [523, 659, 784] : isOwnTurn(state) ? [660] : []);
    }
    this.#load();
    this.analyse();
  }

  /** The server keeps no offer that is settled, so the page tells by what became of the board.
   * @param {Page} page @returns {State["remark"]} */
  #outcomeOfOffer({ facts: { game, words } }) {
    const { offered, page } = this.#state;
    if (game?.stage !== "open") return null;
    const isUndone = game.turns < (page.facts.game?.turns ?? 0);
    const text = isUndone ? words.undone : offered && !game.ownOffer && words[`${offered}Declined`];
    return text ? { text, kind: "note", isNew: false } : null;
  }

  /** @param {Page} page @param {Page} [before] */
  #guardNew(page, before) {
    const ids = [...page.view.querySelectorAll(".guarded")].map(({ id }) => id);
    const fresh = ids.filter((id) => !before?.view.querySelector(`#${id}`));
    if (!fresh.length) return this.#state.guarded;
    clearTimeout(this.#guard);
    this.#guard = setTimeout(() => this.#update({ guarded: [] }), GUARD);
    return fresh;
  }
}

/** @param {Step} step */
const isPiece = (step) => step.side !== undefined;

/** @param {{clocks: (number | null)[], running: number | null}} news */
const clocksOf = ({ clocks, running }) => ({ left: clocks, running, at: performance.now() });

/** @param {HTMLFormElement} form */
export const fieldsOf = (form) =>
  /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

/** With `since`, the server drops what was tried on a position that is no longer the game's.
 * @param {Page} page @param {Step} [step] */
function urlOf({ view, facts: { here, game } }, { tap, instead, href, id } = {}) {
  if (href) return withQuery((id && view.querySelector(`#${id}`)?.getAttribute("href")) || href);
  return withQuery(here, {
    ...(game?.isLatest && { since: game.moment }),
    ...(tap && { tap }),
    ...(instead && { instead: "1" }),
  });
}
