// Appended to a report by tests/browser.c: uses the page as a reader would, and leaves what it saw
// in the element "probe", as escaped JSON.
(async () => {
  const seen = {errors: [], drawn: document.body.dataset.drawn === "yes"};
  addEventListener("error", (event) => seen.errors.push(event.message));
  addEventListener("unhandledrejection", (event) => seen.errors.push(`${event.reason}`));
  const until = async (isDone) => {
    for (let turn = 0; turn < 500 && !isDone(); turn++) await new Promise((go) => setTimeout(go, 10));
  };
  // For each axis, points at the last device, and counts the squares that then have the ink's colour.
  const probeMachine = () => {
    const floor = machine.whole;
    const isInk = ({data, width}, rank) => {
      const scale = width / (floor.width + 2 * floorMargin);
      const [x, y] = [floor.x, floor.y].map((at) => Math.floor((at[rank] + floorMargin + (floor.cell >= 8 ? 3 : 1)) * scale));
      const channels = [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
      return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}` === cssColour("--ink");
    };
    const axes = {};
    for (const button of document.querySelectorAll(".axes button")) {
      button.click();
      const box = floor.canvas.getBoundingClientRect();
      const [x, y] = [floor.x, floor.y].map((at) => at.at(-1) + floorMargin + floor.cell / 2);
      floor.canvas.dispatchEvent(new PointerEvent("pointermove", {clientX: box.left + x, clientY: box.top + y}));
      const image = floor.canvas.getContext("2d").getImageData(0, 0, floor.canvas.width, floor.canvas.height);
      axes[button.textContent] = {tip: [...tip.children].map((line) => line.textContent).join("; "),
                                  marked: machine.ranks.filter((rank) => isInk(image, rank)).length};
    }
    const isInside = (rank) => floor.x[rank] + floor.cell <= floor.width && floor.y[rank] + floor.cell <= floor.height;
    return {axes, cell: floor.cell, height: floor.height,
            places: new Set(machine.ranks.filter(isInside).map((rank) => `${floor.x[rank]} ${floor.y[rank]}`)).size,
            fits: floor.width <= machine.holder.clientWidth && main.scrollWidth <= innerWidth};
  };
  try {
    if (document.querySelector(".machine") != null) seen.machine = probeMachine();
    const canvas = document.querySelector("canvas.timeline");
    await until(() => canvas.dataset.slices != null);
    await until(() => document.querySelector(".memory:empty") == null);
    const send = (type, x, y) => {
      const box = canvas.getBoundingClientRect();
      canvas.dispatchEvent(new MouseEvent(type, {clientX: box.left + x, clientY: box.top + y}));
      timeline.draw();
    };
    const streams = timeline.ranks.flatMap((rank) => rank.streams);
    seen.slices = Number(canvas.dataset.slices);
    seen.end_s = Math.max(...streams.map((track) => track.reach.at(-1)));
    seen.rows = timeline.ranks.map((rank) => `${rank.name} ${rank.detail}`).join(", ");
    seen.peak_bytes = 0;
    for (const rank of timeline.ranks.filter((rank) => rank.memory != null)) {
      const kinds = await unpackMemory(rank.memory);
      const totals = kinds[0].map((_, i) => kinds.reduce((sum, sizes) => sum + sizes[i], 0));
      seen.peak_bytes = Math.max(seen.peak_bytes, ...totals);
    }
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    seen.coloured_pixels = 0;
    for (let i = 0; i < pixels.length; i += 4)
      seen.coloured_pixels += pixels[i + 3] > 50 && Math.abs(pixels[i] - pixels[i + 2]) > 60;

    const rank = timeline.ranks[0];
    const rowOf = (test) => timeline.rows.find((row) => row.rank === rank && test(row));
    if (!rank.isOpen) send("click", 20, rowOf((row) => row.isHead).top + 5);
    const {track, top} = rowOf((row) => !row.isHead);
    timeline.show(track.start[0], track.end[0] - track.start[0]);
    send("pointermove", timeline.xOf((track.start[0] + track.end[0]) / 2), top + 5);
    seen.tip = tip.textContent;
    timeline.show(0, Infinity);
    send("dblclick", 500, top + 5);
    seen.zoom = timeline.picture.length_s / (timeline.view.end - timeline.view.start);
    for (const button of document.querySelectorAll("button")) {
      button.click();
      timeline.draw();
    }
  } catch (error) {
    seen.errors.push(error.stack);
  }
  seen.is_dark = darkTheme.matches;
  seen.text = main.textContent;
  seen.injected = document.querySelectorAll("img, u").length + (window.injected ?? 0);
  document.body.append(html("pre", {id: "probe"}, encodeURIComponent(JSON.stringify(seen))));
})();
