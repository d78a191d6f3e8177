package realrank;

/**
 * A candidate's result.
 *
 * @param <T> the type of the ranked list's elements
 * @param candidate the element that was passed, or a tree of the forest
 * @param index its place in the list that was passed, or among the forest's best trees
 * @param score higher is better
 * @param probability the softmax of the list's scores
 * @param exactness whether a neural model took a shortcut to the score
 */
public record Ranked<T>(
        T candidate, int index, double score, double probability, Exactness exactness) {

    /** A result whose score is exact. */
    public Ranked(T candidate, int index, double score, double probability) {
        this(candidate, index, score, probability, Exactness.EXACT);
    }
}
