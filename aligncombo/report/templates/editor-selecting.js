// Linking by selecting words in the two sentences, which is quicker than the grid for long ones.
let drag;  // while the button is down: the word it went down on, and what was selected before
let corner;  // while Shift and the arrows select: the cell where they began

const selectedOn = (side) => wordsOf(side).flatMap((word, place) => (word.classList.contains("selected") ? [place] : []));
const hasSelection = () => document.querySelector(".word.selected") !== null;

function select(side, isSelected) {
  for (const words of [wordsOf(side), [...$(["down", "across"][side]).children]]) {
    words.forEach((word, place) => word.classList.toggle("selected", isSelected(place)));
  }
  $("link").disabled = $("maybe").disabled = !selectedOn(0).length || !selectedOn(1).length;
  $("unlink").disabled = !hasSelection();
}

function clearSelection() {
  drag = corner = undefined;
  for (const side of SIDES.keys()) select(side, () => false);
}

function dragTo(word) {
  if (!drag || !word || Number(word.dataset.side) !== drag.side) return;
  const [first, last] = [drag.start, Number(word.dataset.place)].sort((a, b) => a - b);
  const isAdding = !drag.before.has(drag.start);
  select(drag.side, (place) => (first <= place && place <= last ? isAdding : drag.before.has(place)));
}

// Selects the words of all the rows and columns from the corner to the cursor.
function selectToCursor() {
  for (const side of SIDES.keys()) {
    const [first, last] = [corner[side], cursor[side]].sort((a, b) => a - b);
    select(side, (place) => first <= place && place <= last);
  }
}

function toggleWordAtCursor(side) {
  const before = new Set(selectedOn(side));
  select(side, (place) => before.has(place) !== (place === cursor[side]));
}

// Gives the selected words these links in place of the ones that they have.
function relinkSelection(marks) {
  const selected = [0, 1].map(selectedOn);
  const old = workOn(current).links.filter(([i, j]) => selected[0].includes(i) || selected[1].includes(j));
  clearSelection();
  change({ ...allAs(old, null), ...marks });
}

function linkSelection(kind) {
  const targets = selectedOn(1);
  const links = selectedOn(0).flatMap((i) => targets.map((j) => [i, j]));
  if (links.length) relinkSelection(allAs(links, kind));
}

const unlinkSelection = () => relinkSelection({});

$("sentences").addEventListener("mousedown", (event) => {
  const word = event.target.closest(".word");
  if (!word || event.button) return;
  const [side, start] = [word.dataset.side, word.dataset.place].map(Number);
  drag = { side, start, before: new Set(selectedOn(side)) };
  dragTo(word);
  focusGrid();
});
$("sentences").addEventListener("mouseover", (event) => dragTo(event.target.closest(".word")));
addEventListener("mouseup", () => { drag = undefined; });
$("link").onclick = () => linkSelection("sure");
$("maybe").onclick = () => linkSelection("possible");
$("unlink").onclick = unlinkSelection;
whenOpened.push(clearSelection);
