// The zoomable timeline. A rank is one row, which opens into a row for each of its streams.

const gutter = 204;
const rulerHeight = 22;

class Timeline {
  constructor(picture) {
    this.picture = picture;
    this.ranks = picture.ranks;
    this.view = {start: 0, end: picture.length_s};
    this.canvas = html("canvas", {class: "timeline", tabindex: 0, "aria-label": "Timeline"});
    this.legend = html("div");
    for (const style of picture.styles) {
      if (style.kind === "pass") readPass(style);
    }
    const kernels = picture.styles.filter((style) => Object.hasOwn(kindColours, style.kind));
    this.hasPhases = new Set(kernels.map((style) => style.phase)).size > 1;
    this.isByKind = !this.hasPhases;
    this.showsPath = picture.path != null;
    this.mixInks();
    this.listen();
  }

  async load() {
    const read = (packed) => (packed != null ? unpackTrack(packed, this.picture.tick_s) : null);
    this.path = await read(this.picture.path);
    for (const rank of this.ranks) {
      const tracks = [];
      for (const track of rank.tracks) tracks.push({name: track.name, ...await read(track.packed)});
      const isPasses = (track) => this.picture.styles[track.style[0]].kind === "pass";
      rank.passes = tracks.find(isPasses);
      rank.streams = tracks.filter((track) => !isPasses(track));
      rank.stays = await read(rank.on_path);
      rank.isOpen = this.ranks.length <= 4 && (this.ranks.length <= 2 || rank === this.ranks[0] ||
                                               rank.side != null);
    }
    this.draw();
    new ResizeObserver(() => this.draw()).observe(this.canvas.parentNode);
    darkTheme.addEventListener("change", () => this.draw());
  }

  mixInks() {
    const entries = new Map();
    this.inks = this.picture.styles.map((style) => {
      const [label, colour] = legendEntry(style, this.isByKind);
      const isKernel = Object.hasOwn(kindColours, style.kind);
      if (style.kind !== "pass" || !this.isByKind) entries.set(label, colour);
      return shades.map((shade, turn) => makeInk(
        colour,
        style.kind === "pass" ? shades[Math.max(style.microbatch, 0) % shades.length]
                              : isKernel && !this.isByKind ? shades[turn] : 0,
        style.name, isKernel));
    });
    const order = [...Object.keys(this.isByKind ? kindColours : phaseColours)].reverse();
    this.legend.replaceChildren(legend(
      [...entries].sort(([a], [b]) => order.indexOf(b) - order.indexOf(a)).slice(0, 24)));
  }

  // Closed ranks show their passes until the kernels of all are wide enough to see.
  showsKernels() {
    const count = (track) => findSlice(track, this.view.end) - findSlice(track, this.view.start);
    return this.isByKind ||
           this.ranks.every(({streams}) => streams.length === 0 || count(streams[0]) < this.width / 2);
  }

  layOut() {
    const rows = [];
    const showsKernels = this.showsKernels();
    let top = rulerHeight + 4;
    const add = (row, height, space) => {
      rows.push({...row, top, height});
      top += height + space;
    };
    if (this.showsPath) add({name: "critical path", track: this.path, isHead: true}, 18, 12);
    for (const rank of this.ranks) {
      if (rank.side === 0 && rank !== this.ranks[0]) top += 8;
      const wantsPasses = rank.isOpen ? this.hasPhases : !showsKernels;
      const summary = (wantsPasses ? rank.passes : null) ?? rank.streams[0] ?? rank.passes;
      add({name: rank.name, track: summary, rank, isHead: true}, this.ranks.length > 8 ? 16 : 20, 5);
      for (const track of rank.isOpen ? rank.streams : []) add({name: track.name, track, rank}, 15, 2);
      top += rank.isOpen ? 8 : 0;
    }
    this.rows = rows;
    return top;
  }

  xOf(time_s) {
    return gutter + (time_s - this.view.start) / (this.view.end - this.view.start) * this.width;
  }

  timeAt(x) {
    return this.view.start + (x - gutter) / this.width * (this.view.end - this.view.start);
  }

  drawRuler(context, height) {
    for (const [time, label] of timeTicks(this.view.start, this.view.end, this.width / 90)) {
      const x = Math.round(this.xOf(time));
      context.fillStyle = cssColour("--line");
      context.fillRect(x, 4, 1, height);
      context.fillStyle = cssColour("--muted");
      if (x + 5 + context.measureText(label).width < gutter + this.width)
        context.fillText(label, x + 5, 11);
    }
  }

  drawName(context, row, font) {
    const middle = row.top + row.height / 2 + 0.5;
    context.fillStyle = cssColour("--muted");
    if (row.isHead && row.rank?.streams.length > 0) {
      context.fill(new Path2D(row.rank.isOpen ? `M0 ${middle - 3}h8l-4 6z` : `M2 ${middle - 4.5}v8l6-4z`));
    }
    context.font = `${row.isHead ? "600 12" : 11}px ${font}`;
    context.fillStyle = cssColour(row.isHead ? "--ink" : "--muted");
    context.fillText(shorten(context, row.name, gutter - 32), row.isHead ? 14 : 24, middle);
    if (row.isHead && row.rank != null) {
      context.font = `11px ${font}`;
      context.fillStyle = cssColour("--muted");
      const alike = row.rank.alike > 1 ? `\u00d7${format.count(row.rank.alike)}` : "";
      const right = gutter - 8 - context.measureText(alike).width;
      context.fillText(alike, right, middle);
      if (row.rank.detail !== row.name)
        context.fillText(shorten(context, row.rank.detail, right - 4 - this.detailLeft),
                         this.detailLeft, middle);
    }
  }

  // Under a rank's kernels, a strip has its other streams. An update's span is mostly a wait for
  // other ranks, so its kernels are drawn in its place.
  drawSummary(context, {rank, track}, box, inkOf) {
    const [kernels, ...others] = rank.streams;
    if (track === kernels) {
      const strip = others.length > 0 ? 5 : 0;
      paintTrack(context, track, this.view, {...box, height: box.height - strip}, inkOf);
      for (const other of others)
        paintTrack(context, other, this.view, {...box, top: box.top + box.height - 4, height: 4}, inkOf);
      return;
    }
    const last = track.length - 1;
    const endsInUpdate = kernels != null && this.picture.styles[track.style[last]].phase === "update";
    paintTrack(context, endsInUpdate ? {...track, length: last} : track, this.view, box, inkOf);
    if (endsInUpdate) paintTrack(context, kernels, this.view, box, inkOf, track.start[last]);
  }

  drawRow(context, row) {
    const box = {left: gutter, top: row.top, width: this.width, height: row.height};
    const inkOf = (track, i) =>
      this.inks[track.style[i]][Math.max(track.microbatch[i], 0) % shades.length];
    context.fillStyle = "#8a94a614";
    context.fillRect(box.left, box.top, box.width, box.height);
    if (row.track != null && row.isHead && row.rank != null) this.drawSummary(context, row, box, inkOf);
    else if (row.track != null) paintTrack(context, row.track, this.view, box, inkOf);
    if (this.showsPath && row.isHead && row.rank?.stays != null && this.ranks.length > 1)
      paintTrack(context, row.rank.stays, this.view,
                 {...box, top: row.top + row.height + 0.5, height: 2}, () => this.pathInk);
  }

  draw() {
    const fullWidth = this.canvas.parentNode.clientWidth;
    this.width = Math.max(fullWidth - gutter, 50);
    const height = this.layOut();
    const density = Math.min(devicePixelRatio, 16000 / height);
    Object.assign(this.canvas, {width: fullWidth * density, height: height * density});
    this.canvas.style.height = `${height}px`;

    const context = this.canvas.getContext("2d");
    this.pathInk = makeInk(cssColour("--ink"), 0);
    const font = getComputedStyle(document.body).fontFamily;
    context.scale(density, density);
    context.textBaseline = "middle";
    context.font = `600 12px ${font}`;
    this.detailLeft = 22 + Math.max(...this.ranks.map((rank) => context.measureText(rank.name).width));
    context.font = `11px ${font}`;
    this.drawRuler(context, height);
    for (const row of this.rows) this.drawName(context, row, font);
    context.font = `500 10px ${font}`;
    context.textAlign = "center";
    for (const row of this.rows) this.drawRow(context, row);
  }

  // Many events in one frame lead to one drawing.
  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  show(start, length) {
    const whole = this.picture.length_s;
    const kept = Math.min(Math.max(length, 200 * this.picture.tick_s), whole);
    const first = Math.min(Math.max(start, 0), whole - kept);
    this.view = {start: first, end: first + kept};
    this.redraw();
  }

  zoom(factor, time_s = (this.view.start + this.view.end) / 2) {
    const length = this.view.end - this.view.start;
    const kept = Math.max(factor, 200 * this.picture.tick_s / length);
    this.show(time_s - (time_s - this.view.start) * kept, length * kept);
  }

  pan(share) {
    const length = this.view.end - this.view.start;
    this.show(this.view.start + share * length, length);
  }

  // The row under the pointer, and the index of the slice there if there is one.
  find({offsetX, offsetY}) {
    const row = this.rows?.find(({top, height}) => offsetY >= top - 1 && offsetY < top + height + 2);
    if (row?.track == null || offsetX < gutter) return {row};
    const index = findSlice(row.track, this.timeAt(offsetX));
    return row.track.start[index] <= this.timeAt(offsetX + 1) ? {row, index} : {row};
  }

  describe({row, index}, x) {
    if (row != null && x < gutter)
      return [row.name, row.isHead && row.rank?.detail,
              row.isHead && row.rank?.alike > 1 && `stands for ${format.count(row.rank.alike)} ranks`];
    if (index == null) return [];
    const {start, end, unit, microbatch} = row.track;
    const style = this.picture.styles[row.track.style[index]];
    const number = style.microbatch ?? microbatch[index];
    return [style.name.slice(0, 300), style.what,
            [this.hasPhases ? style.phase : style.kind, this.picture.units[unit[index]], number >= 0 && `micro-batch ${number}`]
              .filter(Boolean).join(", "),
            `${format.seconds(end[index] - start[index])}, from ${format.seconds(start[index])}`];
  }

  listen() {
    const keys = {"+": () => this.zoom(0.5), "=": () => this.zoom(0.5), "-": () => this.zoom(2),
                  ArrowLeft: () => this.pan(-0.2), ArrowRight: () => this.pan(0.2)};
    let dragX = null;
    fill(this.canvas, {
      onpointerdown: (event) => { dragX = event.offsetX >= gutter ? event.offsetX : null; },
      onpointerleave: (event) => { dragX = null; showTip(event); },
      onpointermove: (event) => {
        dragX = event.buttons === 1 ? dragX : null;
        this.canvas.style.cursor = event.offsetX < gutter ? "pointer" : "grab";
        showTip(event, dragX == null ? this.describe(this.find(event), event.offsetX) : []);
        if (dragX == null) return;
        this.pan((dragX - event.offsetX) / this.width);
        dragX = event.offsetX;
      },
      onclick: (event) => {
        const rank = this.find(event).row?.rank;
        if (event.offsetX >= gutter || rank == null) return;
        rank.isOpen = !rank.isOpen;
        this.redraw();
      },
      ondblclick: (event) => {
        if (event.offsetX >= gutter) this.zoom(event.shiftKey ? 4 : 0.25, this.timeAt(event.offsetX));
      },
      onkeydown: (event) => {
        if (!event.ctrlKey && !event.metaKey && Object.hasOwn(keys, event.key)) keys[event.key]();
      },
    }, []);
    // A plain wheel scrolls the page. A pinch comes as a wheel with the control key.
    this.canvas.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey)
        this.zoom(Math.exp(Math.min(Math.max(event.deltaY, -50), 50) / 100), this.timeAt(event.offsetX));
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX / this.width);
      else return;
      event.preventDefault();
    }, {passive: false});
  }

  controls() {
    const button = (label, onclick) => html("button", {onclick}, label);
    const toggle = (label, isOn, set) => html("button", {"aria-pressed": `${isOn}`, onclick: ({target}) => {
      target.setAttribute("aria-pressed", isOn = !isOn);
      set(isOn);
      this.redraw();
    }}, label);
    return html("div", {class: "controls"},
      button("Zoom in", () => this.zoom(0.5)), button("Zoom out", () => this.zoom(2)),
      button("Whole step", () => this.show(0, Infinity)), html("span", {class: "spacer"}),
      toggle("All streams", false, (isOn) => this.ranks.forEach((rank) => { rank.isOpen = isOn; })),
      this.hasPhases &&
        toggle("By kind of kernel", this.isByKind, (isOn) => { this.isByKind = isOn; this.mixInks(); }),
      this.showsPath && toggle("Critical path", true, (isOn) => { this.showsPath = isOn; }));
  }
}

let timeline;

// Appends the card at once, and fills it when the tracks are unpacked.
async function addTimeline(picture, caption) {
  timeline = new Timeline(picture);
  main.append(card("Timeline", caption, [
    timeline.controls(), html("div", {}, timeline.canvas), timeline.legend,
    html("p", {class: "muted hint"},
      "Double-click, pinch or Ctrl-scroll to zoom, drag to move, and click a rank for its streams. " +
      "A message's slice includes the wait for its peers.")]));
  await timeline.load();
  timeline.canvas.dataset.slices = timeline.ranks.flatMap((rank) => rank.streams)
    .reduce((sum, track) => sum + track.length, 0);
}
