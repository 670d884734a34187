// Shows where two annotators differ, in pairs from `agreement --settle`, or an export and the gold.
// They go by A and B.
const isDisputed = (pair) => Object.keys(pair.annotators).length > 0;

// Each annotator, with the links that another lacks or has as the other kind.
function partiesOf(pair) {
  const all = Object.values(pair.annotators).map(marksOf);
  return Object.entries(pair.annotators).map(([name, work], k) => {
    const own = work.links.filter((link) => all.some((marks) => marks[keyOf(link)] !== all[k][keyOf(link)]));
    return { name, work, own, letter: String.fromCharCode(65 + k) };
  });
}

// One annotator's phrases, among those that share a word with a disputed link.
function describeWork(pair, work, disputed) {
  const marks = marksOf(work);
  const isTouched = ([i, j]) => disputed.some(([a, b]) => a === i || b === j);
  const atoms = atomsOf(work.links).filter(({ links }) => links.some(isTouched));
  const phrases = atoms.map(({ box, links }) => {
    const isPossible = links.some((link) => marks[keyOf(link)] === "possible");
    return textsOf(pair, box).join(" = ") + (isPossible ? " (possible)" : "");
  });
  return phrases.join("; ") || "no link there";
}

whenOpened.push((pair) => {
  $("dispute").hidden = !isDisputed(pair);
  $("dispute").replaceChildren();
  const parties = partiesOf(pair);
  add($("dispute"), "p", "These versions differ. Take one, or correct the links, and mark the pair as reviewed.", "note screen-only");
  for (const party of parties) {
    const row = add($("dispute"), "div");
    const text = add(row, "span");
    add(text, "b", `${party.letter}, ${party.name}: `);
    add(text, "span", describeWork(pair, party.work, parties.flatMap(({ own }) => own)), "prose");
    add(row, "button", `Take ${party.letter}'s links`, "screen-only").onclick = () => change(marksToReach(party.work, workOn(current)));
  }
});

whenDrawn.push((pair) => {
  partiesOf(pair).forEach(({ own, letter }, k, parties) => {
    for (const [y, x] of own) {
      shape("rect", { class: "disputed", x, y, width: 1, height: 1 }, $("underlay"));
      shape("text", { x: x + 0.06 + 0.6 * k / Math.max(1, parties.length - 1), y: y + 0.38 }).textContent = letter;
    }
  });
});
