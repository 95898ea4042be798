// The report of a run. The data is what `run --explain --json` prints, a timeline, the machine,
// and the text of the mesh, embedding plan, device map or trace as "details".

const step_s = data.step_s;

// Parts are {label, time_s, colour}.
const stack = (parts, isTall) => html("div", {class: isTall ? "stack tall" : "stack"},
  parts.map(({label, time_s, colour}) => withTip(
    html("i", {style: {width: `${100 * time_s / step_s}%`, background: colour}}),
    [label, `${format.seconds(time_s)}, ${format.percent(time_s / step_s)} of the step`])));

const partsView = (parts) => [stack(parts, true), table([
  {title: "", cell: (part) => [swatch(part.colour), part.label]},
  numbers("time", format.seconds, (part) => part.time_s),
  numbers("share", format.percent, (part) => part.time_s / step_s),
], parts)];

function stepTile() {
  const {runs, outside, left_out} = data.accuracy;
  const remark = data.trace ? "simulated from the trace"
    : runs === 0 ? "simulated; no similar measured runs"
    : outside.length > 0 ? "simulated; outside what was measured"
    : `mean error ${format.percent(left_out.mean_abs_error)} on ${runs} similar run${runs > 1 ? "s" : ""} left out of the fit`;
  return {label: "Step", value: format.seconds(step_s), remark};
}

function memoryTile() {
  const {needed_bytes, capacity_bytes, over_bytes, is_tight} = data.memory;
  const tile = {label: "Memory", value: format.bytes(needed_bytes)};
  if (data.fits == null) return {...tile, remark: "the capacity is unknown"};
  if (data.fits && is_tight) return {...tile, remark: "fits only if the allocator frees its cache"};
  if (data.fits) return {...tile, tone: "good", remark: `fits in ${format.bytes(capacity_bytes)}`};
  return {...tile, tone: "bad", remark: over_bytes > 0 ? `does not fit in ${format.bytes(capacity_bytes)}`
                                                       : "offload does not fit on the host"};
}

function routingTile({seeds, least_step_s, median_step_s, most_step_s}) {
  return {label: "ECMP", value: format.seconds(median_step_s),
          remark: `at the median of ${format.counted(seeds, "seed")}, ` +
                  `from ${format.seconds(least_step_s)} to ${format.seconds(most_step_s)}`};
}

const describeEngine = () => (data.engine === "simgrid" ? `SimGrid, as ${format.counted(data.devices, "actor")}`
  : `folded, as ${format.count(data.rank_classes)} class${data.rank_classes > 1 ? "es" : ""} of rank`);

const tiles = () => [
  stepTile(),
  data.routing && routingTile(data.routing),
  data.tokens_per_s > 0 && {label: "Throughput", value: format.count(data.tokens_per_s),
                            remark: `${data.items} a second`},
  data.mfu != null ? {label: "MFU", value: format.percent(data.mfu), remark: "of the devices' dense peak"}
    : {label: "Kernels run", value: format.percent(data.breakdown.compute_s / step_s), remark: "of the step"},
  data.memory?.peak_bytes > 0 && memoryTile(),
  data.healthy && {label: "Faults", value: `${(step_s / data.healthy.step_s).toFixed(3)}×`,
                   remark: `the healthy step of ${format.seconds(data.healthy.step_s)}`},
  data.training?.days != null && {label: "Whole run", value: `${Number(data.training.days.toPrecision(3))} days`,
                                  remark: `goodput ${format.percent(data.training.goodput)}`},
].filter(Boolean);

function breakdownCard() {
  const {compute_s, exposed_s, bubble_s, host_s} = data.breakdown;
  const parts = [
    {label: "compute", time_s: compute_s, colour: otherColours.compute},
    ...Object.entries(exposed_s).map(([axis, time_s]) =>
      ({label: `exposed ${axis}`, time_s, colour: axisColour(axis)})),
    {label: data.takes_turns ? "awaiting its turn" : "pipeline bubble", time_s: bubble_s,
     colour: otherColours.bubble},
    {label: "host", time_s: host_s, colour: otherColours.host}];
  return card("Where the time goes", "What the compute stream does or waits for, as a mean over ranks.",
              partsView(parts.filter((part) => part.time_s > 0)), true);
}

function remediesCard() {
  const kinds = {same_devices: "the same devices", more_devices: "more devices", other_training: "other training"};
  const rows = Object.entries(kinds).flatMap(([key, kind]) => data.remedies[key].map((row) => ({...row, kind})));
  const code = (text) => html("div", {}, html("code", {}, text));
  const lines = ({edits, set}) => [
    edits.map(({file, text}, i) => [file !== edits[i - 1]?.file && html("div", {class: "muted"}, `in ${file}`), code(text)]),
    set.map((assignment) => code(`--set ${assignment}`))];
  const caption = (rows.length > 0 ? "Each was simulated. The fastest of each kind comes first." : "Nothing was found.") +
                  (data.remedies.is_complete ? "" : " Not everything was tried.");
  return card("To make it fit", caption, rows.length > 0 && table([
    {title: "with", cell: (row) => row.kind},
    {title: "changes", cell: (row) => row.changes.map((change) => html("div", {}, change))},
    numbers("step", format.seconds, (row) => row.step_s),
    {title: "memory", class: "number", cell: (row) => format.bytes(row.needed_bytes) + (row.is_tight ? ", tight" : "")},
    {title: "write", cell: lines},
  ], rows));
}

function worthCard() {
  const most_s = Math.max(0.05 * step_s, ...data.worth.map((worth) => worth.saved_s));
  const colourOf = (worth) => (worth.free === "axis" ? axisColour(worth.axis)
    : {...otherColours, communication: "#8a94a6", launch: otherColours.host}[worth.free]);
  const share = (worth) => (Math.abs(worth.saved_s) < 5e-4 * step_s ? 0 : worth.saved_s / step_s);
  return data.worth.length > 0 && card("What each resource is worth",
    "Each row is a new simulation of the step. Savings do not add up.", table([
      {title: "with", cell: (worth) => worth.with}, numbers("step", format.seconds, (worth) => worth.step_s),
      numbers("saves", format.percent, share),
      {title: "", class: "wide", cell: (worth) => meter(worth.saved_s / most_s, colourOf(worth))},
    ], data.worth), true);
}

function timelineCaption() {
  const ranks = data.timeline.ranks;
  const bare = ranks.filter((rank) => rank.tracks.length === 1 && rank.tracks[0].name === "passes");
  return [
    data.timeline.styles.some((style) => style.kind === "pass" && /^B[1-9]/.test(style.name)) &&
      "F3 and B3 are micro-batch 3 going forward and back; shades tell micro-batches apart.",
    data.timeline.path != null && ranks.length > 1 && "A thin line marks the rank that has the critical path.",
    data.rank_classes < data.devices && "A row stands for all ranks that behave alike.",
    ranks.length < data.rank_classes && `${ranks.length} of ${format.count(data.rank_classes)} rows are shown.`,
    bare.length > 0 && `To keep the page small, ${bare.length} have only their passes.`,
  ].filter(Boolean).join(" ");
}

function memoryView() {
  const colours = ["#2b5a8c", "#1f9e89", "#8a94a6", "#79a7ec", "#e8862e"];
  const labels = Object.keys(data.memory.by_kind).map((key) => key.replace(/_bytes$/, ""));
  const choices = data.timeline.ranks.filter((rank) => rank.memory != null).map((rank) =>
    ({rank, label: rank.detail !== rank.name ? `${rank.name}, ${rank.detail}` : rank.name}));
  const draw = async ({rank}) => {
    const {capacity_bytes, reserved_bytes, runtime_bytes} = data.memory.stages[rank.stage];
    const series = (await unpackMemory(rank.memory))
      .map((sizes, kind) => ({label: labels[kind], colour: colours[kind], sizes}))
      .filter(({sizes}, kind) => kind === 0 || sizes.some((size) => size > 0));
    // A capacity that dwarfs the job would flatten its curve.
    const showsCapacity = capacity_bytes > 0 && capacity_bytes < 8 * reserved_bytes;
    const taken = runtime_bytes > 0 ? "with slack and runtime" : "reserved";
    const marks = [showsCapacity && {label: "capacity", bytes: capacity_bytes, colour: "var(--bad)"},
                   {label: capacity_bytes > 0 && !showsCapacity
                      ? `capacity ${format.bytes(capacity_bytes)}, ${taken}` : taken,
                    bytes: reserved_bytes + runtime_bytes, colour: "var(--muted)"}];
    return plotMemory(series, marks.filter(Boolean), step_s, true);
  };
  const fullest = choices.findIndex(({rank}) => rank.stage === data.memory.stage);
  return choices.length > 0 &&
         memoryCard("Live buffers on one device.", choices, Math.max(fullest, 0), draw, true);
}

function tierRow(tier) {
  const bar = (label, busy_s, by_axis_s) => [
    html("span", {class: "number"}, `${label} ${format.percent(busy_s / step_s)}`),
    stack(Object.entries(by_axis_s).sort().map(([axis, time_s]) => ({label: axis, time_s, colour: axisColour(axis)})))];
  if (tier.count === 0) return html("div", {class: "tier idle"}, html("div", {}, tier.title), html("div", {}, "idle"));
  return html("div", {class: "tier"},
    html("div", {}, html("b", {}, tier.title), html("small", {},
      `${format.count(tier.count)} in use${tier.is_shared ? "" : ", not shared"}; ` +
      `busiest ${tier.busiest}, ${format.rate(tier.bytes_per_s)}`)),
    html("div", {class: "bars"}, bar("mean", tier.mean_busy_s, tier.mean_by_axis_s),
         bar("busiest", tier.busy_s, tier.by_axis_s)));
}

function tiersCard(tiers) {
  const axes = new Set(tiers.flatMap((tier) => Object.keys(tier.mean_by_axis_s ?? {})));
  return axes.size > 0 && card("Tiers of links",
    "From the bottom up: the share of the step that a link needs at its full rate.",
    [html("div", {class: "tiers"}, tiers.map(tierRow)),
     legend([...axes].sort().slice(0, 16).map((axis) => [axis, axisColour(axis)]))]);
}

function trafficCard() {
  const traffic = [...data.collectives].sort((a, b) => b.bytes - a.bytes).slice(0, 8);
  return traffic.length > 0 && card("Traffic", `The messages of rank ${data.collectives_rank} that carry the most.`, table([
    {title: "", cell: (row) => [swatch(axisColour(row.axis)), `${row.axis} ${row.op}`]},
    numbers("ranks", format.count, (row) => row.group_size),
    numbers("calls", format.count, (row) => row.count),
    numbers("size", format.bytes, (row) => row.bytes),
  ], traffic), true);
}

function pathCards() {
  const colourOf = ({kind, part}) => (kind === "messages" ? axisColour(part)
    : kind === "kernels" ? phaseColours[part] ?? otherColours.compute : otherColours[kind]);
  const labelOf = ({kind, part}) => (kind === part ? kind : `${part} ${kind}`);
  const path = data.critical_path;
  return path == null ? [] : [
    card("Critical path", "The chain of work, each waiting for the last, that ends the step.",
         partsView(path.parts.map((total) =>
           ({label: labelOf(total), time_s: total.time_s, colour: colourOf(total)}))), true),
    card("Operations on the critical path", "The longest, summed over their calls.", table([
      {title: "", cell: (op) => [swatch(colourOf(op)), html("span", {title: op.name}, op.name)]},
      {title: "", cell: (op) => op.part},
      numbers("calls", format.count, (op) => op.count),
      numbers("time", format.seconds, (op) => op.time_s),
      numbers("share", format.percent, (op) => op.time_s / step_s),
    ], path.operations.slice(0, 8)), true)];
}

nameAxes(Object.keys(data.breakdown.exposed_s));
addHeader(document.title, [...Object.entries(data.job), ...(data.faults ?? []).map((text) => ["fault", text]),
                           ["engine", describeEngine()]]);
addTiles(tiles());
addList("Warnings", data.warnings);
fill(main, {}, [
  html("section", {class: "findings"}, html("h2", {}, "What matters most"),
       html("ul", {}, data.findings.map((finding) => html("li", {}, finding)))),
  data.remedies != null && remediesCard(), breakdownCard(), worthCard()]);
addTimeline(data.timeline, timelineCaption());
if (data.devices > 1) addMachine(data.machine, data.devices);
fill(main, {}, [tiersCard(data.machine.tiers), memoryView(), trafficCard(), pathCards(),
                data.details.trim() !== "" && card("Details", null, html("pre", {}, data.details.trim()))]);
addList("Notes", data.notes);
