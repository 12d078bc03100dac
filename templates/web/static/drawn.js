// Lets a student fill in a table's cells, or place points on a grid. The answer is still the text in the part's box:
// this only writes there, as typing would, and redraws from it on "input" and on "rewritten".

const SIDE = 260;
const [LEFT, TOP, RIGHT, BOTTOM] = [54, 14, 18, 46];
const REACH = 7; // how near a click must be to take hold of a point
const MOVES = { left: [-1, 0], right: [1, 0], up: [0, 1], down: [0, -1] };

function write(box, text) {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function follow(box, redraw) {
  for (const name of ["input", "rewritten"]) box.addEventListener(name, redraw);
  redraw();
}

function setUpCells(holder, box) {
  const rows = [...holder.querySelectorAll("tbody tr")].map((row) => [...row.querySelectorAll("input")]);
  const cells = rows.flat();
  const typed = (cell) => cell.value.replace(/[|;]/g, " ").trim();
  // As join_cells in model/slots.py.
  const joined = () => (cells.some(typed) ? rows.map((row) => row.map((cell) => typed(cell) || "_").join(" | ")).join("; ") : "");

  follow(box, () => {
    const texts = box.value.split(";").map((row) => row.split("|").map((text) => text.trim()));
    const fits = texts.length === rows.length && texts.every((row) => row.length === rows[0].length);
    if (box.value !== joined()) cells.forEach((cell, at) => (cell.value = fits ? texts.flat()[at].replace(/^_$/, "") : ""));
    // An answer that was saved in another spelling stays in view.
    const isBehind = (fits || !box.value) && document.activeElement !== box;
    box.classList.toggle("behind-cells", isBehind);
    box.tabIndex = isBehind ? -1 : 0;
    box.ariaHidden = isBehind ? "true" : null;
  });
  box.addEventListener("focus", () => box.classList.contains("behind-cells") && cells[0].focus());

  cells.forEach((cell, at) => {
    cell.disabled = false;
    if (box.maxLength > 0) cell.maxLength = Math.floor(box.maxLength / cells.length) - 3;
    cell.addEventListener("input", (event) => {
      event.stopPropagation();
      write(box, joined());
    });
    cell.addEventListener("keydown", (event) => {
      const step = { Enter: 1, ArrowDown: rows[0].length, ArrowUp: -rows[0].length }[event.key];
      if (!cells[at + step] || event.isComposing) return;
      event.preventDefault();
      event.stopPropagation();
      cells[at + step].focus();
      cells[at + step].select();
    });
  });
}

function numberIn(text) {
  const [top, bottom = 1] = text.replace("−", "-").replace(",", ".").split("/");
  return top.trim() ? top / bottom : NaN;
}

// A point is the texts of its coordinates, so that those typed by hand are kept as they are.
function pointsIn(text) {
  const inBrackets = [...text.matchAll(/[([]([^()[\]]*)[)\]]/g)].map((found) => found[1]);
  const pairs = inBrackets.map((inside) => [";", ", ", ","].map((mark) => inside.split(mark)).find((pair) => pair.length === 2));
  return pairs.filter((pair) => pair?.map(numberIn).every(Number.isFinite)).map((pair) => pair.map((x) => x.trim()));
}

function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

function axes({ x, y, diagonal }) {
  const foot = TOP + SIDE;
  const across = x.ticks.map(([share, number]) => [LEFT + share * SIDE, number]);
  const up = y.ticks.map(([share, number]) => [foot - share * SIDE, number]);
  const lines = [...across.map(([at]) => `M${at} ${TOP}v${SIDE}`), ...up.map(([at]) => `M${LEFT} ${at}h${SIDE}`)];
  return [
    shape("path", { class: "lines", d: lines.join("") }),
    shape("path", { class: "frame", d: `M${LEFT} ${TOP}h${SIDE}v${SIDE}h${-SIDE}z` }),
    shape("path", { class: "guide", d: diagonal ? `M${LEFT} ${foot}l${SIDE} ${-SIDE}` : "" }),
    ...across.map(([at, number]) => shape("text", { x: at, y: foot + 19, "text-anchor": "middle" }, number)),
    ...up.map(([at, number]) => shape("text", { x: LEFT - 9, y: at + 4, "text-anchor": "end" }, number)),
    shape("text", { x: LEFT + SIDE / 2, y: foot + 39, "text-anchor": "middle" }, x.label),
    shape("text", { transform: `translate(13 ${TOP + SIDE / 2}) rotate(-90)`, "text-anchor": "middle" }, y.label),
  ];
}

// `otherBox` holds a curve that shares the grid.
function setUpPlot(holder, box, otherBox) {
  const plot = JSON.parse(holder.dataset.plot);
  const svg = holder.querySelector("svg");
  const layer = shape("g", { "pointer-events": "none" }); // a click is lost if what was pressed is redrawn
  const stops = [plot.x.stops, plot.y.stops];
  const history = [];
  let cursor = null; // the point that keys and buttons act on
  let hover = null;
  let held = null; // the point under a pressed mouse button

  const pixel = (text, side) => {
    const [low, high] = [stops[side][0], stops[side].at(-1)].map(numberIn);
    const along = (SIDE * (numberIn(text) - low)) / (high - low);
    return side ? TOP + SIDE - along : LEFT + along;
  };
  const pixels = (point) => point.map(pixel);
  const gap = (point, [x, y]) => Math.hypot(pixel(point[0], 0) - x, pixel(point[1], 1) - y);
  const nearest = (side, to) => stops[side].reduce((a, b) => (Math.abs(pixel(b, side) - to) < Math.abs(pixel(a, side) - to) ? b : a));
  const snapped = (place) => place.map((to, side) => nearest(side, to));
  const same = (a, b) => gap(a, pixels(b)) < 2;
  const named = (point) => `(${point.join(point.join("").includes(",") ? "; " : ", ")})`;
  const inOrder = (points) =>
    [...points].sort((a, b) => {
      const [[ax, ay], [bx, by]] = [pixels(a), pixels(b)];
      return Math.abs(ax - bx) >= 2 ? ax - bx : plot.falls ? ay - by : by - ay;
    });
  const placed = () => pointsIn(box.value);
  const isPlaced = (point) => placed().some((other) => same(other, point));

  function redraw() {
    const dot = (name, point, r) => shape("circle", { class: name, cx: pixel(point[0], 0), cy: pixel(point[1], 1), r });
    const line = (name, points) =>
      shape("polyline", { class: name, points: plot.joined && points.length ? inOrder([...plot.given, ...points]).map(pixels).join(" ") : "" });
    const shown = hover ?? cursor;
    layer.replaceChildren(
      line("other", pointsIn(otherBox?.value ?? "")),
      line("curve", placed()),
      ...plot.given.map((point) => dot("given", point, 3.5)),
      ...placed().map((point) => dot("point", point, 5)),
      ...(shown ? [dot("cursor", shown, 9)] : []),
    );
    const position = shown ? `${named(shown)} ${isPlaced(shown) ? holder.dataset.placed : ""}` : "";
    const readout = holder.querySelector(".position");
    if (readout.textContent !== position) readout.textContent = position;
  }

  function change(taken, added) {
    if (box.matches(":disabled")) return;
    const kept = placed().filter((point) => ![taken, added].some((other) => other && same(point, other)));
    history.push(box.value);
    write(box, inOrder(added ? [...kept, added] : kept).map(named).join(", "));
  }

  const toggle = (point) => (isPlaced(point) ? change(point, null) : change(null, point));

  function move(name, withPoint) {
    const from = cursor ?? [stops[0][0], stops[1][0]];
    const step = (to, side) => stops[side][stops[side].indexOf(nearest(side, to)) + MOVES[name][side]] ?? from[side];
    const to = cursor ? pixels(from).map(step) : from;
    const isCarried = withPoint && cursor && isPlaced(from);
    if (isCarried && isPlaced(to)) return; // it would swallow the other point
    [cursor, hover] = [to, null];
    if (isCarried) change(from, to);
    redraw();
  }

  function under(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const onGrid = snapped([x, y]);
    const near = placed().filter((point) => gap(point, [x, y]) < REACH);
    return { onGrid, point: near.sort((a, b) => gap(a, [x, y]) - gap(b, [x, y]))[0] ?? onGrid };
  }

  // A finger that moves scrolls the page, so only a mouse drags. The buttons move a point for everyone.
  svg.addEventListener("pointerdown", (event) => (held = event.pointerType === "mouse" ? under(event).point : null));
  svg.addEventListener("pointermove", (event) => {
    hover = event.pointerType === "mouse" ? under(event).onGrid : null;
    redraw();
  });
  svg.addEventListener("pointerleave", () => {
    hover = null;
    redraw();
  });
  svg.addEventListener("click", (event) => {
    const { onGrid, point } = under(event);
    const isDragged = held && isPlaced(held) && !same(held, point);
    cursor = isDragged ? onGrid : point;
    if (isDragged) change(held, onGrid);
    else toggle(point);
    held = null;
  });
  svg.addEventListener("keydown", (event) => {
    const name = event.key.replace("Arrow", "").toLowerCase();
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (name in MOVES) move(name, event.shiftKey);
    else if (name === " " || name === "enter") cursor ? toggle(cursor) : move("up", false);
    else if (name === "delete" || name === "backspace") cursor && isPlaced(cursor) && toggle(cursor);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  svg.addEventListener("focus", () => !cursor && svg.matches(":focus-visible") && move("up", false));
  for (const button of holder.querySelectorAll("button")) {
    button.addEventListener("keydown", (event) => event.stopPropagation()); // or Enter would go to the next part
    button.addEventListener("click", () => {
      if (button.dataset.move) return move(button.dataset.move, true);
      if ("clear" in button.dataset) history.push(box.value);
      if (history.length) write(box, "clear" in button.dataset ? "" : history.pop());
    });
  }

  svg.setAttribute("viewBox", `0 0 ${LEFT + SIDE + RIGHT} ${TOP + SIDE + BOTTOM}`);
  svg.replaceChildren(...axes(plot), layer);
  holder.hidden = false;
  for (const each of [box, otherBox]) if (each) follow(each, redraw);
}

// A page that adds questions later calls this again, with the new element.
export function setUpDrawn(root) {
  const byId = (id) => root.querySelector(`#${CSS.escape(id)}`);
  for (const holder of root.querySelectorAll("[data-cells]")) setUpCells(holder, byId(holder.dataset.cells));
  [...root.querySelectorAll("[data-plot]")].forEach((holder, at, all) => {
    setUpPlot(holder, byId(holder.dataset.box), "shared" in holder.dataset ? byId(all[at - 1].dataset.box) : null);
  });
}

setUpDrawn(document);
