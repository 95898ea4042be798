// One colour for each phase, axis and kind of kernel, the same all over a report. Kernels are cool
// and messages warm.

const phaseColours = {forward: "#3b74d1", recompute: "#7d8be0", backward: "#1f9e89",
                      "weight gradient": "#7fa83a", update: "#55627a"};
const kindColours = {matmul: "#3b74d1", attention: "#1f9e89", norm: "#7d8be0", softmax: "#5bb9a0",
                     activation: "#7fa83a", pointwise: "#6fb1dc", embedding: "#2b5a8c",
                     optimizer: "#55627a"};
const otherColours = {compute: "#3b74d1", offload: "#2ba8d4", bubble: "#b9c1ce",
                      host: darkTheme.matches ? "#7b8499" : "#2f3747"};
const axisColours = new Map([["tp", "#e8862e"], ["dp", "#d6517d"], ["pp", "#9b5fc9"]]);
const warmColours = ["#e8862e", "#d6517d", "#9b5fc9", "#d4ab1c", "#b0723f", "#c8372d", "#e59ab5"];
const knownAxes = new Set();

// Gives the job's other axes the colours that tp, dp and pp leave free.
function nameAxes(axes) {
  for (const axis of axes) knownAxes.add(axis);
  const taken = [...knownAxes].map((axis) => axisColours.get(axis));
  const free = warmColours.filter((colour) => !taken.includes(colour));
  for (const axis of knownAxes) {
    if (!axisColours.has(axis) && axis !== "offload")
      axisColours.set(axis, free.shift() ?? warmColours[axisColours.size % warmColours.length]);
  }
}

function axisColour(axis) {
  if (axis === "offload") return otherColours.offload;
  if (!axisColours.has(axis)) nameAxes([axis]);
  return axisColours.get(axis);
}

const lookUp = (colours, name, otherwise) => (Object.hasOwn(colours, name) ? colours[name] : otherwise);

function lighten(colour, share) {
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return `rgb(${channels.map((value) => Math.round(value + (255 - value) * share))})`;
}

// Micro-batches take these shades of their phase in turn.
const shades = [0, 0.26, 0.1, 0.36];

// A pass is called F3, B3, W3, F3&B1 or update, with -1 where there are no micro-batches.
function readPass(style) {
  const [, letter, number] = /^([FBW])(-?\d+)/.exec(style.name) ?? [];
  style.phase = {F: "forward", B: "backward", W: "weight gradient"}[letter] ?? "update";
  style.microbatch = Number(number ?? -1);
  style.isPair = style.name.includes("&");
  if (style.microbatch < 0 && !style.isPair) style.name = style.phase;
}

// The entry of a style in the legend, as [label, colour].
function legendEntry(style, isByKind) {
  if (style.axis != null) return [`${style.axis} messages`, axisColour(style.axis)];
  if (style.kind === "collective" || style.kind === "transfer") return ["messages", warmColours[0]];
  if (style.kind === "offload" || style.kind === "host") return [style.kind, otherColours[style.kind]];
  if (style.isPair) return ["forward with backward", "#2b7f9e"];
  if (isByKind && style.kind !== "pass") return [style.kind, lookUp(kindColours, style.kind, "#8a94a6")];
  return [style.phase, lookUp(phaseColours, style.phase, "#8a94a6")];
}
