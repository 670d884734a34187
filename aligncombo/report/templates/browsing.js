// Which pair is shown, and what the buttons and keys do.
let listed = [];
let current = 0;
let cursor = [0, 0];

function label(index) {
  const { id, source } = data.pairs[index];
  return `${storedWork(index)?.reviewed ? "✓ " : ""}${id}: ${source.join(" ").slice(0, 60)}`;
}

function list() {
  const wanted = $("search").value.toLowerCase();
  const text = (pair) => [pair.id, ...pair.source, ...pair.target].join(" ").toLowerCase();
  listed = [...data.pairs.keys()].filter((index) => text(data.pairs[index]).includes(wanted));
  if ($("order").value === "doubt") listed.sort((a, b) => data.pairs[b].doubt - data.pairs[a].doubt);
  $("chooser").replaceChildren(...listed.map((index) => new Option(label(index), index)));
  show(listed.find((index) => !storedWork(index)?.reviewed) ?? listed[0]);
}

function show(index) {
  if (index !== current) cursor = [0, 0];
  current = index;
  $("pair").hidden = index === undefined;
  $("nothing").hidden = index !== undefined;
  if (index === undefined) return;
  const work = workOn(index);
  drawPair(data.pairs[index], work, cursor);
  $("chooser").value = index;
  for (const option of $("chooser").selectedOptions) option.text = label(index);
  if (!data.edit) return;
  const done = reviewedIndices().length;
  $("reviewed").checked = work.reviewed;
  $("undo").disabled = !steps.length;
  $("export").disabled = !done;
  $("progress").textContent = `${done} of ${data.pairs.length} reviewed` +
    (unsaved.size ? ". This browser cannot store the work: export it before you leave." : "");
}

const step = (by) => show(listed[listed.indexOf(current) + by] ?? current);

function move(side, by) {
  const { source, target } = data.pairs[current];
  cursor[side] = Math.max(0, Math.min([source, target][side].length - 1, cursor[side] + by));
  show(current);
  document.querySelector("td.current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function link(kind) {
  if (document.querySelector("td.current")) toggleLink(current, keyOf(cursor), kind);
  show(current);
}

function review(reviewed) {
  change(current, (work) => { work.reviewed = reviewed; });
  show(current);
}

const keys = {
  n: () => step(1),
  b: () => step(-1),
  arrowup: () => move(0, -1),
  arrowdown: () => move(0, 1),
  arrowleft: () => move(1, -1),
  arrowright: () => move(1, 1),
};

if (data.edit) {
  Object.assign(keys, {
    " ": () => link("sure"),
    p: () => link("possible"),
    u: () => show(undo() ?? current),
    enter: () => { review(true); step(1); },
  });
  $("grid").classList.add("editable");
  $("grid").onclick = (event) => {
    if (!event.target.dataset.link) return;
    cursor = linkOf(event.target.dataset.link);
    link(event.shiftKey ? "possible" : "sure");
  };
  $("reviewed").onchange = (event) => current !== undefined && review(event.target.checked);
  $("undo").onclick = keys.u;
  $("export").onclick = exportGold;
  $("order").value = "doubt";
  addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
  // After a click on a control, the keys go on working on the grid.
  addEventListener("click", (event) => {
    if (event.detail && event.target.matches("button, [type=checkbox]")) $("grid").focus({ preventScroll: true });
  });
}

addEventListener("keydown", (event) => {
  const chord = event.ctrlKey || event.metaKey;
  const key = chord ? { z: "u" }[event.key] : event.key.toLowerCase();
  const ownKey = event.target.matches("select, #search") || (event.target.matches("button, input") && [" ", "enter"].includes(key));
  const scrolling = !data.edit && key?.startsWith("arrow") && event.target !== $("grid");
  if (ownKey || scrolling || event.altKey || !keys[key] || current === undefined) return;
  event.preventDefault();
  keys[key]();
});
$("previous").onclick = keys.b;
$("next").onclick = keys.n;
$("chooser").onchange = (event) => show(Number(event.target.value));
$("order").onchange = $("search").oninput = list;
list();
