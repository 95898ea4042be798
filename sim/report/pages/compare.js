// The report of a comparison. The data is what `compare --json` prints, and a timeline.

const labels = data.labels;
const sideColours = ["#3b74d1", otherColours.host];
const changeTitle = labels[0] === "simulated" ? "error" : "change";
const changeOf = (row) => (row.second_s > 0 ? format.change(row.error) : "\u2013");

// Rows have first_s and second_s, which the last column draws one above the other.
function pairTable(columns, rows) {
  const most_s = Math.max(...rows.flatMap((row) => [row.first_s, row.second_s]));
  return table([
    ...columns,
    numbers(labels[0], format.seconds, (row) => row.first_s),
    numbers(labels[1], format.seconds, (row) => row.second_s),
    {title: changeTitle, class: "number", cell: changeOf},
    {title: "", class: "wide pair", cell: (row) =>
      [row.first_s, row.second_s].map((time_s, side) => meter(time_s / most_s, sideColours[side]))},
  ], rows);
}

const sidesLegend = () => legend(labels.map((label, side) => [label, sideColours[side]]));

const kindsCard = (title, caption, rows) => rows?.length > 0 &&
  card(title, caption, [pairTable([{title: "", cell: (row) => row.kind}], rows), sidesLegend()], true);

const partRows = () => [
  ["compute", data.compute], ["exposed communication", data.exposed_communication],
  ["exposed host copies", data.exposed_copies], ["idle", data.idle],
].filter(([, row]) => row?.first_s + row?.second_s > 0).map(([kind, row]) => ({kind, ...row}));

const worstCard = () => data.worst?.length > 0 &&
  card("Operations that differ most", "Summed over their calls.", pairTable([
    {title: "", cell: (row) => html("span", {title: row.name}, row.name)},
    {title: "", cell: (row) => row.phase},
    {title: "", cell: (row) => html("span", {title: row.what}, row.what)},
  ], data.worst));

function memoryView() {
  const choices = data.timeline.ranks.flatMap((rank, i, ranks) =>
    (rank.side === 0 && rank.memory != null ? [{label: rank.name, pair: [rank, ranks[i + 1]]}] : []));
  const draw = async ({pair}) => plotMemory(
    await Promise.all(pair.map(async (rank, side) =>
      ({label: labels[side], colour: sideColours[side], sizes: (await unpackMemory(rank.memory))[0]}))),
    [], data.timeline.length_s, false);
  return choices.length > 0 && data.memory.first_bytes + data.memory.second_bytes > 0 &&
         memoryCard("The schedule's buffers, at each side's pace.", choices, 0, draw, true);
}

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const shownPairs = data.timeline.ranks.length / 2;

addHeader(document.title, [[labels[0], data.first], [labels[1], data.second],
                           ["ranks", `${format.count(data.ranks)} compared`]]);
addTiles([
  {label: `${capital(labels[0])} step`, value: format.seconds(data.step.first_s)},
  {label: `${capital(labels[1])} step`, value: format.seconds(data.step.second_s)},
  {label: capital(changeTitle), value: changeOf(data.step), remark: `${labels[0]} against ${labels[1]}`},
  data.memory?.first_bytes > 0 && {label: `Peak memory, ${labels[0]}`, value: format.bytes(data.memory.first_bytes),
                                   remark: `${format.bytes(data.memory.second_bytes)} ${labels[1]}`},
  data.overlap != null && {label: `Communication overlapped, ${labels[0]}`, value: format.percent(data.overlap.first),
                           remark: `${format.percent(data.overlap.second)} ${labels[1]}`},
].filter(Boolean));
addTimeline(data.timeline, `For each rank, ${labels[0]} above ${labels[1]}.` +
  (shownPairs < data.timeline.pairs ? ` ${shownPairs} of ${format.count(data.timeline.pairs)} are shown.` : ""));
fill(main, {}, [
  kindsCard("Where the time goes", "For one step, as a mean over ranks.", partRows()),
  kindsCard("By kind of operation", "As a mean over ranks.", data.kinds),
  kindsCard("By collective", "With the wait for peers.", data.collectives),
  memoryView(), worstCard()]);
addList("Warnings", data.warnings);
addList("Notes", data.notes);
