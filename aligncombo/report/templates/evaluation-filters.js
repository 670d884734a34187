// Which phrases and pairs the filters let through. The data is that of marking.py.
const { systems, pairs } = JSON.parse(document.getElementById("data").textContent);

// A search ignores case, the shape of quotes, and the spaces that tokenising put in.
const searchable = (text) => text.normalize("NFKC").toLowerCase().replace(/[’‘`]/g, "'").replace(/[“”]|''/g, '"').replace(/\s/g, "");
const isError = (mark) => mark?.verdict === "wrong" || mark?.verdict === "missed";
const narrowsPhrases = (view) => Boolean(view.show || view.kind || view.length || view.where);

// The address names a pair by its key: its id, and a number if an earlier pair has that id too.
const uses = new Map();
for (const pair of pairs) {
  uses.set(pair.id, (uses.get(pair.id) ?? 0) + 1);
  pair.key = uses.get(pair.id) > 1 ? `${pair.id}\u00a0${uses.get(pair.id)}` : pair.id;
  pair.text = [pair.id, pair.source.join(""), pair.target.join("")].map(searchable).join("\n");
}

function chosenSystems(view) {
  return [...systems.keys()].filter((k) => !view.system || systems[k].name === view.system);
}

// A gold phrase that was found in parts was found all the same.
function isDisputed({ marks }) {
  const outcome = (mark) => (mark?.verdict === "joined" ? "right" : mark?.verdict);
  return marks.some((mark) => outcome(mark) !== outcome(marks[0]));
}

// The choices of `show` that are not one verdict or one cause.
const SHOWN = {
  "": (mark) => mark,
  errors: isError,
  given: (mark) => mark?.verdict === "right" || mark?.verdict === "wrong",
  gold: (mark, phrase) => phrase.gold,
  found: (mark, phrase) => phrase.gold && mark.verdict !== "missed",
};

function phraseFilter(view) {
  const { show, kind, length, where } = view;
  const chosen = chosenSystems(view);
  const isShown = SHOWN[show] ?? ((mark) => mark && [mark.verdict, mark.cause].includes(show));
  return (phrase) =>
    (!kind || phrase.kind === kind) && (!length || phrase.length === length) && (!where || isDisputed(phrase)) &&
    chosen.some((k) => isShown(phrase.marks[k], phrase));
}

// Each pair that passes, with its phrases that do, and the chosen systems' errors among those.
function listPairs(view) {
  const [passes, chosen, words] = [phraseFilter(view), chosenSystems(view), searchable(view.search)];
  const listed = [];
  for (const pair of pairs) {
    const phrases = pair.phrases.filter(passes);
    if ((narrowsPhrases(view) && !phrases.length) || (words && !pair.text.includes(words))) continue;
    let errors = 0;
    for (const phrase of phrases) for (const k of chosen) errors += isError(phrase.marks[k]);
    listed.push({ pair, phrases, errors });
  }
  return view.order === "input" ? listed : listed.sort((a, b) => b.errors - a.errors);
}
