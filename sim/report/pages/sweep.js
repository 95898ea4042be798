// A sweep: its figures against one varied key, with a line for each combination of the others.

const simulated = data.points.filter((point) => point.step_s != null);
const fitting = simulated.filter((point) => point.status === "ok");
const valuesOf = (key) => [...new Set(data.points.map((point) => point.labels[key]))];
const describe = (point, but = -1) => data.keys
  .flatMap((key, i) => (i === but ? [] : [`${key} = ${point.labels[i]}`])).join(", ");
const most = (points, score) =>
  points.reduce((best, point) => (score(point) > score(best) ? point : best), points[0]);
const maxRows = 2000;

const memoryOf = (point) => point.reserved_bytes == null ? null : point.reserved_bytes + point.runtime_bytes;

// A trace has no throughput or MFU, and may have no memory.
const hasRate = simulated.some((point) => point.tokens_per_s != null);
const speedOf = (point) => point.tokens_per_s ?? 1 / point.step_s;
const figures = [
  {title: "Step time", heading: "Step", of: (point) => point.step_s, format: format.seconds},
  {title: `Throughput, ${data.items}/s`, heading: `${data.items}/s`,
   of: (point) => point.tokens_per_s, format: format.count},
  {title: "MFU", of: (point) => point.mfu, format: format.percent},
  {title: "Memory on the fullest rank", heading: "Memory", of: memoryOf, format: format.bytes,
   limit: (point) => point.capacity_bytes},
].filter((figure) => simulated.every((point) => figure.of(point) != null));
const parts = [["compute_s", "compute"], ["exposed_s", "exposed communication"],
               ["bubble_s", "pipeline bubble"], ["host_s", "host"]];

// There are only so many colours, so the series with the best throughput are drawn.
function listSeries(across) {
  const series = new Map();
  for (const point of simulated) {
    const name = describe(point, across);
    if (!series.has(name)) series.set(name, {name, points: [], best: 0});
    const entry = series.get(name);
    entry.points.push(point);
    if (point.status === "ok") entry.best = Math.max(entry.best, speedOf(point));
  }
  const drawn = new Set([...series.values()].sort((a, b) => b.best - a.best).slice(0, palette.length));
  return {all: series.size, drawn: [...series.values()].filter((entry) => drawn.has(entry))};
}

function plot(figure, across, series) {
  const [width, height, left, right, top, bottom] = [560, 240, 76, 12, 12, 42];
  const values = valuesOf(across);
  const places = new Map(values.map((value, i) => [value, i]));
  const points = series.flatMap((entry) => entry.points);
  const limits = [...new Set(points.map(figure.limit ?? (() => 0)))].filter(Boolean);
  const high = 1.06 * Math.max(figure.of(most(points, figure.of)), ...limits) || 1;
  const x = (i) => left + ((i + 0.5) / values.length) * (width - left - right);
  const y = (value) => height - bottom - (value / high) * (height - top - bottom);
  const at = (point) => [x(places.get(point.labels[across])), y(figure.of(point))];
  const every = Math.ceil(values.length / 11);
  const room = Math.floor((every * 80) / values.length);
  const shorten = (text) => (text.length > room ? `${text.slice(0, room - 1)}\u2026` : text);

  return svg("svg", {class: "plot", viewBox: `0 0 ${width} ${height}`},
    ticks(0, high, 6).map((tick) => [
      svg("line", {class: "grid", x1: left, x2: width - right, y1: y(tick), y2: y(tick)}),
      svg("text", {x: left - 8, y: y(tick) + 4, "text-anchor": "end"}, figure.format(tick))]),
    values.map((value, i) => i % every === 0 &&
      svg("text", {x: x(i), y: height - bottom + 16, "text-anchor": "middle"}, shorten(value))),
    svg("text", {x: (left + width - right) / 2, y: height - 4, "text-anchor": "middle"},
        data.keys[across]),
    limits.slice(0, 4).map((limit) => [
      svg("line", {x1: left, x2: width - right, y1: y(limit), y2: y(limit), stroke: "var(--bad)",
                   "stroke-dasharray": "4 4"}),
      svg("text", {x: width - right, y: y(limit) - 4, "text-anchor": "end"},
          `capacity ${format.bytes(limit)}`)]),
    series.map((entry, i) => [
      svg("polyline", {points: entry.points.map(at).join(" "), fill: "none", stroke: palette[i],
                       "stroke-width": 1.6}),
      entry.points.map((point) => withTip(
        svg("circle", {cx: at(point)[0], cy: at(point)[1], r: 4, stroke: palette[i],
                       "stroke-width": 1.6, fill: point.status === "ok" ? palette[i] : cssColour("--paper")}),
        [figure.format(figure.of(point)), describe(point), point.reason]))]));
}

const controls = html("section");
const plots = figures.map(() => html("section", {class: "half"}));

function draw(across) {
  const {all, drawn} = listSeries(across);
  controls.replaceChildren();
  fill(controls, {}, [
    html("h2", {}, "Plots"),
    html("p", {class: "muted"}, "Values are evenly spaced. A hollow point does not fit.",
         all > drawn.length && ` Of ${all} lines, the ${drawn.length} fastest are drawn.`),
    data.keys.length > 1 && [
      html("div", {class: "controls"}, "Across:", data.keys.map((key, i) =>
        html("button", {"aria-pressed": String(i === across), onclick: () => draw(i)}, key))),
      legend(drawn.map((entry, i) => [entry.name, palette[i]]))]]);
  figures.forEach((figure, i) =>
    plots[i].replaceChildren(html("h2", {}, figure.title), plot(figure, across, drawn)));
}

function listPoints() {
  const longest = most(simulated, (point) => point.step_s)?.step_s;
  const stack = (point) => html("div", {class: "meter", style: {display: "flex"}},
    parts.map(([key, name], i) => withTip(
      html("i", {style: {width: `${(100 * point[key]) / longest}%`, background: palette[i],
                         borderRadius: 0}}), [name, format.seconds(point[key])])));
  const remark = (point) => point.reason &&
    html("div", {class: "bad", style: {whiteSpace: "normal"}}, `${point.status}: ${point.reason}`);
  return [
    legend(parts.map(([, name], i) => [name, palette[i]])),
    table([
      ...data.keys.map((key, i) => ({title: key, cell: (point) => point.labels[i]})),
      numbers("Devices", format.count, (point) => point.devices),
      ...figures.map((figure) => numbers(figure.heading ?? figure.title, figure.format, figure.of)),
      {title: "Where the time goes", class: "wide",
       cell: (point) => [point.step_s != null && stack(point), remark(point)]},
    ], data.points.slice(0, maxRows))];
}

addHeader(`Sweep over ${data.keys.join(", ")}`,
          [["Workload", data.inputs], ["Points", data.extent]]);
if (fitting.length > 0) {
  const fastest = most(fitting, speedOf);
  const smallest = most(fitting, (point) => -memoryOf(point));
  addTiles([
    {label: hasRate ? "Best throughput that fits" : "Shortest step", tone: "good", remark: describe(fastest),
     value: hasRate ? `${format.count(fastest.tokens_per_s)} ${data.items}/s` : format.seconds(fastest.step_s)},
    {label: "Least memory", value: format.bytes(memoryOf(smallest)), remark: describe(smallest)},
    {label: "Points that fit", value: `${fitting.length} of ${data.points.length}`,
     remark: `${simulated.length - fitting.length} too large, ` +
             `${data.points.length - simulated.length} with no answer`}]);
}
if (simulated.length > 0) {
  main.append(controls, ...plots);
  draw(most([...data.keys.keys()], (key) => valuesOf(key).length));
}
main.append(card("Points", data.points.length > maxRows && `The first ${maxRows}; --csv has all.`,
                 listPoints()));
addList("Warnings", data.warnings);
addList("Notes", data.notes);
