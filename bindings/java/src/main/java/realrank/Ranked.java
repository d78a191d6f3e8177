package realrank;

/**
 * A candidate's result.
 *
 * @param <T> the type of the ranked list's elements
 * @param candidate the element that was passed
 * @param index its place in the list that was passed
 * @param score higher is better
 * @param probability the softmax of the list's scores
 */
public record Ranked<T>(T candidate, int index, double score, double probability) {}
