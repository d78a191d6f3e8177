package realrank;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The trees of a {@link Forest}, best first. Each is found only when it is asked for. Past the
 * ranker's "search-limit" that throws a {@link RealrankException} of the kind LIMIT; the trees
 * before it were in exact order. The ranker's deadline and cancellation stop it likewise.
 */
public final class Search implements Iterator<ScoredTree>, AutoCloseable {
    /** The native search, with a ranker's handle of its own for the warnings. */
    private final Handle handle;
    private final long ranker;
    private ScoredTree waiting;

    Search(long search, long ranker) {
        this.ranker = ranker;
        handle = new Handle("search", search, address -> {
            Abi.realrank_search_free(address);
            Abi.realrank_ranker_free(ranker);
        });
    }

    @Override
    public synchronized boolean hasNext() {
        if (waiting == null) {
            long[] tree = new long[1];
            Warnings warnings = new Warnings();
            handle.call((search, error) -> {
                int status = Abi.realrank_search_next(search, tree, error);
                if (status == 0) {
                    warnings.takeFrom(ranker);
                }
                return status;
            });
            waiting = tree[0] == 0 ? null : ScoredTree.take(tree[0]);
            warnings.log();
        }
        return waiting != null;
    }

    @Override
    public synchronized ScoredTree next() {
        if (!hasNext()) {
            throw new NoSuchElementException("the forest has no more trees");
        }
        ScoredTree tree = waiting;
        waiting = null;
        return tree;
    }

    /** The remaining trees, as lazily: {@code stream().filter(valid).limit(10)}. */
    public Stream<ScoredTree> stream() {
        int traits = Spliterator.ORDERED | Spliterator.NONNULL;
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(this, traits), false)
                .onClose(this::close);
    }

    /** Frees the search. */
    @Override
    public void close() {
        handle.close();
    }
}
