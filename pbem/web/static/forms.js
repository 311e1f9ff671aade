// What plain forms and menus need on every page.

import { remember } from "./site.js";

const PATIENCE = 8000; // milliseconds

// The second half of a double tap would cut off the answer to the first, and do it all again.
addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  remember("address", new FormData(form).get("address") ?? undefined);
  form.setAttribute("aria-busy", "true");
  setTimeout(() => form.removeAttribute("aria-busy"), PATIENCE);
});

/** @param {HTMLElement} button */
async function share(button) {
  const { share: url = "", done = "" } = button.dataset;
  if (navigator.share) return navigator.share({ url });
  await navigator.clipboard.writeText(url);
  button.textContent = done;
}

/** A tap on the front page's board begins the game, with that cell chosen.
 * @param {string} cell */
function beginAt(cell) {
  const form = /** @type {HTMLFormElement} */ (document.getElementById("first-game"));
  /** @type {HTMLInputElement} */ (form.elements.namedItem("try")).value = cell;
  form.requestSubmit();
}

addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  for (const menu of document.querySelectorAll(".menu[open]"))
    if (!menu.contains(target)) menu.removeAttribute("open");
  if (target.closest("#first-board")) beginAt(target.getAttribute("data-move") ?? "");
  // If it is refused or called off, the link is still there to copy.
  if (target instanceof HTMLElement && target.dataset.share) share(target).catch(() => {});
});

// Whoever waits for a code should see a slip in the address that they typed.
document.getElementById("typed-address")?.append(remember("address") ?? "");

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
for (const option of document.querySelectorAll("[data-guess] option"))
  if (option instanceof HTMLOptionElement && option.value === ownZone) option.selected = true;
