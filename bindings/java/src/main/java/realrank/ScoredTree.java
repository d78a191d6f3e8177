package realrank;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A tree of a {@link Forest}.
 *
 * @param score the full score in a ranking; from a {@link Search}, that before any neural model
 * @param string its sentence
 * @param derivation null in a forest of words
 * @param subtrees daughters before their mother, so the last is the whole tree
 */
public record ScoredTree(double score, String string, String derivation, List<Subtree> subtrees) {

    /**
     * The alternative that a tree takes at a node.
     *
     * @param id the same whenever one search offers this subtree
     * @param node the node's index in the forest
     * @param alternative the alternative's index in the node
     */
    public record Subtree(long id, int node, int alternative) {}

    /** For {@link Ranker#rank}, where a neural model applies, and {@link Ranker#explain}. */
    public Candidate candidate() {
        return Candidate.of(string, derivation);
    }

    /** Copies a native tree and frees it. */
    static ScoredTree take(long tree) {
        try {
            long[] length = new long[1];
            String string = Abi.text(Abi.realrank_tree_string(tree, length), length[0]);
            long address = Abi.realrank_tree_derivation(tree, length);
            String derivation = address == 0 ? null : Abi.text(address, length[0]);
            return new ScoredTree(Abi.realrank_tree_score(tree), string, derivation, subtrees(tree));
        } finally {
            Abi.realrank_tree_free(tree);
        }
    }

    private static List<Subtree> subtrees(long tree) {
        int count = Math.toIntExact(Abi.realrank_tree_subtree_count(tree));
        long[] ids = new long[count];
        long[] nodes = new long[count];
        long[] alternatives = new long[count];
        Abi.realrank_tree_subtrees(tree, ids, nodes, alternatives);
        return IntStream.range(0, count)
                .mapToObj(at -> new Subtree(ids[at], (int) nodes[at], (int) alternatives[at]))
                .toList();
    }
}
