// The picture of the machine: the groups of each axis on a floor plan.
// study/picture/machine.c makes its data, and runs.h there describes the runs.

const groupColours = {
  light: ["#9dbcf0", "#f6c08c", "#8fd3c4", "#cdb0ea", "#f0a9c0", "#c5d184", "#9adaf0", "#eddb86"],
  dark: ["#3a62a5", "#9c622d", "#22776d", "#744f9c", "#9a4765", "#67742a", "#2a7a97", "#857425"],
};
const mostInCloseUp = 128;

// The colours shift after each round, or groups in rows of 8 or 64 would merge into stripes.
const colourIndex = (group) => (group + 3 * (group >> 3) + (group >> 6) + (group >> 9)) % 8;

function expandRuns(runs) {
  const values = [];
  for (const [first, ...repeats] of runs) {
    const start = values.push(first) - 1;
    for (let i = 0; i < repeats.length; i += 2) {
      const length = values.length - start;
      for (let left = length * (repeats[i] - 1); left > 0; left--)
        values.push(values[values.length - length] + repeats[i + 1]);
    }
  }
  return values;
}

// "8 to 15", "3, 11, ... 59", or the first few.
function listRanks(ranks) {
  const step = ranks[1] - ranks[0];
  const isRegular = ranks.every((rank, i) => rank === ranks[0] + i * step);
  if (ranks.length > 2 && isRegular && step === 1) return `${ranks[0]} to ${ranks.at(-1)}`;
  if (ranks.length <= 8) return ranks.join(", ");
  return `${ranks.slice(0, isRegular ? 3 : 7).join(", ")}, \u2026 ${ranks.at(-1)}`;
}

// A slice is drawn as planes. Its last two axes that are longer than 1 lie in a plane.
function readGrid({lengths, coordinates}) {
  const at = coordinates.map(expandRuns);
  const long = [0, 1, 2].filter((axis) => lengths[axis] > 1);
  const [across, down, deep] = long.reverse();
  const columns = (lengths[across] ?? 1) * lengths[3];
  return {
    columns, rows: lengths[down] ?? 1,
    placeOf: (rank) => (at[down]?.[rank] ?? 0) * columns + (at[across]?.[rank] ?? 0) * lengths[3] + at[3][rank],
    planes: deep != null && {name: `${"xyz"[deep]} =`, noun: "plane", part: at[deep]},
    describe: (rank) => `chip (${[0, 1, 2].map((axis) => at[axis][rank]).join(", ")})`,
    about: across == null ? "" : `In a slice, ${"xyz"[across]} runs across${down != null ? ` and ${"xyz"[down]} down` : ""}.`,
  };
}

// Sorts `ranks` into the parts of `levels`, which are listed from the bottom.
function nest(ranks, levels, label) {
  const level = levels.at(-1);
  if (level == null) return {label, ranks, depth: 0};
  const parts = new Map();
  for (const rank of ranks) {
    if (!parts.has(level.part[rank])) parts.set(level.part[rank], []);
    parts.get(level.part[rank]).push(rank);
  }
  return {label, ranks, depth: levels.length,
          children: [...parts].map(([part, own]) => nest(own, levels.slice(0, -1), `${level.name} ${part}`))};
}

class Machine {
  constructor(picture, size) {
    this.size = size;
    this.levels = picture.levels.map((level) => ({...level, part: expandRuns(level.part)}));
    this.axes = picture.axes.map((axis) => ({...axis, group: expandRuns(axis.group)}));
    this.grid = picture.grid && readGrid(picture.grid);
    this.hosts = picture.hosts && {forms: picture.hosts.forms, form: expandRuns(picture.hosts.form),
                                   number: expandRuns(picture.hosts.number)};
    this.ranks = Array.from({length: size}, (_, rank) => rank);
    this.isFaulty = expandRuns(picture.faulty ?? []);
    this.faulty = this.isFaulty.includes(0) ? this.ranks.filter((rank) => this.isFaulty[rank]) : [];
    this.boxed = this.boxedLevels();
    this.root = nest(this.ranks, this.boxed);
    this.axis = this.axes[0];
    this.rank = Math.max(this.axis?.group.indexOf(1) ?? 0, 0);

    this.whole = new Floor({size, grid: this.grid}, "The machine's devices");
    this.closeUp = new Floor({size, grid: this.grid}, "The devices around the chosen one");
    this.readout = html("p", {class: "readout", "aria-live": "polite"});
    this.closeUpTitle = html("p", {class: "muted"});
    this.closeUpBox = html("div", {}, this.closeUpTitle, this.closeUp.canvas);
    this.key = html("p", {class: "muted"});
    this.holder = html("div", {class: "machine"}, this.key, this.whole.canvas, this.readout, this.closeUpBox);
    this.listen();
  }

  // A level gets boxes unless it divides the machine as the next does, or not at all.
  boxedLevels() {
    const levels = this.grid ? this.levels.filter((level) => level.name !== "node") : this.levels;
    const boxed = levels.filter((level, i) => level.count < this.size && level.count > (levels[i + 1]?.count ?? 1));
    if (this.grid?.planes) return [this.grid.planes, ...boxed];
    return boxed.length > 0 ? boxed : levels.filter((level) => level.count === 1).slice(0, 1);
  }

  describeMachine() {
    const {counted} = format;
    if (this.levels.length === 0)
      return `${counted(this.size, "rank")}. The trace does not say where they lie; --platform places them.`;
    const parts = new Intl.ListFormat("en-GB").format(this.levels.map((level) => counted(level.count, level.name)));
    return `${counted(this.size, "device")} in ${parts}.`;
  }

  describeFrames() {
    const depths = new Set(this.whole.frames.map((frame) => frame.part.depth));
    const names = this.boxed.filter((_, depth) => depths.has(depth)).map((level) => `${level.noun ?? level.name}s`);
    return ["A square is a device.", names.length > 0 && `The boxes are ${names.join(", within ")}.`, this.grid?.about,
            this.faulty.length > 0 && "Faulty devices have a red ring."].filter(Boolean).join(" ");
  }

  groupOf(rank) {
    const groups = this.axis?.group;
    return groups?.[rank] > 0 ? this.ranks.filter((other) => groups[other] === groups[rank]) : [];
  }

  describe(rank, group) {
    const host = this.hosts?.forms[this.hosts.form[rank]].join(this.hosts.number[rank]);
    const place = [host != null && `host ${host}`, this.grid?.describe(rank),
                   ...this.levels.map((level) => `${level.name} ${level.part[rank]}`)];
    return [`Rank ${rank}${this.isFaulty[rank] ? ", faulty" : ""}`, place.filter(Boolean).join(", "),
            this.axis && (group.length === 0 ? `in no ${this.axis.axis} group`
              : `its ${this.axis.axis} ${this.axis.is_chain ? "chain" : "group"}: ranks ${listRanks(group)}`)];
  }

  // The run of neighbouring parts, or of ranks, around the chosen rank that a close-up has room for.
  findNeighbours(part = this.root) {
    const contents = part.children ?? part.ranks;
    const index = contents.findIndex((item) => (item.ranks ? item.ranks.includes(this.rank) : item === this.rank));
    const size = contents[index].ranks?.length ?? 1;
    const isWhole = this.grid && part.depth === 1; // a plane cannot be cut
    if (size > this.closeUpRoom && !isWhole) return this.findNeighbours(contents[index]);
    const count = this.grid && part.depth === 0 ? contents.length : Math.max(1, Math.floor(this.closeUpRoom / size));
    const shown = contents.slice(index - index % count, index - index % count + count);
    return part.children ? {...part, children: shown, ranks: shown.flatMap((child) => child.ranks)}
                         : {...part, ranks: shown};
  }

  // In the smallest squares many colours would mix to grey, so they get one.
  paint(floor) {
    const [groups, none] = [this.axis?.group, cssColour("--edge")];
    const colours = groupColours[darkTheme.matches ? "dark" : "light"];
    const colourOf = (group) => colours[floor.cell > 2 ? colourIndex(group - 1) : 0];
    floor.paint((rank) => (groups?.[rank] > 0 ? colourOf(groups[rank]) : none));
  }

  drawCloseUp(isStale) {
    if (!isStale && this.closeUp.x[this.rank] >= 0) return;
    const part = this.findNeighbours();
    this.closeUp.arrange(part, this.width, 280);
    this.closeUpTitle.textContent = `Close-up${part.label ? ` in ${part.label}` : ""}`;
    this.paint(this.closeUp);
  }

  // Returns the lines that describe it.
  choose(rank, isStale = false) {
    this.rank = rank;
    const group = this.groupOf(rank);
    const colour = this.axis && axisColour(this.axis.axis);
    const marked = group.length < this.size ? group : []; // all cannot stand out
    this.whole.mark(rank, marked, colour, this.faulty);
    if (!this.closeUpBox.hidden) {
      this.drawCloseUp(isStale);
      this.closeUp.mark(rank, marked, colour, this.faulty);
    }
    const [name, ...facts] = this.describe(rank, group).filter(Boolean);
    this.readout.replaceChildren(html("b", {}, name), facts.map((fact) => ` \u00b7 ${fact}`).join(""));
    return [name, ...facts];
  }

  draw() {
    const width = Math.max(this.holder.clientWidth - 2 * floorMargin, 120);
    if (width !== this.width) {
      this.width = width;
      this.closeUpRoom = width > 700 ? mostInCloseUp : mostInCloseUp / 4;
      this.whole.arrange(this.root, width, this.size > 2048 ? 520 : 380);
      this.closeUpBox.hidden = this.whole.cell >= 10;
      this.key.textContent = this.describeFrames();
    }
    this.paint(this.whole);
    this.choose(this.rank, true);
  }

  listen() {
    for (const floor of [this.whole, this.closeUp]) {
      const point = (event) => {
        const rank = floor.find(event);
        const lines = rank >= 0 ? this.choose(rank) : [];
        showTip(event, event.pointerType === "touch" ? [] : lines);
      };
      fill(floor.canvas, {onpointermove: point, onpointerdown: point, onpointerleave: showTip}, []);
    }
    fill(this.whole.canvas, {tabindex: 0, onkeydown: (event) => {
      const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
      if (step != null) this.choose((this.rank + step + this.size) % this.size);
    }}, []);
  }

  axisMenu() {
    const hasTwin = (axis) => this.axes.some((other) => other !== axis && other.axis === axis.axis);
    const buttons = this.axes.map((axis) => html("button", {"aria-pressed": `${axis === this.axis}`, onclick: () => {
      this.axis = axis;
      buttons.forEach((button, i) => button.setAttribute("aria-pressed", this.axes[i] === axis));
      this.draw();
    }}, swatch(axisColour(axis.axis)), axis.axis, hasTwin(axis) && ` (${format.count(axis.size)})`));
    return html("div", {class: "axes"}, this.axes.map((axis, i) => [buttons[i], html("span", {}, axis.about)]));
  }
}

let machine;

function addMachine(picture, size) {
  machine = new Machine(picture, size);
  const hint = ["Point at a device, or tap it, for its place.",
    machine.axes.length > 0 && "Choose an axis to colour its groups; colours repeat, and the device's own group stands out.",
    picture.groups_left_out > 0 && `${format.count(picture.groups_left_out)} more groups are not shown.`];
  main.append(card("The machine", machine.describeMachine(),
    [machine.axisMenu(), machine.holder, html("p", {class: "muted hint"}, hint.filter(Boolean).join(" "))]));
  machine.draw();
  darkTheme.addEventListener("change", () => machine.draw());
  new ResizeObserver(() => {
    if (machine.holder.clientWidth - 2 * floorMargin !== machine.width) requestAnimationFrame(() => machine.draw());
  }).observe(machine.holder);
}
