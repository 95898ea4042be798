// Unpacking and painting tracks of slices. study/picture/picture.h describes how they are packed.

async function unpack(packed) {
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  writer.write(Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0)));
  writer.close();
  const chunks = [];
  const reader = inflater.readable.getReader();
  for (let read; !(read = await reader.read()).done;) chunks.push(read.value);

  const values = new Float64Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let count = 0, value = 0, scale = 1;
  for (const chunk of chunks) {
    for (let i = 0; i < chunk.length; i++) {
      value += (chunk[i] & 127) * scale;
      scale *= 128;
      if (chunk[i] >= 128) continue;
      values[count++] = value % 2 === 0 ? value / 2 : -(value + 1) / 2;
      value = 0;
      scale = 1;
    }
  }
  return values.subarray(0, count);
}

// Columns, with times in seconds. `reach` is the latest end so far, since slices may overlap.
async function unpackTrack(packed, tick_s) {
  const values = await unpack(packed);
  const length = values.length / 5;
  const column = (index) => values.subarray(index * length, (index + 1) * length);
  const track = {length, start: new Float64Array(length), end: new Float64Array(length),
                 reach: new Float64Array(length), style: Int32Array.from(column(2)),
                 unit: Int32Array.from(column(3)), microbatch: Int32Array.from(column(4))};
  for (let i = 0, ticks = 0, reach = 0; i < length; i++) {
    track.start[i] = (ticks += values[i]) * tick_s;
    track.end[i] = (ticks += values[length + i]) * tick_s;
    track.reach[i] = reach = Math.max(reach, track.end[i]);
  }
  return track;
}

// The first slice that ends after `time_s`, or the track's length.
function findSlice(track, time_s) {
  let low = 0;
  for (let high = track.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (track.reach[middle] <= time_s) low = middle + 1;
    else high = middle;
  }
  return low;
}

function shorten(context, text, room) {
  const needed = context.measureText(text).width;
  return needed <= room ? text : `${text.slice(0, Math.max(0, text.length * room / needed - 2))}\u2026`;
}

function paintLabel(context, text, left, width, middle) {
  const room = width - 2;
  if (room < 10) return;
  const shown = shorten(context, text, room < 40 ? room : room - 6);
  if (shown !== text && room < 40) return;
  context.fillStyle = "#fff";
  context.fillText(shown, left + width / 2, middle + 0.5);
}

// Slices that are under two pixels wide add to the pixels that they touch. A pixel takes the mean of
// their colours, and is more opaque the more they cover it. Kernels and all else would mix to mud, so they
// are two layers that share the pixel's height.
class Blend {
  constructor(width) {
    this.width = Math.ceil(width);
    this.layers = [new Float32Array(4 * this.width), new Float32Array(4 * this.width)];
  }

  add(left, right, {channels: [red, green, blue], layer}) {
    const sums = this.layers[layer];
    for (let pixel = Math.floor(left); pixel < right; pixel++) {
      const cover = Math.min(right, pixel + 1) - Math.max(left, pixel);
      sums[4 * pixel] += cover * red;
      sums[4 * pixel + 1] += cover * green;
      sums[4 * pixel + 2] += cover * blue;
      sums[4 * pixel + 3] += cover;
    }
  }

  paint(context, box) {
    for (let pixel = 0; pixel < this.width; pixel++) {
      const cover = this.layers[0][4 * pixel + 3] + this.layers[1][4 * pixel + 3];
      let top = box.top;
      for (const sums of this.layers) {
        const own = sums[4 * pixel + 3];
        if (own === 0) continue;
        const mean = (channel) => Math.round(sums[4 * pixel + channel] / own);
        context.fillStyle = `rgba(${mean(0)},${mean(1)},${mean(2)},${Math.min(1, Math.sqrt(cover))})`;
        context.fillRect(box.left + pixel, top, 1, box.height * own / cover);
        top += box.height * own / cover;
      }
    }
  }
}

// `inkOf(track, i)` gives a slice's ink. Slices that end before `from_s` are left out.
function paintTrack(context, track, view, box, inkOf, from_s = 0) {
  const scale = box.width / (view.end - view.start);
  const blend = new Blend(box.width);
  const first = findSlice(track, Math.max(view.start, from_s));
  for (let i = first; i < track.length && track.start[i] < view.end; i++) {
    const left = Math.max(0, (track.start[i] - view.start) * scale);
    const right = Math.min(box.width, (track.end[i] - view.start) * scale);
    const ink = inkOf(track, i);
    if (right - left < 2) {
      blend.add(left, right, ink);
      continue;
    }
    context.fillStyle = ink.colour;
    context.fillRect(box.left + left, box.top, right - left - (right - left > 5 ? 0.6 : 0), box.height);
    if (ink.label && box.height > 10) paintLabel(context, ink.label, box.left + left, right - left, box.top + box.height / 2);
  }
  blend.paint(context, box);
}

function makeInk(colour, shade, label, isKernel) {
  const lightened = lighten(colour, shade);
  return {colour: lightened, channels: lightened.match(/\d+/g).map(Number), label, layer: isKernel ? 1 : 0};
}

// Labels for round times, in one unit, with the digits that tell them apart.
function timeTicks(start, end, count) {
  const times = ticks(start, end, count);
  const [size, unit] = end >= 1 ? [1, "s"] : end >= 1e-3 ? [1e-3, "ms"] : [1e-6, "\u00b5s"];
  const step = times.length > 1 ? (times[1] - times[0]) / size : 1;
  const digits = Math.min(12, Math.max(0, Math.ceil(-Math.log10(step) - 1e-3)));
  return times.map((time) => [time, time === 0 ? "0" : `${(time / size).toFixed(digits)} ${unit}`]);
}
