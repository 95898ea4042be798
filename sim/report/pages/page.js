// What every page can use. Strings only ever become text nodes or attribute values, never markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");

// The style follows the reader's theme. A canvas takes its colours from it when it is drawn.
const darkTheme = matchMedia("screen and (prefers-color-scheme: dark)");
const cssColour = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();

// Ten colours that stay apart on white, for series.
const palette = ["#3b74d1", "#e8862e", "#1f9e89", "#9b5fc9", "#d6517d",
                 "#8a9a2b", "#2ba8d4", "#b0723f", "#5f6bd8", "#d4ab1c"];

// An attribute may be an object (style) or a function (onclick). Children may be nodes, strings
// or arrays of them; null and false are left out.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(node.style, value);
    else if (typeof value === "function") node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) node.append(child);
  }
  return node;
}

// html("p", {class: "muted"}, "text")
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

// Inside svg("svg", {class: "plot", viewBox}), lines of class "grid" and text are styled.
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Three digits, with the unit that suits the value. Each unit is 1,000 times the one before.
function scaled(value, smallest, units) {
  let number = value / smallest;
  let unit = 0;
  for (; Math.abs(number) >= 999.5 && unit < units.length - 1; unit++) number /= 1000;
  const size = Math.abs(number);
  return `${number.toFixed(size >= 99.95 || size === 0 ? 0 : size >= 9.995 ? 1 : 2)} ${units[unit]}`;
}

const format = {
  seconds: (value) => (value === 0 ? "0" : scaled(value, 1e-9, ["ns", "\u00b5s", "ms", "s"])),
  bytes: (value) =>
    Math.abs(value) < 999.5
      ? `${value.toFixed(0)} B`
      : scaled(value, 1e3, ["kB", "MB", "GB", "TB", "PB"]),
  rate: (value) => `${format.bytes(value)}/s`,
  count: (value) =>
    value.toLocaleString("en-US", {maximumFractionDigits: Math.abs(value) < 100 ? 2 : 0}),
  counted: (count, noun) => `${format.count(count)} ${noun}${count === 1 ? "" : "s"}`,
  percent: (share) => `${(100 * share).toFixed(1)}%`,
  change: (share) => `${share < 0 ? "\u2212" : "+"}${format.percent(Math.abs(share))}`,
};

// Round values from low to high, no more than about `count` of them.
function ticks(low, high, count) {
  const rough = (high - low) / count;
  if (!(rough > 0)) return [low];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step);
}

// The top of the page: its title, and facts as [label, text].
function addHeader(title, facts = []) {
  main.append(html("header", {},
    html("p", {class: "brand"}, document.querySelector("meta[name=generator]").content),
    html("h1", {}, title),
    html("dl", {}, facts.map(([label, text]) => [html("dt", {}, label), html("dd", {}, text)]))));
}

// Headline figures: {label, value, remark, tone}, where a tone is "good" or "bad".
function addTiles(tiles) {
  main.append(html("div", {class: "tiles"}, tiles.map((tile) =>
    html("div", {class: `tile ${tile.tone ?? ""}`},
      html("span", {}, tile.label), html("b", {}, tile.value), html("small", {}, tile.remark)))));
}

// A titled panel, to append to `main`. With `isHalf`, two fit side by side.
const card = (title, caption, content, isHalf = false) =>
  html("section", {class: isHalf ? "half" : null},
    html("h2", {}, title), caption && html("p", {class: "muted"}, caption), content);

// Columns are {title, cell: (row) => text or node, class}; the class "number" aligns to the right.
const table = (columns, rows) =>
  html("div", {class: "scrolls"}, html("table", {},
    html("tr", {}, columns.map((column) => html("th", {class: column.class}, column.title))),
    rows.map((row) => html("tr", {}, columns.map((column) =>
      html("td", {class: column.class}, column.cell(row)))))));

// A column of numbers in a format, which is empty where `of(row)` gives none.
const numbers = (title, formatted, of) =>
  ({title, class: "number", cell: (row) => (of(row) == null ? "" : formatted(of(row)))});

const swatch = (colour) => html("i", {class: "swatch", style: {background: colour}});

// Entries are [label, colour].
const legend = (entries) =>
  html("div", {class: "legend"}, entries.map(([label, colour]) =>
    html("span", {}, swatch(colour), label)));

// A bar that fills `share` of a cell of class "wide".
const meter = (share, colour) =>
  html("div", {class: "meter"}, html("i", {
    style: {width: `${100 * Math.min(Math.max(share, 0), 1)}%`, background: colour}}));

const tip = document.body.appendChild(html("div", {class: "tip", hidden: ""}));

// Shows lines of text beside the pointer, the first in bold. With none, hides them.
function showTip(event, lines = []) {
  tip.replaceChildren(...lines.filter(Boolean).map((line) => html("div", {}, line)));
  tip.hidden = lines.length === 0;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
}

const withTip = (node, lines) =>
  fill(node, {onpointermove: (event) => showTip(event, lines), onpointerleave: showTip}, []);

function addList(title, texts) {
  if (texts?.length > 0)
    main.append(card(title, null, html("ul", {}, texts.map((text) => html("li", {}, text)))));
}
