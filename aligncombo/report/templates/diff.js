"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const chips = all(".chip");
const MOST_STRIPS = 300;
const GRAVEST_FIRST = ["changed", "added", "removed", "reworded", "moved", "same"];
const gravity = (row) => GRAVEST_FIRST.findIndex((status) => row.statuses.includes(status));

// What the filters ask of a row is read once, since a page may have thousands.
const rows = all(".row").map((element) => ({
  element,
  statuses: [element.dataset.status, ...("moved" in element.dataset ? ["moved"] : [])],
  isChange: element.dataset.status !== "same" || "moved" in element.dataset,
  kinds: all("[data-kind]", element).map((mark) => mark.dataset.kind),
  length: Math.max(...all("p", element).map((side) => side.textContent.length)),
  isShown: true,
}));
const rowOf = new Map(rows.map((row) => [row.element, row]));
const groups = all("details, .sheet, section").map((element) => ({ element, rows: all(".row", element).map((own) => rowOf.get(own)) }));
const sheets = all("section > .sheet");
const fading = document.head.appendChild(document.createElement("style"));
let changes = []; // those that the filters let through
let current = null;

// The map has a strip for each row, or for a few on a long page, as wide as their text is long.
const strips = [];
for (let start = 0, size = Math.ceil(rows.length / MOST_STRIPS); start < rows.length; start += size) {
  const strip = { element: byId("map").appendChild(document.createElement("span")), rows: rows.slice(start, start + size) };
  strip.rows.sort((a, b) => gravity(a) - gravity(b));
  strip.element.style.flex = strip.rows.reduce((sum, row) => sum + row.length, 0);
  strip.element.onclick = () => strip.gravest && go(strip.gravest);
  for (const row of strip.rows) row.strip = strip;
  strips.push(strip);
}

function drawStrip(strip) {
  strip.gravest = strip.rows.find((row) => row.isShown);
  const look = GRAVEST_FIRST[gravity(strip.gravest ?? strip.rows[0])] + (strip.gravest ? "" : " out");
  if (strip.element.className !== look) strip.element.className = look;
}

function filter() {
  const pressed = chips.filter((chip) => chip.getAttribute("aria-pressed") === "true");
  const statuses = pressed.map((chip) => chip.dataset.filter);
  const kind = byId("kind").value;
  for (const row of rows) {
    const hasStatus = !statuses.length || row.statuses.some((own) => statuses.includes(own));
    const isShown = hasStatus && (!kind || row.kinds.includes(kind));
    if (isShown !== row.isShown) row.element.hidden = !isShown;
    row.isShown = isShown;
  }
  for (const { element, rows: own } of groups) {
    const shown = own.filter((row) => row.isShown).length;
    element.toggleAttribute("hidden", !shown);
    if (element.tagName === "DETAILS") element.toggleAttribute("open", statuses.includes("same"));
    else if (element.tagName === "DIV") element.style.containIntrinsicHeight = `auto ${5 * Math.min(shown, element.childElementCount)}rem`;
  }
  for (const sheet of all(".laid")) sheet.classList.remove("laid");
  fading.textContent = kind && `[data-kind]:not([data-kind="${CSS.escape(kind)}"]) { background: none; box-shadow: none; font-weight: inherit; }`;
  strips.forEach(drawStrip);
  byId("nothing").hidden = rows.some((row) => row.isShown);
  changes = rows.filter((row) => row.isShown && row.isChange);
  select(changes.includes(current) ? current : null);
}

function select(row) {
  for (const old of current ? [current, current.strip] : []) old.element.classList.remove("here");
  current = row;
  for (const shown of row ? [row, row.strip] : []) shown.element.classList.add("here");
  const place = changes.indexOf(row) + 1;
  const total = changes.length;
  byId("position").textContent = place ? `${place} of ${total}` : `${total} passage${total === 1 ? "" : "s"}`;
  byId("previous").disabled = byId("next").disabled = !total;
}

// A sheet's height is a guess until it is laid out, which would push the row away after the jump.
function layOutUpTo(element) {
  let [place, height] = [sheets.indexOf(element.closest("section > .sheet")), 0];
  sheets[place].classList.add("laid");
  while (place-- && height < 2 * innerHeight) {
    if (sheets[place].hidden) continue;
    sheets[place].classList.add("laid");
    height += sheets[place].offsetHeight;
  }
}

function go(row) {
  const { element } = row;
  if (element.closest("details")) element.closest("details").open = true;
  select(row.isChange ? row : null);
  layOutUpTo(element);
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? "start" : "center" });
}

// A row is measured only if its sheet is in sight, since measuring it lays the sheet out.
function isAbove({ element }, top) {
  const sheet = element.closest(".sheet").getBoundingClientRect();
  return sheet.bottom <= top || (sheet.top < top && element.getBoundingClientRect().bottom <= top);
}

// From the current change if it is in sight, or else from where the reader has scrolled to.
function step(by) {
  if (!changes.length) return;
  const top = Math.max(0, byId("tools").getBoundingClientRect().bottom);
  const box = current?.element.getBoundingClientRect();
  let place = changes.indexOf(current) + by;
  if (!box || box.bottom < top || box.top > innerHeight) {
    const below = changes.findIndex((row) => !isAbove(row, top));
    place = (below < 0 ? changes.length : below) - (by > 0 ? 0 : 1);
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
