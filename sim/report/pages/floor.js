// A floor plan: a square for each device, in nested boxes that fit a width. machine.js says what
// the boxes stand for, and colours the squares.
//
// A part is {label, ranks, depth, children}. Depth 0 holds devices, and has no children; its ranks
// take their places in turn, unless a plan's `grid` gives them.

const cellSizes = [44, 36, 30, 24, 20, 16, 14, 12, 10, 8, 7, 6, 5, 4, 3, 2, 1];
const floorMargin = 5; // for the rings
const labelHeight = 15;
const leastLabelledWidth = 58;

// The most that a part of each depth holds.
function countContents(part, counts = []) {
  counts[part.depth] = Math.max(counts[part.depth] ?? 1, (part.children ?? part.ranks).length);
  for (const child of part.children ?? []) countContents(child, counts);
  return counts;
}

// Numbers of columns worth trying for `count` things, of which `most` fit side by side.
function columnChoices(count, most, isTop) {
  const widest = Math.min(count, most);
  const even = Array.from({length: widest}, (_, i) => widest - i).filter((columns) => count % columns === 0);
  const fullest = Math.ceil(count / Math.ceil(count / widest));
  return isTop ? new Set([even[0], fullest]) : new Set([...even, fullest]);
}

// The box at `depth` that holds `count` of `inner` in `columns`. The top has no frame.
function makeBox(inner, count, columns, depth, cell, isTop) {
  const isFramed = !isTop && (depth > 0 || cell >= 8 || count > 16);
  const pad = !isFramed ? 0 : cell >= 16 ? 4 : cell >= 5 ? 3 : 2;
  const gap = depth === 0 ? 0 : inner.isFramed ? pad + (isTop ? Math.min(cell, 6) + 1 : 0) : Number(cell >= 4);
  const rows = Math.ceil(count / columns);
  const width = columns * (inner.width + gap) - gap + 2 * pad;
  const top = pad + (isFramed && width >= leastLabelledWidth && (depth > 0 || cell >= 12 || count > 16) &&
                     (cell >= 4 || width >= 2 * leastLabelledWidth) ? labelHeight : 0);
  const height = rows * (inner.height + gap) - gap + top + pad;
  // A node reads best as one line, with its rails across, and anything else as a wide block.
  const misshape = depth > 0 || count > 8 ? Math.abs(Math.log(width / height / 2))
    : rows > 1 && columns > 1 ? 2 : (rows === 1) === (cell >= 12) ? 0 : 1;
  const awkwardness = (isTop && depth > 0 ? 0 : misshape) + (count % columns > 0 ? 1 : 0);
  return {inner, columns, pad, gap, top, width, height, isFramed,
          awkwardness: (inner.awkwardness ?? 0) + awkwardness};
}

const costOf = (box) => box.height * (1 + 0.2 * box.awkwardness);

// The best top box that is built on `inner` and fits, or null.
function fitBoxes(plan, counts, cell, width, inner = {width: cell, height: cell}, depth = 0) {
  const isTop = depth === counts.length - 1;
  const most = Math.floor(width / (inner.width + (depth > 0 && inner.isFramed ? 1 : 0)));
  const choices = depth === 0 && plan.grid ? [plan.grid.columns] : [];
  for (let fewer = 0; (depth > 0 || !plan.grid) && fewer < 8; fewer++) {
    const widest = Math.floor(most * (1 - fewer / 16)); // gaps take some of the width
    if (widest > 0) choices.push(...columnChoices(counts[depth], widest, isTop));
  }
  let best = null;
  for (const columns of new Set(choices)) {
    const box = makeBox(inner, counts[depth], columns, depth, cell, isTop);
    const whole = box.width > width ? null : isTop ? box : fitBoxes(plan, counts, cell, width, box, depth + 1);
    if (whole != null && (best == null || costOf(whole) < costOf(best))) best = whole;
  }
  return best;
}

// The largest squares that keep within `height`. Tiny ones are worse than a taller picture.
function chooseLayout(plan, root, width, height) {
  const counts = countContents(root);
  if (plan.grid) counts[0] = plan.grid.columns * plan.grid.rows;
  for (const cell of cellSizes) {
    const box = fitBoxes(plan, counts, cell, width);
    if (box?.height <= height * (cell > 3 ? 1 : cell > 1 ? 1.8 : 8)) return {cell, box};
  }
  return null;
}

class Floor {
  // `plan` is {size, grid}: the number of ranks, and for a torus {columns, rows, placeOf(rank)}.
  constructor(plan, label) {
    this.plan = plan;
    this.canvas = html("canvas", {class: "floor", role: "img", "aria-label": label});
    this.backdrop = html("canvas");
    [this.x, this.y] = [new Int32Array(plan.size), new Int32Array(plan.size)];
  }

  // Parts too uneven to fit are left out, which leaves the ranks in rows.
  arrange(root, width, height) {
    let plan = this.plan;
    let layout = chooseLayout(plan, root, width, height);
    if (layout == null) {
      [plan, root] = [{}, {ranks: root.ranks, depth: 0}];
      layout = chooseLayout(plan, root, width, Infinity);
    }
    Object.assign(this, {ranks: root.ranks, cell: layout.cell, frames: [], width: layout.box.width,
                         height: layout.box.height});
    this.x.fill(-1);
    this.place(plan, root, layout.box, 0, 0);
  }

  place(plan, part, box, left, top) {
    if (box.isFramed) this.frames.push({part, box, left, top});
    const corner = (index) => [left + box.pad + index % box.columns * (box.inner.width + box.gap),
                               top + box.top + Math.floor(index / box.columns) * (box.inner.height + box.gap)];
    if (part.depth > 0) part.children.forEach((child, i) => this.place(plan, child, box.inner, ...corner(i)));
    else part.ranks.forEach((rank, i) => { [this.x[rank], this.y[rank]] = corner(plan.grid?.placeOf(rank) ?? i); });
  }

  // The side of a square, less the space between two.
  get side() {
    return this.cell - (this.cell >= 16 ? 2 : this.cell >= 4 ? 1 : 0);
  }

  startPainting(canvas) {
    const scale = Math.ceil(devicePixelRatio);
    Object.assign(canvas, {width: (this.width + 2 * floorMargin) * scale,
                           height: (this.height + 2 * floorMargin) * scale});
    canvas.style.width = `${this.width + 2 * floorMargin}px`;
    const context = canvas.getContext("2d");
    context.setTransform(scale, 0, 0, scale, floorMargin * scale, floorMargin * scale);
    this.font = getComputedStyle(document.body).fontFamily;
    context.textBaseline = "middle";
    return context;
  }

  paintFrames(context) {
    const [wash, edge, muted] = ["--box", "--edge", "--muted"].map(cssColour);
    context.font = `10.5px ${this.font}`;
    context.strokeStyle = edge;
    for (const {part, box, left, top} of this.frames) {
      context.beginPath();
      context.roundRect(left + 0.5, top + 0.5, box.width - 1, box.height - 1, box.pad + 1);
      context.fillStyle = wash;
      context.fill();
      context.stroke();
      context.fillStyle = muted;
      if (box.top > box.pad)
        context.fillText(shorten(context, part.label, box.width - 2 * box.pad - 2), left + box.pad + 1, top + box.pad + 7);
    }
  }

  paintCells(context, ranks, colourOf, ink) {
    const {side, cell} = this;
    const inset = Math.floor((cell - side) / 2);
    const size = Math.min(12, Math.floor((side - 3) / (0.62 * `${this.ranks.at(-1)}`.length)));
    context.font = `${size}px ${this.font}`;
    context.textAlign = "center";
    for (const rank of ranks) {
      context.fillStyle = colourOf(rank);
      context.fillRect(this.x[rank] + inset, this.y[rank] + inset, side, side);
      if (size < 8) continue;
      context.fillStyle = ink;
      context.fillText(rank, this.x[rank] + cell / 2, this.y[rank] + cell / 2 + 0.5);
    }
  }

  // All that stays the same while the pointer moves.
  paint(colourOf) {
    const context = this.startPainting(this.backdrop);
    this.paintFrames(context);
    this.paintCells(context, this.ranks, colourOf, cssColour("--ink"));
  }

  // A square `reach` pixels outside each device.
  outline(context, ranks, reach, colour) {
    context.strokeStyle = colour;
    for (const rank of ranks)
      context.strokeRect(this.x[rank] - reach, this.y[rank] - reach, this.cell + 2 * reach, this.cell + 2 * reach);
  }

  // Small squares are easily missed, so the innermost frames that hold any of `ranks` stand out.
  markFrames(context, ranks, colour) {
    const depth = this.frames.reduce((least, frame) => Math.min(least, frame.part.depth), Infinity);
    const isMarked = new Uint8Array(this.plan.size);
    for (const rank of ranks) isMarked[rank] = 1;
    context.strokeStyle = colour;
    for (const {part, box, left, top} of this.frames) {
      if (part.depth === depth && part.ranks.some((rank) => isMarked[rank]))
        context.strokeRect(left, top, box.width, box.height);
    }
  }

  // Shows the plan with the ranks of `group` in ink, and rings round `chosen` and the `faulty`.
  mark(chosen, group, groupColour, faulty) {
    const context = this.startPainting(this.canvas);
    const [ink, paper, bad] = ["--ink", "--paper", "--bad"].map(cssColour);
    const shown = (ranks) => ranks.filter((rank) => this.x[rank] >= 0);
    context.drawImage(this.backdrop, -floorMargin, -floorMargin, this.width + 2 * floorMargin,
                      this.height + 2 * floorMargin);
    this.paintCells(context, shown(group), () => ink, paper);
    if (this.cell < 4 && group.length < this.ranks.length / 16) this.outline(context, shown(group), 0.5, ink);
    context.lineWidth = 2;
    if (this.cell < 8) this.markFrames(context, group, groupColour);
    this.outline(context, shown(faulty), this.cell < 12 ? 1 : -1, paper);
    this.outline(context, shown(faulty), this.cell < 12 ? 3 : 1, bad);
    if (this.cell < 8) this.outline(context, shown([chosen]), 4, ink);
    else this.outline(context, shown([chosen]), 1, cssColour("--accent"));
  }

  // The device under the pointer or just beside it, or -1.
  find(event) {
    const box = this.canvas.getBoundingClientRect();
    const scale = (this.width + 2 * floorMargin) / box.width;
    const x = (event.clientX - box.left) * scale - floorMargin - this.cell / 2;
    const y = (event.clientY - box.top) * scale - floorMargin - this.cell / 2;
    let [nearest, least] = [-1, this.cell / 2 + 3];
    for (const rank of this.ranks) {
      const distance = Math.max(Math.abs(this.x[rank] - x), Math.abs(this.y[rank] - y));
      if (distance < least) [nearest, least] = [rank, distance];
    }
    return nearest;
  }
}
