// Draws a tree at its natural size: as a diagram, or as an outline, which fits any width.

const ROW = 29;
const LINE = 19;
const GAP = 12;
/** The words of a folded phrase wrap at this width. */
const PHRASE_WIDTH = 130;
const LABEL_FONT = "12px system-ui, sans-serif";
const WORD_FONT = "14px system-ui, sans-serif";
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

function wrapWords(words) {
  const space = textWidth(" ", WORD_FONT);
  const lines = [];
  for (const word of words) {
    const width = textWidth(word.text, WORD_FONT);
    const fits = lines.length > 0 && lines.at(-1).width + space + width <= PHRASE_WIDTH;
    if (!fits) lines.push({ words: [], width: -space });
    const line = lines.at(-1);
    line.words.push({ ...word, offset: line.width + space, width });
    line.width += space + width;
  }
  return lines;
}

/** Gives each subtree a column of its own, and sets each mother between her daughters. */
function layOut(nodes) {
  const upwards = nodes.toReversed();
  for (const node of upwards) {
    node.lines = wrapWords(node.words);
    node.labelWidth = textWidth(node.label, LABEL_FONT);
    node.wordsWidth = Math.max(0, ...node.lines.map((line) => line.width));
    node.ownWidth = GAP + Math.max(node.labelWidth, node.wordsWidth);
    node.daughtersWidth = node.daughters.reduce((sum, daughter) => sum + daughter.width, 0);
    node.width = Math.max(node.ownWidth, node.daughtersWidth);
  }
  const page = { free: 0 };
  for (const node of nodes) {
    const above = node.mother ?? page;
    node.left = above.free;
    above.free += node.width;
    node.free = node.left + (node.width - node.daughtersWidth) / 2;
  }
  for (const node of upwards) {
    const { daughters, left, width, ownWidth } = node;
    const wanted = daughters.length ? (daughters[0].x + daughters.at(-1).x) / 2 : left + width / 2;
    node.x = Math.min(Math.max(wanted, left + ownWidth / 2), left + width - ownWidth / 2);
    node.y = 14 + node.depth * ROW;
  }
  const baseline = nodes.reduce((y, node) => Math.max(y, node.y), 0) + ROW + 4;
  const lines = nodes.reduce((most, node) => Math.max(most, node.lines.length), 1);
  return { width: Math.ceil(page.free), height: baseline + (lines - 1) * LINE + 8, baseline };
}

function addShape(parent, tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

/** Centres `text` on `x`, in a box if it differs. */
function addText(svg, kind, { text, differs, width }, x, y) {
  const group = addShape(svg, "g", { class: differs ? `${kind} differs` : kind });
  if (differs) addShape(group, "rect", { x: x - width / 2 - 2, y: y - 13, width: width + 4, height: 18, rx: 4 });
  addShape(group, "text", { x, y }).textContent = text;
}

function drawDiagram(nodes) {
  const { width, height, baseline } = layOut(nodes);
  const svg = addShape(new DocumentFragment(), "svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  for (const { x, y, label, labelWidth, differs, daughters, lines, wordsWidth, isFolded } of nodes) {
    for (const to of daughters) {
      addShape(svg, "path", { class: differs ? "changed" : "", d: `M${x} ${y + 5}L${to.x} ${to.y - 13}` });
    }
    addText(svg, "label", { text: label, differs, width: labelWidth }, x, y);
    if (lines.length === 0) continue;
    if (isFolded) {
      addShape(svg, "path", { class: "folded", d: `M${x} ${y + 5}l${wordsWidth / 2} 12h${-wordsWidth}Z` });
    }
    addShape(svg, "path", { class: "stem", d: `M${x} ${y + (isFolded ? 17 : 5)}V${baseline - 14}` });
    lines.forEach((line, row) => {
      for (const word of line.words) {
        addText(svg, "word", word, x - line.width / 2 + word.offset + word.width / 2, baseline + row * LINE);
      }
    });
  }
  return svg;
}

function addSpan(parent, kind, { text, differs }) {
  const span = document.createElement("span");
  span.className = differs ? `${kind} differs` : kind;
  span.textContent = text;
  parent.append(span, " ");
}

/** A line for each node, indented under its mother. An only daughter shares her mother's line. */
function drawOutline(nodes) {
  const outline = document.createElement("div");
  outline.className = "outline";
  let deepest = 1;
  for (const node of nodes) {
    const { mother } = node;
    if (mother?.daughters.length === 1) {
      node.line = mother.line;
      node.level = mother.level;
      addSpan(node.line, "arrow", { text: "›" });
    } else {
      node.line = outline.appendChild(document.createElement("div"));
      node.level = mother ? mother.level + 1 : 0;
      node.line.style.setProperty("--level", node.level);
    }
    deepest = Math.max(deepest, node.level);
    addSpan(node.line, "label", { text: node.label, differs: node.differs });
    if (node.isFolded) addSpan(node.line, "folded", { text: "△" });
    for (const word of node.words) addSpan(node.line, "word", word);
  }
  outline.style.setProperty("--levels", deepest);
  return outline;
}
