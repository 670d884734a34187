// The page's pairs, and what their links amount to. Nothing here draws.
// Work on a pair is { links, possible, reviewed }, as in a row of gold. Marks are the same links
// in a form to look up: { "0-1": "sure", "2-2": "possible" }.
const data = JSON.parse(document.getElementById("data").textContent);
const works = new Map();  // by the pair's index: what has changed since the page was made
const normalForms = new Map(data.normalForms);

const workOn = (index) => works.get(index) ?? data.pairs[index].work;
const keyOf = ([i, j]) => `${i}-${j}`;
const linkOf = (key) => key.split("-").map(Number);
const byPlace = (a, b) => a[0] - b[0] || a[1] - b[1];
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function marksOf({ links, possible }) {
  const marks = {};
  for (const link of links) marks[keyOf(link)] = "sure";
  for (const link of possible) marks[keyOf(link)] = "possible";
  return marks;
}

// For each link, the smallest box that holds it and that no link leaves, as in core/atoms.py.
// A box is [source start, source end, target start, target end].
function atomsOf(links) {
  const [rows, columns] = [0, 1].map((side) => Map.groupBy(links, (link) => link[side]));
  const atoms = new Map();
  for (const [i, own] of rows) {
    const box = [i, i + 1, own[0][1], own[0][1] + 1];
    const include = ([a, b]) => box.splice(0, 4, Math.min(box[0], a), Math.max(box[1], a + 1), Math.min(box[2], b), Math.max(box[3], b + 1));
    for (let before; before !== String(box); ) {
      before = String(box);
      for (let k = box[0]; k < box[1]; k++) rows.get(k)?.forEach(include);
      for (let k = box[2]; k < box[3]; k++) columns.get(k)?.forEach(include);
    }
    if (!atoms.has(String(box))) atoms.set(String(box), { box, links: [] });
    atoms.get(String(box)).links.push(...own);
  }
  return [...atoms.values()].sort((a, b) => byPlace(a.box, b.box));
}

function textsOf(pair, [s0, s1, t0, t1]) {
  return [pair.source.slice(s0, s1).join(" "), pair.target.slice(t0, t1).join(" ")];
}

// Words that differ only in case, quotes or the like are the same, as they are for `align`.
function isReworded(pair, [s0, s1, t0, t1]) {
  const plain = (tokens) => tokens.map((token) => normalForms.get(token) ?? token).join(" ");
  return plain(pair.source.slice(s0, s1)) !== plain(pair.target.slice(t0, t1));
}

const isInside = (a, b) => b[0] <= a[0] && a[1] <= b[1] && b[2] <= a[2] && a[3] <= b[3];
const phraseAt = (pair, box) => pair.phrases.find((phrase) => String(phrase.box) === String(box));

// Joins the atoms that `align` gave as one phrase, such as `because of = due to`.
function expressionsOf(pair, atoms) {
  const size = ({ box }) => box[1] - box[0] + box[3] - box[2];
  const validated = pair.phrases.filter(({ probability }) => probability !== null).sort((a, b) => size(a) - size(b));
  const groups = Map.groupBy(atoms, (atom) => (validated.find(({ box }) => isInside(atom.box, box)) ?? atom).box);
  return [...groups].map(([box, own]) => ({ box, links: own.flatMap(({ links }) => links) }));
}

// The sentences, the grid and the table are all drawn from these, so they cannot disagree.
// The editor keeps to atoms, which are what gold is scored by.
function phrasesOf(pair, work) {
  const atoms = atomsOf(work.links);
  return (data.showsExpressions ? expressionsOf(pair, atoms) : atoms).filter(({ box }) => isReworded(pair, box));
}
