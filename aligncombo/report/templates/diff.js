"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const chips = all(".chip");
const MOST_STRIPS = 300;
const GRAVEST_FIRST = ["changed", "added", "removed", "reworded", "moved", "same"];
const gravity = (row) => GRAVEST_FIRST.findIndex((status) => row.units.some((tags) => tags.includes(status)));
const differs = (tags) => tags[0] !== "same" || tags.includes("moved");

// What the filters ask of a row is read once, since a page may have thousands.
// A unit is a sentence: its status, perhaps "moved", and "=" with the kind of each edit.
const rows = all("section").flatMap((section) => {
  const own = all(".row", section).map((element) => ({
    element,
    units: element.dataset.units?.split(";").map((unit) => unit.split(",")) ?? [],
    isCounted: "status" in element.dataset,
    isShown: true,
  }));
  const named = {};
  for (const row of own) for (const name of row.element.dataset.names?.split(" ") ?? []) (named[name] ??= []).push(row);
  for (const row of own) row.parents = named[row.element.dataset.under] ?? [];
  return own;
});
const counted = rows.filter((row) => row.isCounted);
const rowOf = new Map(rows.map((row) => [row.element, row]));
const rowsIn = (element) => all(".row", element.matches(".lid") ? element.nextElementSibling : element).map((own) => rowOf.get(own));
const groups = all(".sheet > details, .sheet, .grid, .lid, section").map((element) => ({ element, rows: rowsIn(element) }));
const sheets = all(".text > .sheet");
const fading = document.head.appendChild(document.createElement("style"));
let changes = []; // those that the filters let through
let current = null;
let applied = null;

// The map has a strip for each row, or for a few on a long page, as wide as their text is long.
const strips = [];
for (let start = 0, size = Math.ceil(counted.length / MOST_STRIPS); start < counted.length; start += size) {
  const strip = { element: byId("map").appendChild(document.createElement("span")), rows: counted.slice(start, start + size) };
  strip.rows.sort((a, b) => gravity(a) - gravity(b));
  strip.element.style.flex = strip.rows.reduce((sum, row) => sum + row.element.textContent.length, 0);
  strip.element.onclick = () => strip.gravest && go(strip.gravest);
  for (const row of strip.rows) row.strip = strip;
  strips.push(strip);
}

function drawStrip(strip) {
  strip.gravest = strip.rows.find((row) => row.passed.length);
  const look = GRAVEST_FIRST[gravity(strip.gravest ?? strip.rows[0])] + (strip.gravest ? "" : " out");
  if (strip.element.className !== look) strip.element.className = look;
}

// The address holds all that was chosen, so Back, a reload and a copied link restore it.
const state = () => new URLSearchParams(location.hash.slice(1));

function addressWith(chosen) {
  const wanted = Object.entries({ ...Object.fromEntries(state()), ...chosen }).filter(([, value]) => value);
  return `#${new URLSearchParams(wanted)}`;
}

function choose(chosen) {
  history.pushState(null, "", addressWith({ at: "", ...chosen }));
  apply();
}

function apply() {
  const [show, kind, whole, at] = ["show", "kind", "whole", "at"].map((key) => state().get(key) ?? "");
  const statuses = show.split(",").filter(Boolean);
  const target = byId(at);
  for (const chip of chips) chip.setAttribute("aria-pressed", statuses.includes(chip.dataset.filter));
  byId("kind").value = kind;
  byId("whole").checked = Boolean(whole);
  const filters = [show, kind, whole].join();
  if (filters !== applied || target?.closest("[hidden]")) filter(statuses, kind, Boolean(whole), target);
  applied = filters;
  if (rowOf.has(target)) go(rowOf.get(target));
  else if (target?.matches("section")) jump(target, "start");
}

function filter(statuses, kind, isWhole, target) {
  const isFiltered = Boolean(statuses.length || kind);
  const passes = (tags) => (!statuses.length || tags.some((tag) => statuses.includes(tag))) && (!kind || tags.includes(`=${kind}`));
  const shown = new Set();
  const show = (row) => shown.has(row) || (shown.add(row), row.parents.forEach(show));
  for (const row of rows) {
    row.passed = row.units.filter(passes);
    if (!isFiltered || row.passed.length || row.element === target) show(row);
  }
  for (const row of rows) {
    if (shown.has(row) !== row.isShown) row.element.hidden = row.isShown;
    row.isShown = shown.has(row);
  }
  for (const { element, rows: own } of groups) {
    const count = own.filter((row) => row.isShown).length;
    element.toggleAttribute("hidden", isFiltered && !count && element !== target);
    if (element.matches(".sheet")) element.style.containIntrinsicHeight = `auto ${3.5 * Math.min(count, element.childElementCount)}rem`;
  }
  for (const fold of all("main details")) fold.open = isWhole || isFiltered;
  document.body.classList.toggle("whole", isWhole || isFiltered);
  for (const sheet of all(".laid")) sheet.classList.remove("laid");
  fading.textContent = kind && `[data-kind]:not([data-kind="${CSS.escape(kind)}"]) { background: none; box-shadow: none; font-weight: inherit; }`;
  strips.forEach(drawStrip);
  byId("nothing").hidden = shown.size > 0;
  changes = counted.filter((row) => row.passed.some(differs));
  select(changes.includes(current) ? current : null);
}

function select(row) {
  for (const old of [current, current?.strip]) old?.element.classList.remove("here");
  current = row;
  for (const shown of [row, row?.strip]) shown?.element.classList.add("here");
  const sentences = (some) => some.reduce((sum, own) => sum + own.passed.filter(differs).length, 0);
  const [place, total] = [changes.indexOf(row), sentences(changes)];
  const [first, last] = [sentences(changes.slice(0, place)) + 1, sentences(changes.slice(0, place + 1))];
  const here = `${first}${last > first ? `–${last}` : ""} of ${total}`;
  byId("position").textContent = place >= 0 ? here : `${total} sentence${total === 1 ? "" : "s"}`;
  byId("previous").disabled = byId("next").disabled = !total;
}

// A sheet's height is a guess until it is laid out, which would push the row away after the jump.
function jump(element, block) {
  const own = element.closest(".text > .sheet") ?? element.querySelector(".sheet");
  element.closest(".sheet")?.classList.add("laid");
  own?.classList.add("laid");
  for (let place = sheets.indexOf(own) - 1, height = 0; place >= 0 && height < 2 * innerHeight; place--) {
    if (sheets[place].hidden) continue;
    sheets[place].classList.add("laid");
    height += sheets[place].offsetHeight;
  }
  element.scrollIntoView({ block: block ?? (element.offsetHeight > innerHeight / 2 ? "start" : "center") });
}

function go(row) {
  const { element } = row;
  const lid = element.closest(".lid + tbody")?.previousElementSibling;
  for (const fold of [element.closest("details"), lid?.querySelector("details")]) if (fold) fold.open = true;
  select(row);
  jump(element);
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

// A row is measured only if its sheet is in sight, since measuring it lays the sheet out.
function isAbove({ element }, top) {
  const folded = element.closest("details:not([open])");
  const sheet = (folded ?? element.closest(".sheet")).getBoundingClientRect();
  return sheet.bottom <= top || (!folded && sheet.top < top && element.getBoundingClientRect().bottom <= top);
}

// From the current change if it is in sight, or else from where the reader has scrolled to.
function step(by) {
  if (!changes.length) return;
  const top = Math.max(0, byId("tools").getBoundingClientRect().bottom);
  const box = current?.element.getBoundingClientRect();
  let place = changes.indexOf(current) + by;
  if (!changes.includes(current) || box.bottom < top || box.top > innerHeight) {
    const below = changes.findIndex((row) => !isAbove(row, top));
    place = (below < 0 ? changes.length : below) - (by > 0 ? 0 : 1);
  }
  go(changes.at(place % changes.length));
}

// Under the file's name stand the headings of the first row in sight.
function showTrail() {
  const top = Math.max(0, byId("tools").getBoundingClientRect().bottom);
  const file = document.elementFromPoint(innerWidth / 2, top + 1)?.closest(".file");
  if (!file) return all(".trail").forEach((trail) => trail.replaceChildren());
  const box = file.getBoundingClientRect();
  const found = [30, 42, 54, 66].map((down) => document.elementFromPoint(box.left + 20, box.bottom + down)?.closest(".row")).find(Boolean);
  if (!found) return;
  const names = [];
  for (let row = rowOf.get(found).parents.at(-1); row; row = row.parents.at(-1)) {
    const heading = all(".heading, h3", row.element).at(-1);
    if (heading) names.unshift(heading.textContent);
  }
  file.querySelector(".trail").textContent = names.join(" › ");
}

for (const chip of chips) {
  chip.onclick = () => {
    const pressed = chips.filter((own) => (own.getAttribute("aria-pressed") === "true") !== (own === chip));
    choose({ show: pressed.map((own) => own.dataset.filter).join() });
  };
}
byId("kind").onchange = () => choose({ kind: byId("kind").value });
byId("whole").onchange = () => choose(byId("whole").checked ? { whole: "1", show: "", kind: "" } : { whole: "" });
byId("next").onclick = () => step(1);
byId("previous").onclick = () => step(-1);
document.onclick = (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link) return;
  event.preventDefault();
  history.replaceState(null, "", addressWith({ at: link.closest(".row")?.id }));
  choose({ at: link.hash.slice(1) });
};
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
  for (const part of all(`[data-edit="${edit.dataset.edit}"]`, edit.closest(".pair, .row"))) part.classList.add("lit");
};
const measureBar = () => document.body.style.setProperty("--bar", `${getComputedStyle(byId("tools")).position === "sticky" ? byId("tools").offsetHeight : 0}px`);
measureBar();
addEventListener("resize", measureBar);
addEventListener("scroll", showTrail, { passive: true });
addEventListener("popstate", apply);
apply();
