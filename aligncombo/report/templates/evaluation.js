// The address is the page's only state: every control writes it, and the page is drawn from it.
const LISTED = 10; // pairs in the list at a time
const controls = [...byId("filters").elements];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
let listed = [];
let place = 0;
let drawn = null; // the address that the page shows

// Sets the controls from the address. A value that a control does not offer counts as none.
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const control of controls) {
    const value = given.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
    if (control.selectedIndex < 0) control.value = "";
  }
  return { ...chosenFilters(), pair: given.get("pair") };
}

const chosenFilters = () => Object.fromEntries(controls.map((control) => [control.name, control.value]));
const addressOf = (view) => `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
const addressAt = (k) => addressOf({ ...chosenFilters(), pair: listed[k].pair.key });

function go(address, { replace = false } = {}) {
  if (address !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"](null, "", address);
  draw();
}

function draw() {
  const view = readAddress();
  drawn = location.hash;
  listed = listPairs(view);
  place = Math.max(0, listed.findIndex(({ pair }) => pair.key === view.pair));
  drawFound(view);
  byId("browser").hidden = !listed.length;
  if (!listed.length) return;
  const { pair, phrases } = listed[place];
  byId("about").textContent = `Pair ${pair.id}`;
  add(byId("about"), "span", ` ${(place + 1).toLocaleString("en")} of ${listed.length.toLocaleString("en")}`, "quiet");
  byId("previous").disabled = place === 0;
  byId("next").disabled = place === listed.length - 1;
  drawPair(pair, narrowsPhrases(view) ? phrases : []);
  drawList(view);
}

function drawFound(view) {
  const active = controls.filter((control) => control.value && control.name !== "order");
  const filters = active.map((control) => control.selectedOptions?.[0].text ?? `“${control.value}”`);
  const phrases = listed.reduce((sum, entry) => sum + entry.phrases.length, 0);
  const amount = (narrowsPhrases(view) ? `${counted(phrases, "phrase")} in ` : "") + counted(listed.length, "pair");
  byId("found").textContent = [amount, ...filters].join(" · ");
  byId("clear").hidden = !active.length;
}

function drawList(view) {
  const first = place - (place % LISTED);
  const entries = listed.slice(first, first + LISTED);
  byId("list").replaceChildren();
  entries.forEach(({ pair, phrases, errors }, k) => {
    const link = Object.assign(add(add(byId("list"), "li"), "a"), { href: addressAt(first + k) });
    if (first + k === place) link.setAttribute("aria-current", "true");
    add(link, "b", pair.id);
    add(link, "span", counted(errors, "error"), "note");
    const glimpse = narrowsPhrases(view) ? phrases.map(({ box }) => wordsOf(pair, box)).join(" · ") : pair.source.join(" ");
    add(link, "span", glimpse, "glimpse");
  });
  byId("range").textContent = `${first + 1}–${first + entries.length}`;
  byId("earlier").disabled = first === 0;
  byId("later").disabled = first + LISTED >= listed.length;
}

function step(by) {
  if (listed[place + by]) go(addressAt(place + by));
}

byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("earlier").onclick = () => step(-LISTED - (place % LISTED));
byId("later").onclick = () => step(LISTED - (place % LISTED));
byId("filters").onsubmit = (event) => event.preventDefault();
// One search is one step of the history, however many letters it has.
byId("filters").oninput = ({ target }) => {
  const wasSearching = new URLSearchParams(location.hash.slice(1)).has("search");
  go(addressOf(chosenFilters()), { replace: target.name === "search" && wasSearching });
};
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const isListed = link.closest("#list");
  event.preventDefault();
  go(link.getAttribute("href"));
  // The keyboard goes along: the list was drawn anew, and a count is now out of sight.
  (isListed ? document.querySelector("#list [aria-current]") : byId("pairs")).focus({ preventScroll: true });
  if (!isListed) byId("pairs").scrollIntoView();
  else if (byId("pair").getBoundingClientRect().top < 0) byId("pair").scrollIntoView();
});
addEventListener("keydown", (event) => {
  const by = { n: 1, p: -1 }[event.key];
  if (!by || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  event.preventDefault(); // or a menu that was just used would jump to a choice with that letter
  step(by);
});
addEventListener("hashchange", () => location.hash === drawn || draw());
draw();
if (location.hash) byId("pairs").scrollIntoView();
