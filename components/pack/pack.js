// Keeps page one to one page, and draws the figures. Only the browser knows how much room words take.
const ROOM = (252 / 25.4) * 96;
const SMALLEST_SHARE = 0.9; // of its usual size, to which page one shrinks before any of it moves
const FEWEST_WORDS = 60; // of the commentary, that stay on page one
const [SHORTEST_FIGURE, TALLEST_FIGURE] = [34, 62]; // mm
const TYPE_SCALE = 5 / 6; // of a figure on paper, against the screen
const first = document.getElementById("first");
const [opening, rest] = document.querySelectorAll(".commentary");
const fits = () => first.getBoundingClientRect().height <= ROOM;

function shrinkTo(smallest) {
  for (let share = Number(first.style.zoom || 1) - 0.01; !fits() && share > smallest; share -= 0.01) first.style.zoom = share;
}

// The commentary runs on overleaf from the last sentence that fits.
function carryOver() {
  const sentences = opening.textContent.split(/(?<=[.!?]\s|\n)/);
  const words = (kept) => sentences.slice(0, kept).join("").split(/\s+/).length;
  for (let kept = sentences.length - 1; kept >= 0 && !fits(); kept--) {
    if (words(kept + 1) <= FEWEST_WORDS) return;
    opening.textContent = sentences.slice(0, kept).join("").trimEnd();
    rest.textContent = sentences.slice(kept).join("").trimStart();
    rest.parentElement.hidden = document.getElementById("overleaf").hidden = false;
  }
}

// A table that is still too wide is set smaller, where the printer would cut it off. All are measured first.
const tables = [...document.querySelectorAll("table")];
const shares = tables.map((table) => table.parentElement.clientWidth / table.offsetWidth);
tables.forEach((table, index) => shares[index] < 0.998 && (table.style.zoom = shares[index] - 0.02));

// The figure takes what room there is to spare.
const figure = first.querySelector(".plot");
for (let height = TALLEST_FIGURE; figure && height >= SHORTEST_FIGURE; height -= 2) {
  figure.style.height = `${height}mm`;
  if (fits()) break;
}
if (!fits()) first.querySelectorAll(".spare").forEach((note) => note.remove());
shrinkTo(SMALLEST_SHARE);
// A part of the trades gives way to the commentary, where all of them follow.
const excerpt = first.querySelector("[data-instead]");
if (excerpt && !fits()) {
  excerpt.previousElementSibling.remove();
  excerpt.textContent = excerpt.dataset.instead;
  first.style.zoom = 1;
  shrinkTo(SMALLEST_SHARE);
}
if (opening && rest) carryOver();
shrinkTo(0.5);

document.querySelectorAll(".plot").forEach((holder, index) => {
  const { data, layout } = figures[index];
  if (layout.height) holder.style.height = `${layout.height * TYPE_SCALE}px`;
  const size = { width: holder.clientWidth, height: holder.clientHeight };
  const margin = Object.fromEntries(Object.entries(layout.margin).map(([side, room]) => [side, room * TYPE_SCALE]));
  Plotly.newPlot(holder, data, { ...layout, ...size, margin, font: { ...layout.font, size: layout.font.size * TYPE_SCALE } }, config);
});
