// Which pair is shown, and the controls that go through the list.
// The editor changes `listing`, and adds to `keys` and the two lists of hooks.
const listing = { includes: () => true, startsAt: (indices) => indices[0] };
const whenOpened = [];
const whenDrawn = [];
let listed = [];
let current;
let searchable;

// Without case, accents and curly quotes, which people type otherwise than the text has them.
function folded(text) {
  const plain = text.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "").toLowerCase();
  return plain.replace(/[‘’ʼ`]/g, "'").replace(/''|[“”«»]/g, '"');
}

// Tokens may be cut anywhere in what is typed, as `doesn't` is into `does n't`.
function searchFor(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  if (!words.length) return () => true;
  searchable ??= data.pairs.map(({ id, source, target }) => folded(`${id}\n${source.join(" ")}\n${target.join(" ")}`));
  const literal = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;
  const pattern = new RegExp(words.map((word) => [...word].map(literal).join(" ?")).join(" "), "u");
  return (index) => pattern.test(searchable[index]);
}

function list() {
  listed = [...data.pairs.keys()].filter(searchFor($("search").value)).filter(listing.includes);
  if ($("order").value === "doubt") listed.sort((a, b) => data.pairs[b].doubt - data.pairs[a].doubt);
  show(listing.startsAt(listed));
}

function show(index) {
  const isAnother = index !== current;
  const place = listed.indexOf(index);
  current = index;
  $("pair").hidden = index === undefined;
  $("nothing").hidden = index !== undefined;
  $("place").value = place < 0 ? "" : place + 1;
  $("listed").textContent = listed.length.toLocaleString("en");
  $("previous").disabled = place <= 0;
  $("next").disabled = place === listed.length - 1;
  if (index === undefined) return;
  // The page must not shrink during edits: if it is scrolled to its end, the grid would slide.
  $("pair").style.minHeight = isAnother ? "" : `${$("pair").offsetHeight}px`;
  if (isAnother) layOut(data.pairs[index]);
  draw(data.pairs[index], workOn(index));
}

function layOut(pair) {
  $("about").textContent = `Pair ${pair.id}`;
  if (pair.score !== null) $("about").append(` · paraphrase score ${pair.score.toFixed(2)} out of 1`);
  $("cell").textContent = "";
  layOutSentences(pair);
  layOutGrid(pair);
  if ($("pair").getBoundingClientRect().top < 0) scrollTo(0, 0);  // a new pair is read from its start
  for (const hook of whenOpened) hook(pair);
}

function draw(pair, work) {
  const marks = marksOf(work);
  const phrases = phrasesOf(pair, work);
  for (const side of SIDES.keys()) markSentence(side, work.links, phrases);
  drawGrid(pair, marks, phrases);
  drawPhrases(pair, marks, phrases);
  drawReasons(pair, phrases);
  for (const hook of whenDrawn) hook(pair, marks, phrases);
}

function goTo(place) {
  show(listed[Math.max(0, Math.min(listed.length - 1, place))]);
}

const keys = {
  n: () => goTo(listed.indexOf(current) + 1),
  b: () => goTo(listed.indexOf(current) - 1),
};

function keyFor(event) {
  if (event.altKey || document.querySelector("dialog[open]")) return undefined;
  if (event.target.matches("select, #search, #place")) return undefined;
  if (event.ctrlKey || event.metaKey) return event.key === "z" ? "u" : undefined;
  const key = event.key.toLowerCase();
  const pressesControl = event.target.matches("button, input, summary") && [" ", "enter"].includes(key);
  return pressesControl ? undefined : key;
}

addEventListener("keydown", (event) => {
  const action = keys[keyFor(event)];
  if (!action || current === undefined) return;
  event.preventDefault();
  action(event);
});
$("previous").onclick = keys.b;
$("next").onclick = keys.n;
$("place").onchange = () => goTo(Math.round($("place").value) - 1);
$("order").onchange = $("search").oninput = list;
$("sentences").onmouseover = (event) => showPartners(event.target.closest(".word"), workOn(current).links);
$("sentences").onmouseleave = () => showPartners(null);
$("cells").onmousemove = (event) => describeCell(data.pairs[current], marksOf(workOn(current)), cellUnder(event, data.pairs[current]));
