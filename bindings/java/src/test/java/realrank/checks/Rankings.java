package realrank.checks;

import static realrank.Exactness.BELOW_CUT;
import static realrank.Exactness.ESTIMATED;
import static realrank.Exactness.EXACT;
import static realrank.RealrankException.Kind.SYNTAX;
import static realrank.checks.Checks.near;
import static realrank.checks.Checks.refused;
import static realrank.checks.Checks.thrown;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import realrank.Candidate;
import realrank.Exactness;
import realrank.Forest;
import realrank.Input;
import realrank.Packed;
import realrank.Ranked;
import realrank.Ranker;
import realrank.RealrankException;
import realrank.ScoredTree;
import realrank.Search;

final class Rankings {
    /** Long enough that the neural model gives up on the losers. */
    private static final String PACKED =
            "{the|a|no} {dog|cat|zebra} {barks|sleeps} very loudly at night in the old garden.";
    private static final List<String> STRINGS = Packed.expandString(PACKED);
    private static final Input<String> LIST = Input.of(STRINGS, Candidate::of);

    public static void theBestTreesAreThoseOfTheSearchWithoutANeuralModel() throws IOException {
        try (Ranker ranker = Fixtures.ranker();
                Forest forest = Forest.of(Forests.NODES);
                Search search = ranker.search(forest)) {
            List<String> all = search.stream().map(ScoredTree::derivation).toList();
            assert ranker.best(forest, 3).stream().map(it -> it.candidate().derivation()).toList()
                    .equals(all.subList(0, 3));
            assert ranker.best(forest, 99).size() == 8;
            assert ranker.bestDistinctStrings(forest, 99).size() == 4;
            thrown(IllegalArgumentException.class, () -> ranker.best(forest, 0));
        }
    }

    public static void theBestTreesHaveTheNeuralModelsScores() {
        try (Ranker ranker = Fixtures.neural().build();
                Forest forest = Forest.ofPackedString(PACKED)) {
            List<Ranked<String>> listed = ranker.rank(LIST.top(3));
            List<Ranked<ScoredTree>> best = ranker.best(forest, 3);
            assert best.size() == 3 && ranker.rank(Input.of(forest)).size() == 10;
            assert near(best.stream().mapToDouble(Ranked::probability).sum(), 1);
            for (Ranked<ScoredTree> tree : best) {
                assert tree.candidate().string().equals(listed.get(tree.index()).candidate());
                assert near(tree.score(), listed.get(tree.index()).score());
                assert tree.candidate().score() == tree.score();
            }
        }
    }

    public static void eachOfManyInputsHasItsOwnSettings() {
        Input<String> joined = Input.of(List.of("Die Bären schlafen."), Candidate::of);
        try (Ranker ranker = Fixtures.neural().lm(Fixtures.LM).lmWeight(1).build();
                Ranker inContext = ranker.inContext("Dark.");
                Forest forest = Forest.ofPackedString(PACKED)) {
            var many = ranker.rankMany(List.of(LIST, LIST.inContext("Dark."),
                    Input.of(forest).top(2), joined, joined.tokenized(), Input.of(List.of())));
            assert many.get(0).equals(ranker.rank(STRINGS, Candidate::of));
            assert many.get(1).equals(inContext.rank(LIST)) && !many.get(1).equals(many.get(0));
            assert many.get(0).equals(inContext.rank(LIST.inContext("")));
            assert many.get(2).equals(ranker.best(forest, 2));
            assert many.get(3).get(0).score() != many.get(4).get(0).score();
            assert many.get(5).isEmpty() && ranker.rankMany(List.of()).isEmpty();
        }
    }

    public static void anErrorNamesItsInput() throws IOException {
        Input<Candidate> good = Input.of(Fixtures.firstItem());
        Input<Candidate> broken = Input.of(Fixtures.brokenItem());
        try (Ranker ranker = Fixtures.ranker()) {
            RealrankException failure =
                    refused(SYNTAX, () -> ranker.rankMany(List.of(good, good, broken)));
            assert failure.item().orElseThrow() == 2 && failure.candidate().orElseThrow() == 1;
            assert refused(SYNTAX, () -> ranker.rank(broken)).item().isEmpty();
            Forest closed = Forest.of(Forests.NODES);
            closed.close();
            thrown(IllegalStateException.class, () -> ranker.best(closed, 1));
        }
    }

    public static void eachScoreTellsItsExactness() {
        try (Ranker alone = Fixtures.neural().build();
                Ranker cut = Fixtures.neural().starter().neuralBest(1).build()) {
            assert exactness(alone.rank(STRINGS, Candidate::of)).contains(ESTIMATED);
            assert exactness(alone.rank(LIST.top(18))).equals(Collections.nCopies(18, EXACT));
            assert exactness(cut.rank(LIST)).subList(0, 2).equals(List.of(EXACT, BELOW_CUT));
        }
        assert new Ranked<>("a", 0, 0, 1).exactness() == EXACT;
    }

    public static void theNeuralModelHasTheThreadsThatAreAskedFor() throws Exception {
        if (!com.sun.jna.Platform.isLinux()) {
            return;
        }
        int count = Runtime.getRuntime().availableProcessors() + 1;
        Set<String> before = workers();
        Ranker ranker = Fixtures.neural().threads(count).build();
        // Each thread names itself once it runs.
        for (int attempt = 0;
                workers().stream().filter(id -> !before.contains(id)).count() != count;
                attempt++) {
            assert attempt < 500;
            Thread.sleep(20);
        }
        ranker.close();
    }

    private static Set<String> workers() {
        Set<String> ids = new HashSet<>();
        for (String id : new File("/proc/self/task").list()) {
            try {
                if (Files.readString(Path.of("/proc/self/task", id, "comm")).startsWith("realrank-")) {
                    ids.add(id);
                }
            } catch (IOException ended) {
                // It is no worker any more.
            }
        }
        return ids;
    }

    private static List<Exactness> exactness(List<Ranked<String>> ranking) {
        return ranking.stream().map(Ranked::exactness).toList();
    }
}
