"use strict";
const byId = (id) => document.getElementById(id);
const { givens, summary, steps } = JSON.parse(byId("data").textContent);
const CELL = 60;
const MARK = 8.5;

// A candidate is [row, column, digit], from 1.
const cellOf = ([row, column]) => row * 9 + column - 10;
const rowOf = (cell) => Math.floor(cell / 9);
const boxOf = (cell) => Math.floor(cell / 27) * 3 + Math.floor((cell % 9) / 3);
const sees = (a, b) => rowOf(a) === rowOf(b) || a % 9 === b % 9 || boxOf(a) === boxOf(b);
const literal = ({ candidate: [row, column, digit], on }) => `r${row}c${column}${on ? "=" : "≠"}${digit}`;
const centre = ([row, column, digit]) => [
  (column - 1) * CELL + 12 + ((digit - 1) % 3) * 18,
  (row - 1) * CELL + 12 + Math.floor((digit - 1) / 3) * 18,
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
  for (const kind of ["thin", "thick"]) {
    for (let at = 0; at <= 9 * CELL; at += kind === "thin" ? CELL : 3 * CELL) {
      draw("path", { d: `M${at} 0V${9 * CELL}M0 ${at}H${9 * CELL}`, class: kind });
    }
  }
  for (let number = 1; number <= 9; number++) {
    draw("text", { x: (number - 0.5) * CELL, y: -12, class: "label" }, `c${number}`);
    draw("text", { x: -13, y: (number - 0.5) * CELL, class: "label" }, `r${number}`);
  }
}

// The digits and candidates that are left after some steps.
function drawDigits(done) {
  const filled = [...givens];
  for (const placed of done.flatMap((step) => step.placed)) filled[cellOf(placed)] = placed[2];
  const removed = new Set(done.flatMap((step) => step.removed).map(String));
  filled.forEach((value, cell) => {
    const [row, column] = [rowOf(cell) + 1, (cell % 9) + 1];
    if (value) {
      const [x, y] = [(column - 0.5) * CELL, (row - 0.5) * CELL];
      return draw("text", { x, y, class: givens[cell] ? "given" : "solved" }, value);
    }
    for (let digit = 1; digit <= 9; digit++) {
      const isSeen = filled.some((other, at) => other === digit && sees(at, cell));
      if (isSeen || removed.has(String([row, column, digit]))) continue;
      const [x, y] = centre([row, column, digit]);
      draw("text", { x, y, class: "candidate" }, digit);
    }
  });
}

function drawStep(index, branch) {
  const { cells = [], pattern = [], placed = [], removed = [], chains = [] } = steps[index] ?? {};
  const chain = chains[branch] ?? [];
  byId("grid").replaceChildren();
  for (const cell of chain.length ? new Set(chain.map((node) => cellOf(node.candidate))) : cells) {
    draw("rect", { x: (cell % 9) * CELL, y: rowOf(cell) * CELL, width: CELL, height: CELL, class: "cell" });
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

let current = 0;
const entries = steps.map((step, index) => button(`${step.rating.toFixed(1)} ${step.technique}`, () => show(index)));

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
  byId("sentence").textContent = step?.sentence ?? summary;
  byId("branches").replaceChildren(...(chains.length > 1 ? branches : []));
  byId("chains").hidden = !chains.length;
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
