// Filters the errors. Every error that a search finds shows what matched.

/** Scripts written without spaces are left out, since a word may start anywhere in them. */
const WORD_CHARACTER = String.raw`[[\p{L}\p{M}\p{N}_]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]]`;
const WORD_EDGE = `(?:(?<!${WORD_CHARACTER})|(?!${WORD_CHARACTER}))`;
const DOUBLE_QUOTE = /["“”„«»「」]/;
/** Only around whole words, since an apostrophe looks the same. */
const SINGLY_QUOTED = /(?<!\S)['‘](.+?)['’](?!\S)/g;

const errors = [...document.querySelectorAll(".error")];

/** Each phrase in quotes, and each word outside them. A quote that is still open runs to the end. */
function termsOf(query) {
  const parts = query.normalize().replace(SINGLY_QUOTED, '"$1"').split(DOUBLE_QUOTE);
  const terms = parts.flatMap((part, index) => (index % 2 === 1 ? part.trim() : part.split(/\s+/)));
  return terms.filter((term) => term !== "");
}

/** Matches `term` as whole words, in which a star stands for any letters. */
function patternOf(term) {
  const parts = term.split(/\*+/).map((part) => {
    return part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/['’]/g, "['’]").replace(/\s+/g, "\\s+");
  });
  return new RegExp(WORD_EDGE + parts.join(`${WORD_CHARACTER}*`) + WORD_EDGE, "giv");
}

function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

/** A match may run across the edge of a marked word, so each text node wraps its own part. */
function highlight(element, pattern) {
  for (const match of element.textContent.matchAll(pattern)) {
    let offset = 0;
    for (const node of textNodes(element)) {
      const start = Math.max(match.index - offset, 0);
      const end = Math.min(match.index + match[0].length - offset, node.length);
      offset += node.length;
      if (start >= end) continue;
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      range.surroundContents(Object.assign(document.createElement("span"), { className: "match" }));
    }
  }
}

function removeMatches() {
  for (const match of document.querySelectorAll(".match")) {
    const parent = match.parentElement;
    match.replaceWith(...match.childNodes);
    parent.normalize();
  }
  for (const list of document.querySelectorAll(".found")) list.replaceChildren();
}

function holds(element, pattern) {
  return element.textContent.search(pattern) >= 0;
}

function searchSentences(error, patterns) {
  const parts = [...error.querySelectorAll(".id, .sentence")];
  if (!patterns.every((pattern) => parts.some((part) => holds(part, pattern)))) return false;
  for (const part of parts) patterns.forEach((pattern) => highlight(part, pattern));
  return true;
}

/** The features of a closed error are hidden, so those that match are copied to its summary. */
function searchFeatures(error, patterns) {
  const features = [...error.querySelectorAll(".deciding .feature")];
  const found = features.filter((feature) => patterns.every((pattern) => holds(feature, pattern)));
  for (const { textContent } of found) {
    const copy = Object.assign(document.createElement("span"), { className: "feature", textContent });
    patterns.forEach((pattern) => highlight(copy, pattern));
    error.querySelector(".found").append(copy);
  }
  return found.length > 0;
}

function filterErrors() {
  removeMatches();
  const patterns = termsOf(byId("search").value).map(patternOf);
  const search = byId("scope").value === "features" ? searchFeatures : searchSentences;
  const [system, kind] = [byId("system").value, byId("kind").value];
  for (const error of errors) {
    const isWanted = error.dataset.system === system && ["all", error.dataset.kind].includes(kind);
    error.hidden = !isWanted || (patterns.length > 0 && !search(error, patterns));
  }
  for (const tally of document.querySelectorAll(".tally")) tally.hidden = tally.dataset.system !== system;
  const listed = errors.filter((error) => error.dataset.system === system);
  const shown = listed.filter((error) => !error.hidden);
  byId("shown").textContent = `${shown.length} of ${listed.length}`;
  byId("nothing-found").hidden = shown.length > 0 || listed.length === 0;
}

// An accent matches whether it was typed as one character or as two.
for (const part of document.querySelectorAll(".id, .sentence, .feature")) {
  for (const node of textNodes(part)) node.data = node.data.normalize();
}
byId("filters").addEventListener("input", filterErrors);
addEventListener("pageshow", filterErrors);
