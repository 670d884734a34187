// What the annotator can do. Each action is an edit, { pair, marks, reviewed }, that names only
// what changes; a mark of null removes a link. `store` keeps the edits: in the file or the browser.
const steps = [];  // to undo: each is a list of { edit, before }

function edited(work, edit) {
  const marks = { ...marksOf(work), ...edit.marks };
  const links = Object.keys(marks).filter((key) => marks[key]).map(linkOf).sort(byPlace);
  const possible = links.filter((link) => marks[keyOf(link)] === "possible");
  return { links, possible, reviewed: edit.reviewed ?? work.reviewed };
}

const allAs = (links, kind) => Object.fromEntries(links.map((link) => [keyOf(link), kind]));
const marksToReach = (wanted, work) => ({ ...allAs(work.links, null), ...marksOf(wanted) });

function perform(edits) {
  steps.push(edits.map((edit) => ({ edit, before: workOn(edit.pair) })));
  store.save(edits);
  refresh();
}

const change = (marks, reviewed) => perform([{ pair: current, marks, reviewed }]);

// Takes back only what this tab changed, and only where no other has changed it since.
function reversed({ edit, before }) {
  const [then, now] = [before, workOn(edit.pair)].map(marksOf);
  const ours = Object.keys(edit.marks).filter((key) => edit.marks[key] === (now[key] ?? null) && now[key] !== then[key]);
  const marks = Object.fromEntries(ours.map((key) => [key, then[key] ?? null]));
  return { pair: edit.pair, marks, reviewed: edit.reviewed === undefined ? undefined : before.reviewed };
}

function undo() {
  const edits = steps.pop()?.map(reversed);
  if (!edits) return;
  store.save(edits);
  show(edits[0].pair);
  drawProgress();
}

function toggleCell(kind) {
  const key = keyOf(cursor);
  if (hasCells(data.pairs[current])) change({ [key]: marksOf(workOn(current))[key] === kind ? null : kind });
}

function link(kind) {
  if (hasSelection()) linkSelection(kind);
  else toggleCell(kind);
}

function unlink() {
  if (hasSelection()) unlinkSelection();
  else if (marksOf(workOn(current))[keyOf(cursor)]) change({ [keyOf(cursor)]: null });
}

function move(down, across, { shiftKey }) {
  corner = shiftKey ? corner ?? cursor : undefined;
  cursor = withinGrid(data.pairs[current], [cursor[0] + down, cursor[1] + across]);
  if (corner) selectToCursor();
  drawCursor(data.pairs[current], marksOf(workOn(current)));
  revealCursor();
}

function accept() {
  if (!workOn(current).reviewed) change({}, true);
  keys.n();
}

const reviewedPairs = () => [...data.pairs.keys()].filter((index) => workOn(index).reviewed);

// Reviewed pairs, and any other whose edits would else be lost. Its row says that it is a draft.
const exportedPairs = () => [...data.pairs.keys()].filter((index) => workOn(index).reviewed || store.replacedBy(index));

function exportGold() {
  const lines = exportedPairs().map((index) => {
    const { id, source, target, otherKeys } = data.pairs[index];
    const { links, possible, reviewed } = workOn(index);
    const row = JSON.stringify({ id, source, target, links, possible, reviewed, aligncombo_gold: data.version, aligncombo_replaces: store.replacedBy(index) });
    return otherKeys ? `${row.slice(0, -1)},${otherKeys}}\n` : `${row}\n`;
  });
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  Object.assign(document.createElement("a"), { href, download: store.exportName() }).click();
  focusGrid();
}

function drawProgress() {
  const done = reviewedPairs().length;
  $("progress").textContent = `${done.toLocaleString("en")} of ${data.pairs.length.toLocaleString("en")} reviewed`;
  $("export").disabled = !done && !exportedPairs().length;
  $("undo").disabled = !steps.length;
}

function refresh() {
  if (current !== undefined) show(current);
  drawProgress();
}

function tellTrouble(text) {
  $("trouble").textContent = text;
  $("trouble").hidden = !text;
}

const focusGrid = () => $("frame").focus({ preventScroll: true });

whenDrawn.push((pair, marks, phrases) => {
  drawCursor(pair, marks);
  $("reviewed").checked = workOn(current).reviewed;
  phrases.forEach(({ box, links }, number) => {
    const button = add(add($("phrases").tBodies[0].rows[number], "td", "", "screen-only"), "button", "✕");
    button.title = button.ariaLabel = `Unlink ${textsOf(pair, box).join(" = ")}`;
    button.onclick = () => change(allAs(links, null));
  });
});

const FILTERS = {
  all: () => true,
  open: (index) => !workOn(index).reviewed,
  reviewed: (index) => workOn(index).reviewed,
  disputed: (index) => isDisputed(data.pairs[index]),
};
listing.includes = (index) => FILTERS[$("filter").value](index);
listing.startsAt = (indices) => indices.find(FILTERS.open) ?? indices[0];
if (data.pairs.some((pair) => isDisputed(pair) && !pair.work.reviewed)) $("filter").value = "disputed";
if (!data.pairs.some(isDisputed)) $("filter").querySelector("[value=disputed]").remove();

Object.assign(keys, {
  " ": () => link("sure"),
  p: () => link("possible"),
  x: unlink,
  delete: unlink,
  backspace: unlink,
  s: () => toggleWordAtCursor(0),
  t: () => toggleWordAtCursor(1),
  escape: clearSelection,
  u: undo,
  enter: accept,
  arrowup: (event) => move(-1, 0, event),
  arrowdown: (event) => move(1, 0, event),
  arrowleft: (event) => move(0, -1, event),
  arrowright: (event) => move(0, 1, event),
});

// A key that is held must not review pairs unseen, nor flicker a link. This comes before the
// other handlers, and before a focused button's own.
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("#search, #name") && event.key !== "Enter";
  if (event.repeat && ["enter", " ", "p"].includes(event.key.toLowerCase()) && !isTyping) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });

// These controls put something new under the pointer, which a double click must not hit unseen.
// Some browsers do not count a double tap's clicks, so time and place tell too.
const DOUBLE_TAP = { milliseconds: 300, pixels: 16 };
let firstClick;

function isRepeat({ detail, timeStamp, clientX, clientY }) {
  if (!firstClick || !detail) return false;
  const distance = Math.hypot(clientX - firstClick.clientX, clientY - firstClick.clientY);
  return detail > 1 || (timeStamp - firstClick.timeStamp < DOUBLE_TAP.milliseconds && distance < DOUBLE_TAP.pixels);
}

for (const type of ["mousedown", "click"]) {
  addEventListener(type, (event) => {
    if (isRepeat(event)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (type === "click") {
      firstClick = event.target.closest("#accept, #phrases button, dialog button") ? event : undefined;
    }
  }, { capture: true });
}

// After a click on a control, or Enter in a field, the keys go on working on the grid.
addEventListener("click", (event) => {
  if (event.detail && !event.target.closest("dialog, select, #search, #place")) focusGrid();
});
for (const field of ["search", "place", "order", "filter"].map($)) {
  field.onkeyup = (event) => event.key === "Enter" && focusGrid();
}
for (const choice of ["order", "filter"].map($)) {
  choice.onchange = () => {
    list();
    if (choice.matches(":hover, :not(:focus-visible)")) focusGrid();
  };
}

$("cells").onclick = (event) => {
  clearSelection();
  cursor = cellUnder(event, data.pairs[current]);
  toggleCell(event.shiftKey ? "possible" : "sure");
};
$("reviewed").onchange = () => change({}, $("reviewed").checked);
$("undo").onclick = undo;
$("accept").onclick = accept;
$("export").onclick = exportGold;
$("progress").style.setProperty("--digits", data.pairs.length.toLocaleString("en").length);
addEventListener("beforeunload", (event) => store.hasUnsaved() && event.preventDefault());

store.open().then(() => {
  list();
  drawProgress();
  focusGrid();
});
