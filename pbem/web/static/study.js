// Taps fill in the move, which is played only by its button. The pages also work without this.

const picture = document.getElementById("picture");
const graph = document.getElementById("graph");
const form = document.getElementById("answer");

function writeMove() {
  const peg = picture.querySelector(".chosen")?.dataset.move ?? "";
  const links = [...picture.querySelectorAll(".removed")].map((shape) => shape.dataset.link);
  form.elements.move.value = peg && links.length ? `${peg}-${links.join(",")}` : peg;
  const note = document.getElementById("removal");
  note.hidden = !links.length;
  note.textContent = `This move removes your link ${links.join(" and ")}. Tap it again to keep it.`;
}

if (form) {
  for (const shape of picture.querySelectorAll("[data-link]")) {
    if (shape.dataset.side !== picture.dataset.side) shape.remove();
  }
  picture.addEventListener("click", ({ target }) => {
    if (target.dataset.move) {
      picture.querySelector(".chosen")?.classList.remove("chosen");
      target.classList.add("chosen");
    } else if (target.dataset.link) {
      target.classList.toggle("removed");
    } else {
      return;
    }
    writeMove();
  });
}

graph?.addEventListener("click", ({ target }) => {
  if (target.dataset.move) location.search = graph.dataset.link + target.dataset.move;
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: "back", ArrowRight: "forward" }[event.key];
  if (step && !form && !event.altKey && !event.metaKey) document.getElementById(step)?.click();
});
