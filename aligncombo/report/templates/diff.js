"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const rows = all(".row");
const chips = all(".chip");
const statusesOf = (row) => [row.dataset.status, ...("moved" in row.dataset ? ["moved"] : [])];
const isChange = (row) => row.dataset.status !== "same" || "moved" in row.dataset;
let changes = []; // those that the filters let through
let current = null;

// The map has a strip for each row, as wide as its text is long.
const strips = new Map(rows.map((row) => {
  const strip = document.createElement("span");
  strip.className = row.dataset.status === "same" ? statusesOf(row).at(-1) : row.dataset.status;
  strip.style.flex = Math.max(...all("p", row).map((side) => side.textContent.length));
  strip.onclick = () => row.hidden || go(row);
  byId("map").append(strip);
  return [row, strip];
}));

function filter() {
  const pressed = chips.filter((chip) => chip.getAttribute("aria-pressed") === "true");
  const statuses = pressed.map((chip) => chip.dataset.filter);
  const kind = byId("kind").value;
  for (const row of rows) {
    const marks = all("[data-kind]", row);
    const hasStatus = !statuses.length || statusesOf(row).some((own) => statuses.includes(own));
    const hasKind = !kind || marks.some((mark) => mark.dataset.kind === kind);
    row.hidden = !(hasStatus && hasKind);
    strips.get(row).classList.toggle("out", row.hidden);
    for (const mark of marks) mark.classList.toggle("faded", !!kind && mark.dataset.kind !== kind);
  }
  for (const group of all("details, section")) group.hidden = !group.querySelector(".row:not([hidden])");
  for (const fold of all("details")) fold.open = statuses.includes("same");
  byId("nothing").hidden = rows.some((row) => !row.hidden);
  changes = rows.filter((row) => !row.hidden && isChange(row));
  select(changes.includes(current) ? current : null);
}

function select(row) {
  for (const old of all(".here")) old.classList.remove("here");
  current = row;
  if (row) for (const shown of [row, strips.get(row)]) shown.classList.add("here");
  const place = changes.indexOf(row) + 1;
  const total = changes.length;
  byId("position").textContent = place ? `${place} of ${total}` : `${total} passage${total === 1 ? "" : "s"}`;
  byId("previous").disabled = byId("next").disabled = !total;
}

function go(row) {
  if (row.closest("details")) row.closest("details").open = true;
  select(isChange(row) ? row : null);
  row.tabIndex = -1;
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: row.offsetHeight > innerHeight / 2 ? "start" : "center" });
}

// From the current change if it is in sight, or else from where the reader has scrolled to.
function step(by) {
  if (!changes.length) return;
  const top = Math.max(0, byId("tools").getBoundingClientRect().bottom);
  const box = current?.getBoundingClientRect();
  let place = changes.indexOf(current) + by;
  if (!box || box.bottom < top || box.top > innerHeight) {
    const above = changes.filter((row) => row.getBoundingClientRect().bottom <= top).length;
    place = by > 0 ? above : above - 1;
  }
  go(changes.at(place % changes.length));
}

for (const chip of chips) {
  chip.onclick = () => {
    chip.setAttribute("aria-pressed", chip.getAttribute("aria-pressed") !== "true");
    filter();
  };
}
byId("kind").onchange = filter;
byId("next").onclick = () => step(1);
byId("previous").onclick = () => step(-1);
document.onkeydown = (event) => {
  const by = { n: 1, j: 1, p: -1, k: -1 }[event.key];
  if (!by || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault(); // or the list of kinds, while it has the focus, would take the letter
  step(by);
};
// Pointing at an edit lights up its other side.
document.onmouseover = (event) => {
  for (const old of all(".lit")) old.classList.remove("lit");
  const edit = event.target.closest("[data-edit]");
  if (!edit) return;
  for (const part of all(`[data-edit="${edit.dataset.edit}"]`, edit.closest(".row"))) part.classList.add("lit");
};
filter();
