// Draws one pair. Users' text only ever goes in through textContent.
const byId = (id) => document.getElementById(id);
const VERDICTS = { right: "✓ right", joined: "✓ found in parts", wrong: "✕ wrong", missed: "△ missed" };

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function wordsOf(pair, [s0, s1, t0, t1]) {
  // Each side is isolated, so that in a right-to-left script the source still comes first.
  return [pair.source.slice(s0, s1), pair.target.slice(t0, t1)].map((side) => `\u2068${side.join(" ")}\u2069`).join(" = ");
}

// The elements of a phrase's tokens, in the two sentences.
function tokensOf([s0, s1, t0, t1]) {
  return [...[...byId("source").children].slice(s0, s1), ...[...byId("target").children].slice(t0, t1)];
}

function drawSentences(pair, picked) {
  for (const side of ["source", "target"]) {
    byId(side).replaceChildren();
    for (const token of pair[side]) add(byId(side), "span", token).after(" ");
  }
  for (const { box, gold } of pair.phrases) if (gold) for (const token of tokensOf(box)) token.classList.add("gold");
  for (const { box } of picked) for (const token of tokensOf(box)) token.classList.add("picked");
}

// A row for each phrase of the gold. Any other phrase joins the one that it shares most tokens with.
function rowsOf(phrases) {
  const shared = (a, b, side) => Math.max(0, Math.min(a[side + 1], b[side + 1]) - Math.max(a[side], b[side]));
  const rows = phrases.filter((phrase) => phrase.gold).map((phrase) => [phrase]);
  for (const phrase of phrases.filter((phrase) => !phrase.gold)) {
    const overlaps = rows.map(([first]) => shared(first.box, phrase.box, 0) + shared(first.box, phrase.box, 2));
    const most = Math.max(0, ...overlaps);
    if (most) rows[overlaps.indexOf(most)].push(phrase);
    else rows.push([phrase]);
  }
  return rows.sort(([a], [b]) => a.box[0] - b.box[0]);
}

function causeOf({ cause, detail, probability }, { threshold }) {
  if (cause === "unproposed") return "Nobody proposed it.";
  if (cause === "merged") return "It was kept, but its links form other phrases.";
  if (detail === "parts") return "It was proposed in parts, and the validator dropped some.";
  if (detail === "rival") return "The validator dropped it for a likelier phrase that shares a word.";
  if (detail === "unlikely") return `The validator dropped it: ${chance(probability)} is under the threshold of ${threshold}.`;
  return "";
}

// Rounded down, or a probability just under the threshold would read as equal to it.
const chance = (probability) => (Math.floor(probability * 100 + 1e-6) / 100).toFixed(2);

function drawDetails(parent, { aligners, probability, reasons: [raised, lowered] = [[], []] }) {
  const lines = [
    aligners && `Proposed by ${aligners}.`,
    probability !== undefined && `Probability ${chance(probability)}.`,
    raised.length && `For it: ${raised.join("; ")}.`,
    lowered.length && `Against it: ${lowered.join("; ")}.`,
  ].filter(Boolean);
  if (!lines.length) return;
  const details = add(parent, "details", "", "why");
  add(details, "summary", "Why");
  add(details, "p", lines.join(" "), "note");
}

function drawPhrase(cell, pair, phrase, className) {
  const entry = add(cell, "div", "", `phrase ${className}`);
  add(entry, "span", wordsOf(pair, phrase.box), "prose");
  const light = (on) => () => tokensOf(phrase.box).forEach((token) => token.classList.toggle("lit", on));
  Object.assign(entry, { onpointerenter: light(true), onpointerleave: light(false) });
  return entry;
}

function drawMark(cell, pair, phrase, k) {
  const mark = phrase.marks[k];
  const entry = drawPhrase(cell, pair, phrase, mark.verdict === "joined" ? "right" : mark.verdict);
  entry.prepend(add(entry, "span", VERDICTS[mark.verdict], "label"), " ");
  if (mark.cause) add(entry, "p", causeOf(mark, systems[k]), "note cause");
  drawDetails(entry, mark);
}

function drawPhrases(pair, picked) {
  byId("phrases").replaceChildren();
  if (!pair.phrases.length) return add(byId("phrases"), "p", "Neither the gold nor a system has a phrase pair whose sides differ.", "quiet");
  const table = add(byId("phrases"), "table", "", "table");
  const header = table.createTHead().insertRow();
  for (const name of ["Gold", ...systems.map((system) => system.name)]) add(header, "th", name).scope = "col";
  const body = table.createTBody();
  const isPicked = (phrases) => phrases.some((phrase) => picked.includes(phrase));
  for (const phrases of rowsOf(pair.phrases).sort((a, b) => isPicked(b) - isPicked(a))) {
    const row = add(body, "tr", "", isPicked(phrases) ? "picked" : "");
    const cells = [...header.cells].map((heading) => {
      const cell = row.insertCell();
      cell.dataset.name = heading.textContent;
      return cell;
    });
    if (phrases[0].gold) add(drawPhrase(cells[0], pair, phrases[0], "gold"), "p", phrases[0].kind, "note");
    else add(cells[0], "span", "no such phrase", "note");
    for (const phrase of phrases) {
      for (const k of systems.keys()) if (phrase.marks[k]) drawMark(cells[k + 1], pair, phrase, k);
    }
  }
}

function drawLinks(pair) {
  const list = byId("links").querySelector("dl");
  const inWords = (links) => links.map(([i, j]) => `${wordsOf(pair, [i, i + 1, j, j + 1])} (${i}-${j})`).join(", ") || "none";
  list.replaceChildren();
  pair.links.forEach(([wrong, missed], k) => {
    add(list, "dt", systems[k].name);
    add(list, "dd", `Wrong: ${inWords(wrong)}.\nMissed: ${inWords(missed)}.`);
  });
}

// `picked` are the phrases that the reader asked for, and their rows come first.
function drawPair(pair, picked) {
  drawSentences(pair, picked);
  drawPhrases(pair, picked);
  drawLinks(pair);
}
