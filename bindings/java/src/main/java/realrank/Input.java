package realrank;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * A list or a forest to rank, with settings of its own. It never changes: each setting gives a copy.
 *
 * @param <T> the type of what is ranked
 */
public final class Input<T> {
    /** A {@code realrank_input} has eight fields of eight bytes. */
    static final int FIELDS = 8;

    /** Finds the element that has an index in a native ranking. */
    @FunctionalInterface
    private interface Elements<T> {
        T get(long ranking, int index);
    }

    private record Source<T>(
            List<Candidate> candidates, Forest forest, boolean distinct, Elements<T> elements) {}

    private final Source<T> source;
    private final String context;
    private final boolean tokenized;
    private final int top;

    private Input(Source<T> source, String context, boolean tokenized, int top) {
        this.source = source;
        this.context = context;
        this.tokenized = tokenized;
        this.top = top;
    }

    private Input(Source<T> source) {
        this(source, null, false, 0);
    }

    /** The candidates for one meaning. */
    public static Input<Candidate> of(List<Candidate> candidates) {
        return of(candidates, Function.identity());
    }

    /** Objects of your own, or strings with {@code Candidate::of}. */
    public static <T> Input<T> of(
            List<? extends T> items, Function<? super T, Candidate> asCandidate) {
        List<T> given = List.copyOf(items);
        List<Candidate> candidates = new ArrayList<>(given.size());
        given.forEach(item -> candidates.add(asCandidate.apply(item)));
        return new Input<>(
                new Source<>(candidates, null, false, (ranking, index) -> given.get(index)));
    }

    /** The best trees of a forest, which must be open when it is ranked: ten, or {@link #top}. */
    public static Input<ScoredTree> of(Forest forest) {
        return ofTrees(forest, false);
    }

    /** As {@link #of(Forest)}, but each string comes once, as it always does under a neural model. */
    public static Input<ScoredTree> ofDistinctStrings(Forest forest) {
        return ofTrees(forest, true);
    }

    private static Input<ScoredTree> ofTrees(Forest forest, boolean distinct) {
        return new Input<>(new Source<>(List.of(), Objects.requireNonNull(forest), distinct,
                (ranking, index) -> ScoredTree.take(Abi.realrank_ranking_tree(ranking, index))));
    }

    /** As {@link Ranker#inContext}, in place of the ranker's own context. A blank one is none. */
    public Input<T> inContext(String context) {
        return new Input<>(source, Objects.requireNonNull(context), tokenized, top);
    }

    /** Says that the strings are already split into tokens by white space. */
    public Input<T> tokenized() {
        return new Input<>(source, context, true, top);
    }

    /**
     * Asks for the {@code count} best: a neural model estimates none of them, and a forest gives no
     * more. Otherwise only the winner is sure to be exact.
     */
    public Input<T> top(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("ask for at least one of the best, not " + count);
        }
        return new Input<>(source, context, tokenized, count);
    }

    /** Appends a struct that is valid as long as {@code arena}. */
    void write(Arena arena, LongBuffer struct) {
        struct.put(CandidateStructs.write(arena, source.candidates)).put(source.candidates.size());
        struct.put(source.forest == null ? 0 : arena.hold(source.forest.handle));
        byte[] text = context == null ? null : Abi.utf8(context);
        struct.put(text == null ? 0 : arena.copy(text)).put(text == null ? 0 : text.length);
        struct.put(tokenized ? 1 : 0).put(top).put(source.distinct ? 1 : 0);
    }

    /** Copies the native ranking of {@code input}, best first. */
    static <T> List<Ranked<T>> read(Input<? extends T> input, long ranking) {
        int count = Math.toIntExact(Abi.realrank_ranking_count(ranking));
        double[] scores = new double[count];
        double[] probabilities = new double[count];
        long[] order = new long[count];
        byte[] exactness = new byte[count];
        Abi.realrank_ranking_values(ranking, scores, probabilities, order, exactness);
        List<Ranked<T>> ranked = new ArrayList<>(count);
        for (long next : order) {
            int index = (int) next;
            ranked.add(new Ranked<>(input.source.elements.get(ranking, index), index,
                    scores[index], probabilities[index], Exactness.of(exactness[index])));
        }
        return Collections.unmodifiableList(ranked);
    }
}
