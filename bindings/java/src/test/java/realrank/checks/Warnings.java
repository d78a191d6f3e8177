package realrank.checks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import realrank.Candidate;
import realrank.Forest;
import realrank.Ranker;

final class Warnings {
    public static void eachRankerWarnsOnceOfEachUnknownName() throws IOException {
        BiConsumer<Ranker, Candidate> work = (ranker, plain) -> {
            assert ranker.knowsFeature("Lücken") && !ranker.knowsFeature("Lucken");
            ranker.rank(List.of(plain, plain.withFeature("transfer", 1).withFeature("first", 1)));
            assert ranker.score(plain.withFeature("second", 1)) == ranker.score(plain);
            ranker.explain(List.of(plain.withFeature("third", 1).withFeature("first", 1)), 0);
        };
        for (int ranker = 0; ranker < 2; ranker++) {
            List<String> names =
                    logged(work.andThen(work)).stream().map(it -> it.split("\"")[1]).toList();
            assert names.equals(List.of("first", "second", "third")) : names;
        }
    }

    public static void threadsWarnOnceBetweenThem() throws IOException {
        List<String> messages = logged((ranker, plain) -> {
            IntStream.range(0, 1000).parallel()
                    .forEach(call -> ranker.score(plain.withFeature("new " + call % 50, 1)));
            // A warning that met a busy queue waits for the next call.
            ranker.score(plain);
        });
        assert messages.size() == 50 : messages;
    }

    public static void endlessNewNamesEndTheWarnings() throws IOException {
        List<String> messages = logged((ranker, plain) -> IntStream.range(0, 300)
                .forEach(call -> ranker.score(plain.withFeature("new " + call, 1))));
        assert messages.size() == 100 && messages.get(99).contains("further unknown names");
    }

    public static void otherKindsArriveToo() throws IOException {
        List<String> messages = logged((ranker, plain) -> {
            ranker.score(Candidate.of(plain.string(), plain.derivation().replace("bär_n", "elch_n")));
            Ranker.builder().lm(Path.of("no-unk.arpa")).build().close();
        });
        assert messages.size() == 2 : messages;
        assert messages.get(0).contains("elch_n") && messages.get(1).contains("no <unk>");
    }

    public static void aForestSaysThatANodeIsInNoTree() throws IOException {
        List<String> messages = logged((ranker, plain) -> {
            try (Forest forest = Forest.of(Forests.NODES.subList(0, 2))) {
                ranker.best(forest, 1);
            }
        });
        assert messages.stream().anyMatch(message -> message.contains("in no tree")) : messages;
    }

    /** What a new ranker logs during {@code work}. */
    private static List<String> logged(BiConsumer<Ranker, Candidate> work) throws IOException {
        List<String> messages = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("realrank");
        logger.setFilter(record -> {
            messages.add(record.getMessage());
            return false;
        });
        try (Ranker ranker = Fixtures.ranker()) {
            work.accept(ranker, Fixtures.firstItem().get(0));
        } finally {
            logger.setFilter(null);
        }
        return messages;
    }
}
