package realrank.checks;

import static realrank.RealrankException.Kind.CANCELLED;
import static realrank.RealrankException.Kind.TIMED_OUT;
import static realrank.checks.Checks.refused;

import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import realrank.Cancellation;
import realrank.Candidate;
import realrank.Forest;
import realrank.Ranker;
import realrank.RealrankException;
import realrank.Search;

final class Stopping {
    public static void aDeadlineThatHasPassedStopsEveryCall() throws IOException {
        try (Ranker ranker = Fixtures.ranker();
                Ranker late = ranker.withDeadline(Duration.ofMillis(-1));
                Ranker extended = late.withDeadline(Duration.ofDays(1));
                Ranker patient = ranker.withDeadline(ChronoUnit.FOREVER.getDuration())) {
            assertStopped(TIMED_OUT, late);
            assertStopped(TIMED_OUT, extended);
            Fixtures.assertScoresOfC(patient);
        }
    }

    public static void aCancellationStopsOnlyTheRankersThatHaveIt() throws IOException {
        Cancellation cancellation = new Cancellation();
        try (Ranker ranker = Fixtures.ranker();
                Ranker cancellable = ranker.withCancellation(cancellation)) {
            Fixtures.assertScoresOfC(cancellable);
            cancellation.cancel();
            cancellation.close();
            assertStopped(CANCELLED, cancellable);
            Fixtures.assertScoresOfC(ranker);
            Checks.thrown(IllegalStateException.class, () -> ranker.withCancellation(cancellation));
        }
    }

    public static void anotherThreadCancelsAnEndlessSearch() {
        try (Cancellation cancellation = new Cancellation();
                Ranker ranker =
                        Ranker.builder().lm(Fixtures.LM).option("search-limit", 1L << 60).build();
                Ranker cancellable = ranker.withCancellation(cancellation);
                Forest forest = Forest.ofPackedString("{a|b} ".repeat(60));
                Search search = cancellable.search(forest)) {
            search.next();
            CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS).execute(cancellation::cancel);
            refused(CANCELLED, () -> search.stream().count());
        }
    }

    private static void assertStopped(RealrankException.Kind kind, Ranker ranker) throws IOException {
        List<Candidate> item = Fixtures.firstItem();
        try (Forest forest = Forest.of(Forests.NODES)) {
            refused(kind, () -> ranker.rank(item));
            refused(kind, () -> ranker.score(item.get(0)));
            refused(kind, () -> ranker.explain(item, 0));
            refused(kind, () -> ranker.explainDifference(item, 0, 1));
            refused(kind, () -> ranker.best(forest, 1));
            refused(kind, () -> {
                try (Search search = ranker.search(forest)) {
                    return search.next();
                }
            });
        }
    }
}
