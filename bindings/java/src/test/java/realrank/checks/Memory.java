package realrank.checks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import realrank.Cancellation;
import realrank.Candidate;
import realrank.Forest;
import realrank.Packed;
import realrank.Ranker;
import realrank.RealrankException;
import realrank.Search;

final class Memory {
    public static void memoryStaysFlat() throws IOException {
        try (Ranker ranker = Fixtures.ranker()) {
            callOften(ranker, 20_000);
            long before = residentBytes();
            callOften(ranker, 100_000);
            long growth = residentBytes() - before;
            // Less than the errors alone would take.
            assert growth < 1 << 20 : "memory grew by " + growth + " bytes";
        }
    }

    private static void callOften(Ranker ranker, int count) throws IOException {
        List<Candidate> item = Fixtures.firstItem();
        List<Candidate> broken = Fixtures.brokenItem();
        for (int call = 0; call < count; call++) {
            switch (call % 10) {
                case 0 -> Checks.refused(RealrankException.Kind.SYNTAX, () -> ranker.rank(broken));
                case 1 -> ranker.explain(item, 0);
                case 2 -> Packed.expandString("Bären { schlafen | gähnen }");
                case 3 -> searchOnce(ranker);
                case 4 -> rankAForest(ranker);
                default -> ranker.rank(item);
            }
        }
    }

    private static void searchOnce(Ranker ranker) {
        try (Ranker inContext = ranker.inContext("Es ist Winter.");
                Forest forest = Forest.of(Forests.NODES);
                Search search = inContext.search(forest)) {
            search.next();
        }
    }

    private static void rankAForest(Ranker ranker) {
        try (Cancellation cancellation = new Cancellation();
                Ranker cancellable = ranker.withCancellation(cancellation);
                Ranker bounded = cancellable.withDeadline(Duration.ofDays(1));
                Forest forest = Forest.of(Forests.NODES)) {
            bounded.best(forest, 2);
        }
    }

    private static long residentBytes() throws IOException {
        String status = Files.readString(Path.of("/proc/self/status"));
        return 1024 * Long.parseLong(status.split("VmRSS:")[1].split("kB")[0].strip());
    }
}
