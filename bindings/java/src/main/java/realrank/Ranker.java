package realrank;

import static realrank.CandidateStructs.SIZE;

import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Scores candidates with a model, language models or both. Threads may call it at once. What may be
 * wrong without being an error is said once, to the {@link System.Logger} named "realrank".
 */
public final class Ranker implements AutoCloseable {
    private final Handle handle;

    Ranker(long address) {
        handle = new Handle("ranker", address, Abi::realrank_ranker_free);
        Warnings warnings = new Warnings();
        warnings.takeFrom(address);
        warnings.log();
    }

    /** A builder without parts. */
    public static RankerBuilder builder() {
        return new RankerBuilder();
    }

    /** The built-in ranker for English. {@link RankerBuilder#starter} combines it with options. */
    public static Ranker starter() {
        return builder().starter().build();
    }

    /** The native library's version, such as "0.1.0". */
    public static String version() {
        return Abi.text(Abi.realrank_version());
    }

    /** The candidates for one input, best first. Ties keep their order. */
    public List<Ranked<Candidate>> rank(List<Candidate> candidates) {
        return rank(candidates, Function.identity());
    }

    /** Ranks objects of your own, or strings with {@code Candidate::of}. */
    public <T> List<Ranked<T>> rank(
            List<? extends T> items, Function<? super T, Candidate> asCandidate) {
        return rank(Input.<T>of(items, asCandidate));
    }

    /** Ranks a list or a forest that has settings of its own, such as {@link Input#top}. */
    public <T> List<Ranked<T>> rank(Input<T> input) {
        return this.<T>rankMany(List.of(input)).get(0);
    }

    /**
     * For each input, the ranking that it gets alone. They share a neural model's passes, which is
     * faster. If one fails, so does the call, and {@link RealrankException#item} tells which.
     */
    public <T> List<List<Ranked<T>>> rankMany(List<? extends Input<? extends T>> inputs) {
        List<Input<? extends T>> given = List.copyOf(inputs);
        long[] rankings = new long[given.size()];
        try {
            call((ranker, arena, error) -> {
                LongBuffer structs = LongBuffer.allocate(given.size() * Input.FIELDS);
                given.forEach(input -> input.write(arena, structs));
                return Abi.realrank_ranker_rank_many(ranker, structs.array(), given.size(),
                        Input.FIELDS * Long.BYTES, SIZE, rankings, error);
            });
            List<List<Ranked<T>>> results = new ArrayList<>(rankings.length);
            for (int index = 0; index < rankings.length; index++) {
                results.add(Input.read(given.get(index), rankings[index]));
            }
            return Collections.unmodifiableList(results);
        } finally {
            for (long ranking : rankings) {
                Abi.realrank_ranking_free(ranking);
            }
        }
    }

    /**
     * The {@code count} best trees of {@code forest} by the full score, a neural model's too. Their
     * probabilities are among them alone.
     */
    public List<Ranked<ScoredTree>> best(Forest forest, int count) {
        return rank(Input.of(forest).top(count));
    }

    /** The best string of a {@linkplain Forest#ofTemplate template}. */
    public Ranked<ScoredTree> best(String template, Map<String, ?> slots) {
        try (Forest forest = Forest.ofTemplate(template, slots)) {
            return best(forest, 1).get(0);
        }
    }

    /** As {@link #best(Forest, int)}, but each string comes once, as it always does under a neural model. */
    public List<Ranked<ScoredTree>> bestDistinctStrings(Forest forest, int count) {
        return rank(Input.ofDistinctStrings(forest).top(count));
    }

    /**
     * One candidate's score. It is the same in any list that the same model ranks, unless there is a
     * neural model. That always runs here, so these scores are comparable.
     */
    public double score(Candidate candidate) {
        double[] score = new double[1];
        call(List.of(candidate), (ranker, array, error) ->
                Abi.realrank_ranker_score(ranker, array, SIZE, score, error));
        return score[0];
    }

    /** Explains the score that the candidate at {@code index} has in this list. */
    public Explanation explain(List<Candidate> candidates, int index) {
        List<Candidate> given = List.copyOf(candidates);
        Objects.checkIndex(index, given.size());
        long[] explanation = new long[1];
        call(given, (ranker, array, error) -> Abi.realrank_ranker_explain(
                ranker, array, given.size(), SIZE, index, explanation, error));
        return Explanation.take(explanation[0]);
    }

    /**
     * Explains why the candidate at {@code index} is ahead of the one at {@code other}: the features
     * in which they differ, with the first one's value less the other's. The score is its lead.
     */
    public Explanation explainDifference(List<Candidate> candidates, int index, int other) {
        List<Candidate> given = List.copyOf(candidates);
        Objects.checkIndex(index, given.size());
        Objects.checkIndex(other, given.size());
        long[] explanation = new long[1];
        call(given, (ranker, array, error) -> Abi.realrank_ranker_explain_difference(
                ranker, array, given.size(), SIZE, index, other, explanation, error));
        return Explanation.take(explanation[0]);
    }

    /**
     * A ranker like this one, whose neural model reads {@code context} before each candidate: earlier
     * sentences, or a prompt. It is cheap to make, and either may be closed first.
     */
    public Ranker inContext(String context) {
        return new Ranker(copyInContext(context));
    }

    /**
     * A ranker like this one, whose calls and searches fail with the kind TIMED_OUT once {@code
     * fromNow} has passed, or at any earlier deadline of this one. It is as cheap as {@link
     * #inContext}.
     */
    public Ranker withDeadline(Duration fromNow) {
        double seconds = fromNow.getSeconds() + fromNow.getNano() / 1e9;
        return new Ranker(copy((ranker, out, error) ->
                Abi.realrank_ranker_with_deadline(ranker, seconds, out, error)));
    }

    /**
     * A ranker like this one, whose calls and searches fail with the kind CANCELLED once {@code
     * cancellation}, or any that this one has, is cancelled. It is as cheap as {@link #inContext}.
     */
    public Ranker withCancellation(Cancellation cancellation) {
        try (Arena arena = new Arena()) {
            long flag = arena.hold(cancellation.handle);
            return new Ranker(copy((ranker, out, error) ->
                    Abi.realrank_ranker_with_cancellation(ranker, flag, out, error)));
        }
    }

    /**
     * The trees of {@code forest}, best first by the score before any neural model. The search
     * outlives this ranker and the forest, and keeps the deadline and the cancellation.
     */
    public Search search(Forest forest) {
        return search(forest, false);
    }

    /** As {@link #search}, but each string comes once, with its best tree. */
    public Search searchDistinctStrings(Forest forest) {
        return search(forest, true);
    }

    /**
     * Whether the model has a weight for your feature of this name. One that it lacks counts for
     * nothing, and gives a warning.
     */
    public boolean knowsFeature(String name) {
        byte[] text = Abi.utf8(name);
        long ranker = handle.acquire();
        try {
            return Abi.realrank_ranker_knows_feature(ranker, text, text.length) != 0;
        } finally {
            handle.release();
        }
    }

    /** Waits for calls in flight, and frees the ranker. */
    @Override
    public void close() {
        handle.close();
    }

    @FunctionalInterface
    private interface Copier {
        int run(long ranker, long[] copy, long[] error);
    }

    private long copy(Copier copier) {
        long[] copy = new long[1];
        handle.call((ranker, error) -> copier.run(ranker, copy, error));
        return copy[0];
    }

    private long copyInContext(String context) {
        byte[] text = Abi.utf8(context);
        return copy((ranker, out, error) ->
                Abi.realrank_ranker_in_context(ranker, text, text.length, out, error));
    }

    private Search search(Forest forest, boolean distinctStrings) {
        long copy = copyInContext("");
        long[] search = new long[1];
        try {
            forest.handle.call((address, error) -> Abi.realrank_ranker_search(
                    copy, address, distinctStrings ? 1 : 0, search, error));
        } catch (RuntimeException failure) {
            Abi.realrank_ranker_free(copy);
            throw failure;
        }
        return new Search(search[0], copy);
    }

    @FunctionalInterface
    private interface Call<A> {
        int run(long ranker, A argument, long[] error);
    }

    /** Gives {@code call} the address of the candidates. */
    private void call(List<Candidate> candidates, Call<Long> call) {
        call((ranker, arena, error) ->
                call.run(ranker, CandidateStructs.write(arena, candidates), error));
    }

    private void call(Call<Arena> call) {
        Warnings warnings = new Warnings();
        handle.call((ranker, error) -> {
            try (Arena arena = new Arena()) {
                int status = call.run(ranker, arena, error);
                if (status == 0) {
                    warnings.takeFrom(ranker);
                }
                return status;
            }
        });
        warnings.log();
    }
}
