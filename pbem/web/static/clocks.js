// A live game's clocks. The server keeps the time; this only counts down from its last word.

let last = null;

export function setClocks({ clocks, running }) {
  last = { clocks, running, at: performance.now() };
  showClocks();
}

// While the site cannot be reached we do not know whether the clock runs.
export function freezeClocks() {
  if (last) last = { clocks: last.clocks.map((_, seat) => left(seat)), running: null };
}

function left(seat) {
  const used = seat === last.running ? (performance.now() - last.at) / 1000 : 0;
  return Math.max(0, last.clocks[seat] - used);
}

export function showClocks() {
  for (const face of last ? document.querySelectorAll("[data-clock]") : []) {
    const seconds = Math.ceil(left(Number(face.dataset.clock)));
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (face.textContent !== text) face.textContent = text;
    face.classList.toggle("low", seconds < 20);
  }
}

if (document.querySelector("[data-clock]")) setInterval(showClocks, 200);
