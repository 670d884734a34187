// Draws the two sentences and the table of phrases. Users' text only ever goes in as text.
const COLOURS = {{ colours | tojson }};
const SIDES = ["source", "target"];
const RIVALS = 5;
const CONTRASTS = { opposite: "opposites", value: "different values" };
const $ = (id) => document.getElementById(id);
const colourOf = (number) => COLOURS[number % COLOURS.length];
const wordsOf = (side) => [...$(SIDES[side]).children];

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function layOutSentences(pair) {
  SIDES.forEach((name, side) => {
    $(name).replaceChildren();
    pair[name].forEach((token, place) => {
      Object.assign(add($(name), "span", token, "word").dataset, { side, place });
      $(name).append(" ");
    });
  });
}

function markSentence(side, links, phrases) {
  const words = wordsOf(side);
  const linked = new Set(links.map((link) => link[side]));
  const spans = phrases.map(({ box }, number) => ({ number, start: box[2 * side], end: box[2 * side + 1] }));
  // The longest first, so that a phrase in another's gap keeps its own colour.
  const owners = words.map(() => null);
  for (const span of spans.sort((a, b) => (b.end - b.start) - (a.end - a.start))) owners.fill(span.number, span.start, span.end);
  words.forEach((word, place) => {
    const owner = owners[place];
    word.classList.toggle("unlinked", !linked.has(place));
    word.classList.toggle("phrase", owner !== null);
    if (owner !== null) word.style.setProperty("--colour", colourOf(owner));
    if (owner !== null && owner !== owners[place - 1]) word.dataset.number = owner + 1;
    else delete word.dataset.number;
  });
}

// Outlines the words that one is linked to, or none.
function showPartners(word, links) {
  for (const old of document.querySelectorAll(".partner")) old.classList.remove("partner");
  if (!word) return;
  const [side, place] = [word.dataset.side, word.dataset.place].map(Number);
  const others = wordsOf(1 - side);
  for (const link of links) if (link[side] === place) others[link[1 - side]].classList.add("partner");
}

const equation = (pair, box) => textsOf(pair, box).join(phraseAt(pair, box)?.differs ? " ≠ " : " = ");

function drawPhrases(pair, marks, phrases) {
  const proposed = new Map(pair.proposals.map((proposal) => [String(proposal.box), proposal]));
  const rows = $("phrases").tBodies[0];
  rows.replaceChildren();
  phrases.forEach(({ box, links }, number) => {
    const row = add(rows, "tr");
    const words = add(row, "td");
    add(words, "span", number + 1, "number phrase").style.setProperty("--colour", colourOf(number));
    add(words, "span", equation(pair, box), "prose");
    const given = phraseAt(pair, box);
    if (given?.differs) add(words, "span", CONTRASTS[given.differs], "label differs");
    if (links.every((link) => marks[keyOf(link)] === "possible")) add(words, "span", " possible", "note");
    add(row, "td", (given ?? proposed.get(String(box)))?.probability?.toFixed(2) ?? "");
  });
  $("probability").textContent = pair.proposals.some(({ probability }) => probability !== null) ? "Probability" : "";
  $("no-phrases").hidden = phrases.length > 0;
}

function drawReasons(pair, phrases) {
  // An expression and its atoms stand for each other.
  const atoms = atomsOf(phrases.flatMap(({ links }) => links));
  const expressions = expressionsOf(pair, atoms);
  const boxes = new Set([...phrases, ...atoms, ...expressions].map(({ box }) => String(box)));
  const linked = pair.proposals.filter(({ box }) => boxes.has(String(box))).sort((a, b) => byPlace(a.box, b.box));
  const rivals = pair.proposals.filter(({ box }) => !boxes.has(String(box))).sort((a, b) => b.probability - a.probability);
  const inWords = (title, reasons) => (reasons.length ? ` ${title}: ${reasons.map((k) => data.reasons[k]).join("; ")}.` : "");
  $("why").hidden = !pair.proposals.length;
  $("reasons").replaceChildren();
  for (const proposal of [...linked, ...rivals.slice(0, RIVALS)]) {
    const line = add($("reasons"), "p", equation(pair, proposal.box));
    if (!linked.includes(proposal)) add(line, "span", ` not linked ${proposal.probability?.toFixed(2) ?? ""}`, "label");
    add(line, "span", `Aligners: ${proposal.aligners}.${inWords("For it", proposal.helped)}${inWords("Against it", proposal.hindered)}`, "note");
  }
}
