// The annotator's work. Each pair is stored by itself, so two tabs cannot overwrite each other.
const unsaved = new Map();  // used only if the browser refuses to store
const steps = [];
const storageKey = (index) => `aligncombo:${data.version}:${data.key}:${index}`;

function storedWork(index) {
  if (!data.edit) return null;
  try {
    return unsaved.get(index) ?? JSON.parse(localStorage.getItem(storageKey(index)));
  } catch {
    return null;
  }
}

function workOn(index) {
  const { links, possible } = data.pairs[index];
  const marks = [...links.map((link) => [keyOf(link), "sure"]), ...possible.map((link) => [keyOf(link), "possible"])];
  return storedWork(index) ?? { marks: Object.fromEntries(marks), reviewed: false, changed: false };
}

function store(index, work) {
  try {
    localStorage.setItem(storageKey(index), JSON.stringify(work));
    unsaved.delete(index);
  } catch {
    unsaved.set(index, work);
  }
}

function change(index, edit) {
  const work = workOn(index);
  steps.push([index, structuredClone(work)]);
  edit(work);
  store(index, work);
}

function toggleLink(index, key, kind) {
  change(index, (work) => {
    if (work.marks[key] === kind) delete work.marks[key];
    else work.marks[key] = kind;
    work.changed = true;
  });
}

// Gives the index of the pair that was restored.
function undo() {
  const [index, work] = steps.pop() ?? [];
  if (work) store(index, work);
  return index;
}

const reviewedIndices = () => [...data.pairs.keys()].filter((index) => storedWork(index)?.reviewed);

// Only reviewed pairs are exported, so no other can pass as gold.
function exportGold() {
  const lines = reviewedIndices().map((index) => {
    const { id, source, target } = data.pairs[index];
    const { marks } = workOn(index);
    const links = Object.keys(marks).map(linkOf).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    const possible = links.filter((link) => marks[keyOf(link)] === "possible");
    return JSON.stringify({ id, source, target, links, possible, reviewed: true, aligncombo_gold: data.version }) + "\n";
  });
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  Object.assign(document.createElement("a"), { href, download: "gold.jsonl" }).click();
}
