// Taps fill in the move, which is played only by its button. The pages also work without this.

import { Picture } from "./picture.js";
import { byId, remember } from "./site.js";

const MOST_SEEN = 50;

function offerTapping(field) {
  const frame = byId("picture");
  const ownSide = [Number(frame.dataset.side)];
  const removed = () => [...frame.querySelectorAll(".removed")];
  let isRemovingLink = false;

  const picture = new Picture(frame, byId("zoom"), {
    onTap(name) {
      if (isRemovingLink) {
        frame.querySelector(`[data-link="${name}"]`)?.classList.add("removed");
      } else {
        frame.querySelector(".chosen")?.classList.remove("chosen");
        frame.querySelector(`[data-move="${name}"]`).classList.add("chosen");
      }
      isRemovingLink = false;
      writeMove();
    },
    onPoint: () => {},
  });

  function writeMove() {
    const peg = frame.querySelector(".chosen")?.dataset.move ?? "";
    const links = removed().map((shape) => shape.dataset.link);
    field.value = peg && links.length ? `${peg}-${links.join(",")}` : peg;
    byId("removal").hidden = !(isRemovingLink || links.length);
    byId("removal").textContent = isRemovingLink
      ? "Tap the middle of the link to remove."
      : `This move removes your link ${links.join(" and ")}.`;
    byId("unlink").textContent = isRemovingLink ? "Keep the links" : "Remove a link";
    picture.redrawn(isRemovingLink ? ownSide : []);
  }

  byId("unlink").hidden = !picture.hasLinksOf(ownSide);
  byId("unlink").addEventListener("click", () => {
    if (isRemovingLink) for (const shape of removed()) shape.classList.remove("removed");
    isRemovingLink = !isRemovingLink;
    writeMove();
  });
  writeMove();
}

// The server does not know what a visitor has seen, so this tab tells it.
function avoidRepeats(link) {
  const url = new URL(link.href);
  const seen = [...new Set([url.searchParams.get("seen"), ...(remember("seen") ?? [])])];
  url.searchParams.set("seen", remember("seen", seen.slice(0, MOST_SEEN)).join(" "));
  link.href = url;
}

const form = byId("answer");
if (form) offerTapping(form.elements.move);
if (byId("next-puzzle")) avoidRepeats(byId("next-puzzle"));

byId("graph")?.addEventListener("click", ({ target }) => {
  if (target.dataset.move) location.search = byId("graph").dataset.link + target.dataset.move;
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: "back", ArrowRight: "forward" }[event.key];
  if (step && !form && !event.altKey && !event.metaKey) byId(step)?.click();
});
