package realrank.checks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import realrank.Candidate;
import realrank.Explanation;
import realrank.LanguageModel;
import realrank.Model;
import realrank.Ranker;

/** The same bits as the C caller's. These run in each locale. */
final class Scores {
    public static void threadsGetTheScoresOfC() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        try (Ranker ranker = Fixtures.ranker()) {
            Callable<Void> check = () -> {
                Fixtures.assertScoresOfC(ranker);
                return null;
            };
            for (Future<Void> outcome : pool.invokeAll(Collections.nCopies(200, check))) {
                outcome.get();
            }
        } finally {
            pool.shutdown();
        }
    }

    public static void aFileMayHaveAnyName() throws IOException {
        // Java 17 cannot spell this name in the C locale, but can list it.
        try (Stream<Path> files = Files.list(Path.of("names"));
                Ranker ranker = Fixtures.ranker(
                        Model.open(files.findAny().orElseThrow()),
                        LanguageModel.open(Fixtures.LM))) {
            Fixtures.assertScoresOfC(ranker);
        }
    }

    public static void explanationsNameNonAsciiFeatures() throws IOException {
        try (Ranker ranker = Fixtures.ranker()) {
            List<Candidate> item = Fixtures.firstItem();
            Explanation why = ranker.explain(item, 1);
            assert why.score() == ranker.score(item.get(1));
            double sum =
                    why.features().stream().mapToDouble(Explanation.Feature::contribution).sum();
            assert Checks.near(sum, why.score());
            assert why.features().stream().anyMatch(it -> it.name().equals("1 (0) n_le \"Bären\"")
                    && it.value() == 1 && Checks.near(it.weight(), 0.523));
        }
    }
}
