package realrank.checks;

import static realrank.Alternative.rule;
import static realrank.Alternative.word;
import static realrank.RealrankException.Kind.LIMIT;
import static realrank.RealrankException.Kind.SYNTAX;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import realrank.Alternative;
import realrank.Exactness;
import realrank.Forest;
import realrank.Packed;
import realrank.Ranked;
import realrank.Ranker;
import realrank.RealrankException;
import realrank.ScoredTree;
import realrank.Search;

final class Forests {
    /** Eight trees, of which each pair has one string. */
    static final List<List<Alternative>> NODES = List.of(
            List.of(word("die_det", null, "DIE").spelt("die", "Die")),
            List.of(word("straße_n", null, "Straße"), word("elch_n", "n_le", "Bären")),
            List.of(rule("np", 0, 1)),
            List.of(word("schlafen_v", null, "schlafen")),
            List.of(word("früh_adv", null, "früh")),
            List.of(rule("clause", 3, 2), rule("vp", 3, 2)),
            List.of(rule("vp", 3, 4), rule("clause", 3, 4)),
            List.of(rule("filler-head", 4, 5), rule("subj-head", 2, 6)));

    public static void treesComeInTheOrderOfTheirScoresInAList() throws IOException {
        try (Ranker ranker = Fixtures.ranker();
                Forest forest = Forest.of(NODES);
                Search search = ranker.search(forest)) {
            List<ScoredTree> trees = search.stream().toList();
            assert forest.treeCount() == 8 && trees.size() == 8;
            assert trees.get(0).string().equals("Die Bären schlafen früh") : trees;
            assert trees.get(0).derivation().contains("\"DIE\"");
            List<Ranked<ScoredTree>> ranking = ranker.rank(trees, ScoredTree::candidate);
            for (int place = 0; place < 8; place++) {
                assert ranking.get(place).score() == trees.get(place).score();
            }
            Checks.thrown(NoSuchElementException.class, search::next);
            try (Search distinct = ranker.searchDistinctStrings(forest)) {
                assert distinct.stream().map(ScoredTree::string).toList()
                        .equals(trees.stream().map(ScoredTree::string).distinct().toList());
            }
        }
    }

    public static void aSubtreeKeepsItsId() throws IOException {
        try (Ranker ranker = Fixtures.ranker();
                Forest forest = Forest.of(NODES);
                Search search = ranker.search(forest)) {
            Map<Long, ScoredTree.Subtree> known = new HashMap<>();
            search.forEachRemaining(tree -> {
                assert tree.subtrees().get(tree.subtrees().size() - 1).node() == 7;
                for (ScoredTree.Subtree subtree : tree.subtrees()) {
                    assert known.computeIfAbsent(subtree.id(), id -> subtree).equals(subtree);
                }
            });
            // Five words, two noun phrases, four and two verb phrases, and eight sentences.
            assert known.size() == 21 : known;
        }
    }

    public static void wordsMayBeJoined() throws IOException {
        List<List<Alternative>> nodes = List.of(
                List.of(word("(").withNoSpaceAfter()), List.of(word("𠮷田")),
                List.of(word(")").withNoSpaceBefore()), List.of(rule(null, 0, 1, 2)));
        try (Ranker ranker = Ranker.builder().lm(Fixtures.LM).build();
                Forest forest = Forest.of(nodes);
                Search search = ranker.search(forest)) {
            ScoredTree tree = search.next();
            assert tree.string().equals("(𠮷田)") && tree.derivation() == null;
        }
    }

    public static void aSearchOutlivesItsRankerAndItsPackedString() {
        String packed = "die { Straße | Bären } schlafen früh .";
        Search search;
        try (Ranker ranker = Ranker.builder().lm(Fixtures.LM).build();
                Forest forest = Forest.ofPackedString(packed.repeat(70))) {
            assert forest.treeCount() == Math.pow(2, 70);
            search = ranker.search(forest);
        }
        assert search.next().string().equals(Packed.expandString(packed).get(1).repeat(70));
        search.close();
        Checks.thrown(IllegalStateException.class, search::next);
    }

    public static void aBrokenForestIsRefusedWithItsPlace() {
        RealrankException cycle = Checks.thrown(RealrankException.class,
                () -> Forest.of(List.of(List.of(word("a")), List.of(word("b"), rule(null, 0, 1)))));
        assert cycle.getMessage().contains("node 1, alternative 1") : cycle;
        Checks.thrown(RealrankException.class, () -> Forest.of(List.of()));
        Checks.thrown(IllegalArgumentException.class, () -> rule("np", -1));
        Checks.refused(SYNTAX, () -> Forest.ofPackedString("die { Bären"));
    }

    public static void theLimitOnWorkIsAnException() {
        try (Ranker ranker = Ranker.builder().lm(Fixtures.LM).option("search-limit", 1000).build();
                Forest forest = Forest.ofPackedString("{ die | Bären } ".repeat(20))) {
            Checks.refused(LIMIT, () -> {
                try (Search search = ranker.search(forest)) {
                    return search.stream().count();
                }
            });
        }
    }

    public static void aTemplateTakesOneCall() throws IOException {
        try (Ranker ranker = Fixtures.neural().build()) {
            Map<String, ?> slots = Map.of("name", "{ä|b}", "n", 3);
            Ranked<ScoredTree> best = ranker.best("{{name}|{name} {name}} {n} {m}", slots);
            assert best.candidate().string().equals("{ä|b} 3 {m}") : best;
            assert ranker.best("{a|b}".repeat(11), Map.of()).exactness() == Exactness.BEAM;
        }
    }
}
