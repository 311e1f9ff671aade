// The page of a player's turns. It keeps itself up to date, and opens a live game that begins.

import { ask, byId } from "./site.js";
import { follow } from "./stream.js";

/** @typedef {{stamp: string, live: number[]}} OwnState */

/** @returns {OwnState} */
const shown = () => JSON.parse(byId("own").dataset.state ?? "");

/** @param {OwnState} state */
async function update(state) {
  const begun = state.live.find((board) => !shown().live.includes(board));
  if (begun) return location.assign(`board/${begun}`);
  if (state.stamp === shown().stamp) return;
  const page = await ask(location.href);
  if (!page.getElementById("own")) return location.reload();
  const focused = document.activeElement?.getAttribute("href");
  const wasOpen = document.querySelector("#more-seeks[open]") !== null;
  byId("own").replaceWith(page.getElementById("own"));
  document.getElementById("more-seeks")?.toggleAttribute("open", wasOpen);
  document.title = page.title;
  [...document.links].find((link) => link.getAttribute("href") === focused)?.focus();
}

follow("me/events", {
  onState: (state) => update(state).catch(() => {}), // The next state tries again.
  onLost: () => {},
  isUrgent: () => byId("seeking") !== null,
});
