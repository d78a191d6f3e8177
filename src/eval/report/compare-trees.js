// Finds the nodes in which two trees differ.

/** Links rows of [depth, label, word, whether the word differs], which come in pre-order. */
function linkNodes(rows) {
  const path = [];
  return rows.map(([depth, label, word, wordDiffers]) => {
    const node = { depth, label, word, wordDiffers, daughters: [] };
    path[depth - 1]?.daughters.push(node);
    path[depth] = node;
    return node;
  });
}

function wordHash({ word }) {
  const letters = word?.toLowerCase().match(/[\p{L}\p{M}\p{N}]/gu) ?? [];
  return letters.reduce((hash, letter) => (Math.imul(hash, 31) + letter.codePointAt(0)) | 0, 0);
}

/**
 * Two nodes count as the same if they have the same label, daughters and words, in any order. Words
 * that the other tree lacks are left out, or one synonym would colour every node above it.
 */
function addSignatures(nodes, otherNodes) {
  const otherWords = new Set(otherNodes.map(wordHash));
  for (const node of nodes.toReversed()) {
    const own = wordHash(node);
    const shared = otherWords.has(own) ? own : 0;
    node.wordSum = node.daughters.reduce((sum, daughter) => (sum + daughter.wordSum) | 0, shared);
    node.signature = [own, node.wordSum, node.label, ...node.daughters.map((it) => it.label)].join();
  }
}

/** Sets `differs` on the nodes that the other tree lacks, and `isShared` where none is below. */
function compareTrees(first, second) {
  addSignatures(first, second);
  addSignatures(second, first);
  for (const [nodes, otherNodes] of [[first, second], [second, first]]) {
    const others = new Set(otherNodes.map((node) => node.signature));
    for (const node of nodes.toReversed()) {
      node.differs = !others.has(node.signature);
      node.isShared = !node.differs && node.daughters.every((daughter) => daughter.isShared);
    }
  }
}

/**
 * The nodes to draw, in pre-order, each with the `words` directly under it. With `fold`, a shared
 * phrase becomes one node that has all its words.
 */
function visibleNodes(nodes, fold) {
  const visible = [];
  const path = [];
  let phrase = null;
  for (const { depth, label, word, wordDiffers, differs, isShared, daughters } of nodes) {
    const words = word === null ? [] : [{ text: word, differs: wordDiffers }];
    if (phrase && depth > phrase.depth) {
      phrase.words.push(...words);
      continue;
    }
    const isFolded = fold && isShared && daughters.length > 0;
    const node = { depth, label, differs, isFolded, words, mother: path[depth - 1], daughters: [] };
    node.mother?.daughters.push(node);
    path[depth] = node;
    phrase = isFolded ? node : null;
    visible.push(node);
  }
  return visible;
}
