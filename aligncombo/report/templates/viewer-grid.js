// The grid of links. It is one drawing, a unit to a cell, with a shape only where there is
// something to show: so a pair of any length is drawn whole, and quickly.
let cursor = [0, 0];

function shape(tag, attributes, parent = $("drawing")) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

function layOutGrid({ source, target }) {
  for (const [id, tokens] of [["down", source], ["across", target]]) {
    $(id).replaceChildren();
    for (const token of tokens) add($(id), "div", token).title = token;
  }
  $("grid").style.setProperty("--rows", source.length);
  $("grid").style.setProperty("--columns", target.length);
  $("drawing").setAttribute("viewBox", `0 0 ${target.length} ${source.length}`);
  $("frame").scrollTo(0, 0);
  cursor = [0, 0];
}

function drawGrid({ source, target, chances }, marks, phrases) {
  $("drawing").replaceChildren();
  for (const [y, x, chance] of chances) shape("rect", { class: "chance", x, y, width: 1, height: 1, opacity: 0.45 * chance });
  shape("g", { id: "underlay" });
  const rules = [
    ...Array.from({ length: source.length + 1 }, (_, y) => `M0 ${y}H${target.length}`),
    ...Array.from({ length: target.length + 1 }, (_, x) => `M${x} 0V${source.length}`),
  ];
  shape("path", { class: "lines", d: rules.join("") });
  phrases.forEach(({ box: [s0, s1, t0, t1] }, number) => {
    shape("rect", { class: "box", x: t0, y: s0, width: t1 - t0, height: s1 - s0 }).style.setProperty("--colour", colourOf(number));
  });
  for (const [key, kind] of Object.entries(marks)) {
    const [i, j] = linkOf(key);
    shape("circle", { class: kind, cx: j + 0.5, cy: i + 0.5, r: 0.22, "data-link": key });
  }
  $("shading").hidden = !chances.length;
}

const hasCells = ({ source, target }) => source.length > 0 && target.length > 0;

function withinGrid({ source, target }, cell) {
  return [source, target].map((tokens, side) => Math.max(0, Math.min(tokens.length - 1, cell[side])));
}

function cellUnder(event, pair) {
  const { top, left, width, height } = $("cells").getBoundingClientRect();
  const down = (event.clientY - top) / height;
  const across = (event.clientX - left) / width;
  return withinGrid(pair, [Math.floor(down * pair.source.length), Math.floor(across * pair.target.length)]);
}

// Names a cell below the grid, and picks out its two words.
function describeCell(pair, marks, [i, j]) {
  for (const old of $("grid").querySelectorAll(".current")) old.classList.remove("current");
  $("cell").textContent = "";
  if (!hasCells(pair)) return;
  $("down").children[i].classList.add("current");
  $("across").children[j].classList.add("current");
  const chance = pair.chances.find(([a, b]) => a === i && b === j)?.[2];
  const kind = marks[keyOf([i, j])] ?? "no";
  $("cell").textContent = `${pair.source[i]} = ${pair.target[j]}: ${kind} link${chance ? `, probability ${chance.toFixed(2)}` : ""}`;
}

function drawCursor(pair, marks) {
  Object.assign($("cursor").style, { top: `calc(${cursor[0]} * var(--cell))`, left: `calc(${cursor[1]} * var(--cell))` });
  $("cursor").hidden = !hasCells(pair);
  describeCell(pair, marks, cursor);
}

// The headers stay put while the grid scrolls, so the cursor must keep clear of them.
function revealCursor() {
  $("cursor").style.scrollMargin = `${$("across").offsetHeight + 2}px 2px 2px ${$("down").offsetWidth + 2}px`;
  $("cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
}
