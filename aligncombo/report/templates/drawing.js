// Draws one pair. Users' text only ever goes in through textContent.
const data = JSON.parse(document.getElementById("data").textContent);
const colours = {{ colours | tojson }};
const $ = (id) => document.getElementById(id);
const keyOf = ([i, j]) => `${i}-${j}`;
const linkOf = (key) => key.split("-").map(Number);
const WINDOW = 80;  // words a side in the grid, which follows the cursor through a longer pair

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

// The smallest boxes that no link leaves, where the two sides differ.
function phrasesOf(pair, links) {
  const found = new Map();
  for (const [i, j] of links) {
    let box = [i, i + 1, j, j + 1];
    for (let before; before !== String(box); ) {
      before = String(box);
      for (const [a, b] of links) {
        if ((a >= box[0] && a < box[1]) || (b >= box[2] && b < box[3])) {
          box = [Math.min(box[0], a), Math.max(box[1], a + 1), Math.min(box[2], b), Math.max(box[3], b + 1)];
        }
      }
    }
    const [source, target] = textsOf(pair, box);
    if (source.toLowerCase() !== target.toLowerCase()) found.set(String(box), box);
  }
  return [...found.values()].sort((a, b) => a[0] - b[0]);
}

function textsOf(pair, [s0, s1, t0, t1]) {
  return [pair.source.slice(s0, s1).join(" "), pair.target.slice(t0, t1).join(" ")];
}

function mark(element, number) {
  element.classList.add("phrase");
  element.style.setProperty("--colour", colours[number % colours.length]);
  element.dataset.number = number + 1;
}

function drawSentence(element, tokens, side, links, boxes) {
  element.replaceChildren();
  const linked = new Set(links.map((link) => link[side]));
  const owners = tokens.map(() => -1);
  const size = (k) => boxes[k][2 * side + 1] - boxes[k][2 * side];
  for (const k of [...boxes.keys()].sort((a, b) => size(b) - size(a))) {
    owners.fill(k, boxes[k][2 * side], boxes[k][2 * side + 1]);
  }
  tokens.forEach((token, k) => {
    if (owners[k] >= 0 && owners[k] === owners[k - 1]) return element.lastChild.append(` ${token}`);
    element.append(" ");
    const word = add(element, "span", token, linked.has(k) || owners[k] >= 0 ? "" : "unlinked");
    if (owners[k] >= 0) mark(word, owners[k]);
  });
}

function drawGrid(pair, marks, cursor) {
  const [rows, columns] = [pair.source, pair.target].map((tokens, side) => {
    const first = Math.max(0, Math.min(tokens.length - WINDOW, (Math.floor(cursor[side] / 20) - 1) * 20));
    return [...tokens.keys()].slice(first, first + WINDOW);
  });
  const chances = new Map(pair.chances.map((cell) => [keyOf(cell), cell[2]]));
  const gold = pair.gold && new Set(pair.gold.map(keyOf));
  const grid = $("grid");
  grid.replaceChildren();
  const head = add(grid, "tr");
  add(head, "th");
  for (const j of columns) {
    const cell = Object.assign(add(head, "th", "", data.edit && j === cursor[1] ? "current" : ""), { scope: "col" });
    add(cell, "span", pair.target[j]);
  }
  for (const i of rows) {
    const row = add(grid, "tr");
    add(row, "th", pair.source[i], data.edit && i === cursor[0] ? "current" : "").scope = "row";
    for (const j of columns) {
      const key = keyOf([i, j]);
      let [symbol, className] = [{ sure: "●", possible: "○" }[marks[key]] ?? "", ""];
      if (gold && gold.has(key) !== key in marks) [symbol, className] = key in marks ? ["✕", "extra"] : ["△", "missed"];
      const cell = add(row, "td", symbol, className);
      cell.dataset.link = key;
      cell.title = `${pair.source[i]} = ${pair.target[j]}` + (chances.has(key) ? `: ${chances.get(key)}` : "");
      if (chances.has(key)) cell.style.setProperty("--chance", chances.get(key));
      if (key === keyOf(cursor)) cell.classList.add("current");
    }
  }
  const long = Math.max(pair.source.length, pair.target.length) > WINDOW;
  $("legend").textContent =
    (gold ? "● in both   ✕ only the system's   △ only the gold's" : "● sure   ○ possible") +
    (chances.size ? "; darker is likelier" : "") + (long ? ". The arrow keys move through this long pair." : "");
}

function drawPhrases(pair, boxes) {
  const table = $("phrases");
  table.replaceChildren();
  const known = new Map(pair.proposals.map((proposal) => [String(proposal[0]), proposal]));
  const header = add(table, "tr");
  for (const name of ["Phrases", "Probability", "Proposed by", "Decided by"]) add(header, "th", name);
  const refused = pair.proposals.filter(([box]) => !boxes.some((kept) => String(kept) === String(box)));
  const all = [...boxes, ...refused.sort((a, b) => b[2] - a[2]).slice(0, 5).map(([box]) => box)];
  all.forEach((box, k) => {
    const [, , probability, aligners, reasons] = known.get(String(box)) ?? [box, true, null, "", []];
    const row = add(table, "tr", "", k < boxes.length ? "" : "refused");
    const words = add(add(row, "td"), "span", textsOf(pair, box).join(" = "));
    if (k < boxes.length) mark(words, k);
    else words.append(" (not kept)");
    add(row, "td", probability?.toFixed(2) ?? "");
    add(row, "td", aligners.replaceAll("+", ", "));
    add(row, "td", reasons.map(([name, weight]) => `${name}\u00a0${weight > 0 ? "+" : "−"}${Math.abs(weight).toFixed(1)}`).join(", "));
  });
}

function drawPair(pair, work, cursor) {
  const links = Object.keys(work.marks).map(linkOf);
  const boxes = work.changed ? phrasesOf(pair, links) : pair.proposals.filter((p) => p[1]).map((p) => p[0]);
  $("about").textContent = `Pair ${pair.id}` + (pair.score === null ? "" : `, score ${pair.score.toFixed(2)}`);
  drawSentence($("source"), pair.source, 0, links, boxes);
  drawSentence($("target"), pair.target, 1, links, boxes);
  drawGrid(pair, work.marks, cursor);
  drawPhrases(pair, boxes);
}
