"use strict";

const ROW = 27;
const GAP = 12;
/** A wide tree shrinks this far to fit, and then scrolls. */
const SMALLEST_SCALE = 0.75;
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = `${font} system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

/** Links rows of [depth, label, word], which come in pre-order. */
function link(rows) {
  const path = [];
  return rows.map(([depth, label, word]) => {
    const node = { depth, label, word, mother: path[depth - 1], daughters: [] };
    node.mother?.daughters.push(node);
    path[depth] = node;
    return node;
  });
}

/**
 * Two nodes count as the same if they have the same label, daughters and words, in any order. Words
 * that the other tree lacks are left out, or one synonym would colour every node above it.
 */
function sign(nodes, otherNodes) {
  const otherWords = new Set(otherNodes.map(wordHash));
  for (const node of nodes.toReversed()) {
    const own = wordHash(node);
    const shared = otherWords.has(own) ? own : 0;
    node.words = node.daughters.reduce((sum, daughter) => (sum + daughter.words) | 0, shared);
    node.signature = [own, node.words, node.label, ...node.daughters.map((it) => it.label)].join();
  }
  return new Set(nodes.map((node) => node.signature));
}

function wordHash({ word }) {
  const letters = word?.toLowerCase().match(/[\p{L}\p{N}]/gu) ?? [];
  return letters.reduce((hash, letter) => (Math.imul(hash, 31) + letter.codePointAt(0)) | 0, 0);
}

/** Gives each subtree a column of its own, and sets each mother between her daughters. */
function layOut(nodes) {
  const upwards = nodes.toReversed();
  for (const node of upwards) {
    node.own = GAP + Math.max(textWidth(node.label, "11px"), textWidth(node.word ?? "", "14px"));
    node.below = node.daughters.reduce((sum, daughter) => sum + daughter.width, 0);
    node.width = Math.max(node.own, node.below);
  }
  const page = { free: 0 };
  for (const node of nodes) {
    const above = node.mother ?? page;
    node.left = above.free;
    above.free += node.width;
    node.free = node.left + (node.width - node.below) / 2;
  }
  for (const node of upwards) {
    const { daughters, left, width, own } = node;
    const wanted = daughters.length ? (daughters[0].x + daughters.at(-1).x) / 2 : left + width / 2;
    node.x = Math.min(Math.max(wanted, left + own / 2), left + width - own / 2);
    node.y = 14 + node.depth * ROW;
  }
  return { width: page.free, baseline: nodes.reduce((y, node) => Math.max(y, node.y), 0) + ROW };
}

function shape(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function draw(holder, nodes, otherSignatures) {
  const { width, baseline } = layOut(nodes);
  const svg = shape(holder, "svg", { viewBox: `0 0 ${width} ${baseline + 8}`, role: "img" });
  svg.ariaLabel = holder.dataset.caption;
  svg.style.width = `clamp(${width * SMALLEST_SCALE}px, 100%, ${width}px)`;
  // Two trees stand side by side only if neither has to shrink much.
  holder.parentElement.style.flexBasis = `${width * 0.85}px`;
  for (const { x, y, own, label, word, daughters, signature } of nodes) {
    const differs = otherSignatures && !otherSignatures.has(signature);
    const group = shape(svg, "g", { class: differs ? "differs" : "" });
    for (const to of daughters) shape(group, "path", { d: `M${x} ${y + 4}L${to.x} ${to.y - 11}` });
    if (differs) shape(group, "rect", { x: x - own / 2 + 2, y: y - 11, width: own - 4, height: 15, rx: 4 });
    shape(group, "text", { x, y }, label);
    if (word === null) continue;
    shape(svg, "path", { class: "stem", d: `M${x} ${y + 4}V${baseline - 14}` });
    shape(svg, "text", { class: "word", x, y: baseline }, word);
  }
}

/** Trees are drawn when their error is first opened, which keeps a long report quick. */
function drawTrees({ target }) {
  const holders = [...target.querySelectorAll(".tree:not(:has(svg))")];
  const trees = holders.map((holder) => link(JSON.parse(holder.firstElementChild.textContent)));
  const signatures = trees.map((nodes, side) => sign(nodes, trees[1 - side] ?? []));
  holders.forEach((holder, side) => draw(holder, trees[side], signatures[1 - side]));
}

const search = document.getElementById("search");
const system = document.getElementById("system");
const errors = [...document.querySelectorAll(".error")].map((element) => {
  element.addEventListener("toggle", drawTrees);
  const parts = [...element.querySelectorAll(".item, .sentence, .feature")];
  return { element, text: parts.map((part) => part.textContent).join("\n").toLowerCase() };
});

function filter() {
  const terms = search.value.toLowerCase().split(/\s+/);
  const own = ({ element }) => !system || element.dataset.system === system.value;
  let shown = 0;
  for (const error of errors) {
    error.element.hidden = !own(error) || !terms.every((term) => error.text.includes(term));
    if (!error.element.hidden) shown += 1;
  }
  document.getElementById("shown").textContent = `${shown} of ${errors.filter(own).length}`;
}

search.addEventListener("input", filter);
system?.addEventListener("input", filter);
addEventListener("pageshow", filter);
