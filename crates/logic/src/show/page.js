"use strict";
const byId = (id) => document.getElementById(id);
const { size, givens, candidates, units, regions, summary, steps } = JSON.parse(byId("data").textContent);
const SIDE = 540;
const CELL = SIDE / size;
// The candidates of a cell stand in a square of their own.
const ACROSS = Math.ceil(Math.sqrt(size));
const PITCH = (0.9 * CELL) / ACROSS;
const MARK = 0.47 * PITCH;

// A candidate is [row, column, digit], from 1.
const cellOf = ([row, column]) => (row - 1) * size + column - 1;
const rowOf = (cell) => Math.floor(cell / size);
const columnOf = (cell) => cell % size;
const nameOf = ([row, column]) => `r${row}c${column}`;
const literal = ({ candidate, on }) => `${nameOf(candidate)}${on ? "=" : "≠"}${candidate[2]}`;
const inCell = (place) => CELL / 2 + (place - (ACROSS - 1) / 2) * PITCH;
const centre = ([row, column, digit]) => [
  (column - 1) * CELL + inCell((digit - 1) % ACROSS),
  (row - 1) * CELL + inCell(Math.floor((digit - 1) / ACROSS)),
];

function draw(tag, attributes, text = "") {
  const element = document.createElementNS(byId("grid").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  byId("grid").append(element);
}

function mark(candidate, kind) {
  const [cx, cy] = centre(candidate);
  draw("circle", { cx, cy, r: MARK, class: kind });
}

// Links bend, so that those along one line do not hide each other.
function link(from, to, kind) {
  const [start, end] = [centre(from), centre(to)];
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const length = Math.hypot(dx, dy);
  const bend = (length < CELL ? 16 : 12 + length / 14) / length;
  const via = [start[0] + dx / 2 - dy * bend, start[1] + dy / 2 + dx * bend];
  const rim = ([x, y]) => {
    const share = MARK / Math.hypot(via[0] - x, via[1] - y);
    return [x + (via[0] - x) * share, y + (via[1] - y) * share];
  };
  draw("path", { d: `M${rim(start)}Q${via} ${rim(end)}`, class: `link ${kind}` });
}

function drawLines() {
  for (let line = 1; line <= size; line++) {
    draw("path", { d: `M${line * CELL} 0V${SIDE}M0 ${line * CELL}H${SIDE}`, class: "thin" });
    const style = `font-size: ${Math.min(13, CELL / 2.2)}px`;
    draw("text", { x: (line - 0.5) * CELL, y: -12, class: "label", style }, `c${line}`);
    draw("text", { x: -13, y: (line - 0.5) * CELL, class: "label", style }, `r${line}`);
  }
  let borders = `M0 0H${SIDE}V${SIDE}H0Z`;
  regions.forEach((region, cell) => {
    const corner = `M${columnOf(cell) * CELL} ${rowOf(cell) * CELL}`;
    if (columnOf(cell) > 0 && regions[cell - 1] !== region) borders += `${corner}v${CELL}`;
    if (rowOf(cell) > 0 && regions[cell - size] !== region) borders += `${corner}h${CELL}`;
  });
  draw("path", { d: borders, class: "thick" });
}

// The digits and candidates that are left after some steps.
function drawDigits(done) {
  const filled = [...givens];
  const left = candidates.map((digits) => new Set(digits));
  for (const placed of done.flatMap((step) => step.placed)) {
    filled[cellOf(placed)] = placed[2];
    for (const peer of units.filter((unit) => unit.includes(cellOf(placed))).flat()) left[peer].delete(placed[2]);
  }
  for (const removed of done.flatMap((step) => step.removed)) left[cellOf(removed)].delete(removed[2]);
  filled.forEach((value, cell) => {
    const row = rowOf(cell) + 1;
    const column = columnOf(cell) + 1;
    if (value) {
      const place = { x: (column - 0.5) * CELL, y: (row - 0.5) * CELL, "font-size": 0.6 * CELL };
      return draw("text", { ...place, class: givens[cell] ? "given" : "solved" }, value);
    }
    for (const digit of left[cell]) {
      const [x, y] = centre([row, column, digit]);
      draw("text", { x, y, "font-size": 0.78 * PITCH, class: "candidate" }, digit);
    }
  });
}

function drawStep(index, branch) {
  const { cells = [], pattern = [], placed = [], removed = [], chains = [] } = steps[index] ?? {};
  const chain = chains[branch] ?? [];
  byId("grid").replaceChildren();
  for (const cell of chain.length ? new Set(chain.map((node) => cellOf(node.candidate))) : cells) {
    draw("rect", { x: columnOf(cell) * CELL, y: rowOf(cell) * CELL, width: CELL, height: CELL, class: "cell" });
  }
  drawLines();
  for (const node of chain) {
    const kind = node.by ? "lemma" : node.on ? "strong" : "weak";
    for (const parent of node.from) link(chain[parent].candidate, node.candidate, kind);
  }
  for (const candidate of pattern) mark(candidate, "pattern");
  for (const node of chain) mark(node.candidate, node.on ? "on" : "off");
  for (const candidate of placed) mark(candidate, "placed");
  for (const candidate of removed) mark(candidate, "removed");
  if (chain.length) mark(chain[0].candidate, "assumed");
  drawDigits(steps.slice(0, index));
}

function button(text, onclick) {
  return Object.assign(document.createElement("button"), { textContent: text, onclick });
}

function press(buttons, pressed) {
  buttons.forEach((each, index) => each.setAttribute("aria-pressed", index === pressed));
}

function effect({ placed, removed }) {
  const effects = placed.map((candidate) => literal({ candidate, on: true }));
  effects.push(...removed.map((candidate) => literal({ candidate, on: false })));
  return effects.slice(0, 3).join(", ") + (effects.length > 3 ? ", …" : "");
}

let current = 0;
const entries = steps.map((step, index) => button(`${step.rating.toFixed(1)} ${step.technique}: ${effect(step)}`, () => show(index)));

// One place past the last step shows the grid that the steps leave.
function show(index) {
  current = Math.min(Math.max(index, 0), steps.length);
  const step = steps[current];
  const chains = step?.chains ?? [];
  const branches = chains.map((chain, branch) =>
    button(`If ${literal(chain[0])}`, () => {
      drawStep(current, branch);
      press(branches, branch);
    }),
  );
  drawStep(current, 0);
  press(branches, 0);
  press(entries, current);
  byId("title").textContent = step ? `Step ${current + 1} of ${steps.length}: ${step.technique}, ${step.rating.toFixed(1)}` : "The end";
  byId("sentence").textContent = step?.text ?? summary;
  byId("branches").replaceChildren(...(chains.length > 1 ? branches : []));
  byId("arrows").hidden = byId("chains").hidden = !chains.length;
  byId("details").textContent = step?.details ?? "";
  byId("slider").value = current;
  byId("back").disabled = current === 0;
  byId("next").disabled = !step;
  if (step) byId("steps").scrollTop = entries[current].offsetTop - byId("steps").clientHeight / 2;
  history.replaceState(null, "", `#${current + 1}`);
}

const showLinked = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
const highest = Math.max(...steps.map((step) => step.rating));
byId("summary").textContent = summary;
for (const entry of entries) byId("steps").appendChild(document.createElement("li")).append(entry);
byId("slider").max = steps.length;
byId("slider").oninput = (event) => show(event.target.valueAsNumber);
byId("back").onclick = () => show(current - 1);
byId("next").onclick = () => show(current + 1);
byId("hardest").onclick = () => show(steps.findIndex((step) => step.rating === highest));
onkeydown = (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (move && !event.altKey && event.target !== byId("slider")) show(current + move);
};
onhashchange = showLinked;
showLinked();
