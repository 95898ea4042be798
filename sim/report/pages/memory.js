// Memory over time. Each interval shows its fullest moment, so no peak is lost.

// A list of sizes in bytes for each kind.
async function unpackMemory({packed, intervals, unit_bytes}) {
  const values = (await unpack(packed)).map((value) => value * unit_bytes);
  return Array.from({length: values.length / intervals},
                    (_, kind) => values.subarray(kind * intervals, (kind + 1) * intervals));
}

// Series are {label, colour, sizes}, stacked or else drawn as lines. Marks are {label, bytes, colour}.
function plotMemory(series, marks, length_s, isStacked, width = 560) {
  const [height, left, top, bottom] = [270, 56, 16, 22];
  const count = series[0].sizes.length;
  const tops = [];
  for (const {sizes} of series)
    tops.push(sizes.map((size, i) => size + (isStacked ? tops.at(-1)?.[i] ?? 0 : 0)));
  const most = Math.max(1, ...tops.map((sizes) => Math.max(...sizes)), ...marks.map((mark) => mark.bytes));
  const x = (share) => (left + share * (width - left)).toFixed(1);
  const y = (bytes) => +(height - bottom - bytes / most * (height - top - bottom)).toFixed(1);
  const isCrowded = (bytes) => marks.some((mark) => mark.bytes > bytes && y(bytes) - y(mark.bytes) < 16);
  const outline = (sizes) => Array.from(sizes, (size, i) => `V${y(size)}H${x((i + 1) / count)}`).join("");

  const plot = svg("svg", {class: "plot", viewBox: `0 0 ${width} ${height}`},
    ticks(0, most, 5).map((bytes) => [
      svg("line", {class: "grid", x1: left, x2: width, y1: y(bytes), y2: y(bytes)}),
      svg("text", {x: left - 8, y: y(bytes) + 4, "text-anchor": "end"},
          bytes > 0 ? format.bytes(bytes).replace(/\.0+ /, " ") : "0")]),
    timeTicks(0, length_s, width / 80).filter(([time]) => time < 0.96 * length_s).map(([time, label]) =>
      svg("text", {x: x(time / length_s), y: height - 5, "text-anchor": "middle"}, label)),
    series.map(({colour}, i) => svg("path", isStacked
      ? {d: `M${left} ${y(0)}${outline(tops[i])}V${y(0)}z`, fill: colour}
      : {d: `M${left} ${y(tops[i][0])}${outline(tops[i])}`, fill: "none", stroke: colour,
         "stroke-width": 1.5})).reverse(),
    marks.map(({label, bytes, colour}, i) => [
      svg("line", {x1: left, x2: width, y1: y(bytes), y2: y(bytes), style: {stroke: colour},
                   "stroke-dasharray": "5 3"}),
      svg("text", {x: i === 0 ? width : left + 4, y: y(bytes) + (isCrowded(bytes) ? 13 : -5), class: "halo", style: {fill: colour},
                   "text-anchor": i === 0 ? "end" : "start"}, `${label} ${format.bytes(bytes)}`)]));
  plot.onpointerleave = showTip;
  plot.onpointermove = (event) => {
    const box = plot.getBoundingClientRect();
    const share = ((event.clientX - box.left) / box.width * width - left) / (width - left);
    const i = Math.floor(share * count);
    showTip(event, i < 0 || i >= count ? [] : [
      `${isStacked ? format.bytes(tops.at(-1)[i]) + " at" : "At"} ${format.seconds(share * length_s)}`,
      ...series.map(({label, sizes}) => `${label} ${format.bytes(sizes[i])}`)]);
  };
  return [plot, legend(series.map(({label, colour}) => [label, colour]))];
}

// A card whose plot is `await draw(choice)`, with a menu if there are several choices.
function memoryCard(caption, choices, first, draw, isHalf) {
  const holder = html("div", {class: "memory"});
  const show = async (index) => holder.replaceChildren(...await draw(choices[index]));
  const menu = html("select", {class: "corner", "aria-label": "Rank", onchange: () => show(menu.selectedIndex)},
                    choices.map((choice) => html("option", {}, choice.label)));
  menu.selectedIndex = first;
  show(first);
  const section = card("Memory over time", caption, holder, isHalf);
  if (choices.length > 1) section.prepend(menu);
  return section;
}
