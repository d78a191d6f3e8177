package realrank.checks;

import static realrank.RealrankException.Kind.ARGUMENT;
import static realrank.RealrankException.Kind.BAD_FILE;
import static realrank.RealrankException.Kind.LIMIT;
import static realrank.RealrankException.Kind.MISMATCH;
import static realrank.RealrankException.Kind.SYNTAX;
import static realrank.checks.Checks.near;
import static realrank.checks.Checks.refused;
import static realrank.checks.Checks.thrown;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import realrank.Candidate;
import realrank.Explanation;
import realrank.LanguageModel;
import realrank.Model;
import realrank.Packed;
import realrank.Ranked;
import realrank.Ranker;
import realrank.RankerBuilder;
import realrank.RealrankException;

final class Interface {
    private static final String PACKED_TERM = """
            fstructure('', [], [choice([A1,A2],1)], [],
              [cf(A1,eq(attr(var(0),'NUM'),'sg')), cf(A2,eq(attr(var(0),'NUM'),'pl'))],
              [cf(A1,subtree(1,'N',-,2)), cf(A2,subtree(1,'N',-,3)), cf(1,phi(1,var(0))),
               cf(A1,terminal(2,'Bär',[4])), cf(A2,terminal(3,'Bären',[5])),
               cf(A1,surfaceform(4,'Bär',1,2)), cf(A2,surfaceform(5,'Bären',1,2))]).
            """;

    public static void partsOpenFromStreams() throws IOException {
        try (InputStream model = Files.newInputStream(Fixtures.MODEL);
                InputStream lm = Files.newInputStream(Fixtures.LM);
                Ranker ranker = Fixtures.ranker(Model.read(model), LanguageModel.read(lm))) {
            Fixtures.assertScoresOfC(ranker);
        }
    }

    public static void theStarterRanksStringsAndTheWordsOfTrees() {
        try (Ranker starter = Ranker.starter();
                Ranker perWord = Ranker.builder().starter().perWord(true).build()) {
            Candidate tree = Candidate.ofTree("(S (NP (D The) (N dog)) (V barks))");
            double score = starter.score(Candidate.of("The dog barks"));
            assert starter.score(tree) == score;
            assert starter.score(Candidate.ofTree("Dog the barks", tree.tree())) < score;
            assert near(perWord.score(tree), score / 3);
            refused(SYNTAX, () -> starter.score(Candidate.ofTree("(S (N Dogs)")));
        }
    }

    public static void consensusWeightsItsVotesAndNeedsAList() {
        try (Ranker ranker =
                Ranker.builder().consensus(true).consensusWeight(0.5).baseWeight(2).build()) {
            Candidate likely = Candidate.of("a").withBase(Math.log(3));
            assert near(ranker.rank(List.of(Candidate.of("b").withBase(0), likely)).get(0).score(), 45);
            refused(ARGUMENT, () -> ranker.score(likely));
        }
    }

    public static void treesAreScoredByTheirRules() throws IOException {
        Path weights = Files.writeString(Path.of("brackets.weights"), "1.5 1 (0) S N V\n");
        try (Ranker ranker = Ranker.builder().model(weights).build()) {
            assert near(ranker.score(Candidate.ofTree("(S (N Dogs) (V bark))")), 1.5);
            assert near(ranker.score(Candidate.ofTree("(S (V bark) (N Dogs))")), 0);
        }
    }

    public static void partsOpenFromInsideAZip() throws IOException {
        Path file = Path.of("parts.zip");
        try (FileSystem zip = FileSystems.newFileSystem(file, Map.of("create", true));
                Ranker ranker = Fixtures.ranker(
                        Model.open(Files.copy(Fixtures.MODEL, zip.getPath("model"))),
                        LanguageModel.open(Files.copy(Fixtures.LM, zip.getPath("lm"))))) {
            Fixtures.assertScoresOfC(ranker);
        }
    }

    public static void textFilesOpenAsInTheCommand() throws IOException {
        Candidate bears = Fixtures.firstItem().get(1);
        RankerBuilder builder = Ranker.builder().model(Path.of("latin1.mem"))
                .lexicon(Path.of("latin1.tsv")).lm(Path.of("lm.arpa")).lmWeight(1e-5);
        refused(BAD_FILE, builder::build);
        try (Ranker ranker = builder.encoding("latin1").build();
                LanguageModel lm = LanguageModel.open(Path.of("lm.arpa"));
                Model weights = Model.open(Path.of("trees.weights"))) {
            double lnProb = Math.log(10) * lm.log10Prob(bears.string());
            assert near(ranker.score(bears), 0.731 + 0.523 + 1e-5 * lnProb);
            assert near(weights.weight("1 (0) subj-head np vp").orElseThrow(), 0.731);
        }
    }

    public static void optionsGoByNameAndMessagesSpellThemAsJavaDoes() throws IOException {
        try (Ranker byName = Ranker.builder().option("lm", Fixtures.LM).option("lm-weight", 2).build();
                Ranker plain = Ranker.builder().lm(Fixtures.LM).build()) {
            assert byName.score(Candidate.of("die")) == 2 * plain.score(Candidate.of("die"));
        }
        assert refused(ARGUMENT, Ranker.builder().option("lmWeight", 2)::build)
                .getMessage().contains("\"lm-weight\"");
        assert refused(MISMATCH, Ranker.builder().model(Fixtures.MODEL)::build)
                .getMessage().endsWith("give it with lm()");
        thrown(IllegalArgumentException.class, () -> Ranker.builder().encoding("latin1\0"));
    }

    public static void structuresGoByKind() throws IOException {
        try (Ranker ranker = Fixtures.ranker()) {
            Candidate plain = Fixtures.firstItem().get(0);
            assert Candidate.ofStructure(plain.string(), "derivation", plain.derivation())
                    .equals(plain);
            List<Candidate> mixed = List.of(plain, Candidate.ofStructure("die", "shrub", "(a)"));
            RealrankException failure = refused(ARGUMENT, () -> ranker.rank(mixed));
            assert failure.getMessage().contains("shrub") && failure.candidate().orElseThrow() == 1;
        }
    }

    public static void aDifferenceSumsToTheLead() throws IOException {
        try (Ranker ranker = Fixtures.ranker()) {
            List<Candidate> item = Fixtures.firstItem();
            Explanation gap = ranker.explainDifference(item, 1, 0);
            assert gap.score() == ranker.score(item.get(1)) - ranker.score(item.get(0));
            assert near(gap.features().stream().mapToDouble(it -> it.contribution()).sum(), gap.score());
            assert gap.features().stream().noneMatch(it -> it.name().equals("word-count"));
            thrown(IndexOutOfBoundsException.class, () -> ranker.explainDifference(item, 0, 2));
        }
    }

    public static void stringsRankByALanguageModel() throws IOException {
        try (LanguageModel lm = LanguageModel.open(Fixtures.LM);
                Ranker ranker = Ranker.builder().lm(lm).lmWeight(2).build();
                Ranker tokenized = Ranker.builder().lm(lm).lmWeight(2).tokenized(true).build()) {
            lm.verify();
            String good = "Die Bären schlafen.";
            List<Ranked<String>> ranking = ranker.rank(List.of("schlafen Bären Die.", good), Candidate::of);
            Ranked<String> found = ranking.get(0);
            assert found.candidate().equals(good);
            assert near(found.score(), 2 * Math.log(10) * lm.log10Prob(good));
            double odds = Math.exp(ranking.get(1).score() - ranking.get(0).score());
            assert near(ranking.get(0).probability(), 1 / (1 + odds));
            assert ranker.rank(List.of()).isEmpty();
            assert tokenized.score(Candidate.of(good)) != found.score();
            assert tokenized.score(Candidate.of("die bären schlafen .")) == found.score();
        }
    }

    public static void longListsAndTextsArriveWhole() throws IOException {
        try (Ranker ranker = Fixtures.ranker()) {
            Candidate plain = Fixtures.firstItem().get(0);
            double score = ranker.score(plain);
            assert ranker.rank(Collections.nCopies(3000, plain)).stream()
                    .allMatch(ranked -> ranked.score() == score);
            String padded = " ".repeat(100_000) + plain.derivation();
            assert ranker.score(Candidate.of(plain.string(), padded)) == score;
        }
    }

    public static void weightsAreFoundByName() throws IOException {
        try (Model model = Model.open(Fixtures.MODEL)) {
            model.verify();
            assert near(model.weight("feature Lücken").orElseThrow(), -0.35);
            assert model.weight("1 (0) no such").isEmpty();
        }
    }

    public static void packedOutputExpandsAndRanks() throws IOException {
        assert Packed.expandString("Bären { schlafen | gähnen } früh")
                .equals(List.of("Bären schlafen früh", "Bären gähnen früh"));
        try (Model model = Model.open(Path.of("lfg.model"));
                Ranker ranker = Ranker.builder().model(model).build()) {
            Ranked<Packed.Reading> best =
                    ranker.rank(Packed.expandXle(PACKED_TERM), Packed.Reading::candidate).get(0);
            Candidate reading = best.candidate().candidate();
            assert best.score() == 2.5 && best.candidate().choices().equals("A2");
            assert reading.equals(Candidate.ofXle("Bären", reading.xle()));
        }
    }

    public static void badCandidatesAreExceptions() throws IOException {
        try (Ranker ranker = Fixtures.ranker()) {
            RealrankException cut = refused(SYNTAX, () -> ranker.rank(Fixtures.brokenItem()));
            assert cut.candidate().orElseThrow() == 1 && cut.offset().orElseThrow() > 0;
            assert cut.getMessage().contains("broken derivation");
            assert refused(MISMATCH, () -> ranker.score(Candidate.of("die"))).offset().isEmpty();
            refused(ARGUMENT, () -> ranker.score(Fixtures.firstItem().get(0).withBase(Double.NaN)));
            refused(LIMIT, () -> ranker.rank(Collections.nCopies(1_000_001, Candidate.of(""))));
            thrown(IndexOutOfBoundsException.class, () -> ranker.explain(Fixtures.firstItem(), -1));
            Fixtures.assertScoresOfC(ranker);
        }
        refused(SYNTAX, () -> Packed.expandXle("fstructure("));
    }

    public static void badPartsAreExceptions() throws IOException {
        assert thrown(IOException.class, () -> Model.open(Path.of("absent.model")))
                .getMessage().contains("absent.model");
        refused(BAD_FILE, () -> Model.open(Fixtures.LM));
        refused(BAD_FILE, () -> LanguageModel.of(new byte[0]));
        refused(ARGUMENT, Ranker.builder()::build);
        try (Model model = Model.open(Fixtures.MODEL)) {
            refused(MISMATCH, Ranker.builder().model(model)::build);
        }
    }

    public static void aFileThatIsOverwrittenInPlaceFailsTheNextCall() throws IOException {
        Path file = Files.copy(Fixtures.MODEL, Path.of("overwritten.model"));
        try (Ranker ranker = Ranker.builder().model(file).lm(Fixtures.LM).build()) {
            Fixtures.assertScoresOfC(ranker);
            Files.write(file, Files.readAllBytes(Path.of("trees.model")));
            refused(BAD_FILE, () -> ranker.rank(Fixtures.firstItem()));
        }
    }

    public static void theStarterUsesTreesOnlyIfEveryCandidateHasOne() {
        Candidate plain = Candidate.of("dogs");
        Candidate derived =
                Candidate.of("dogs", "(2 plur_noun_orule 0 0 1 (1 dog_n1@n_-_c_le 0 0 1 (\"dogs\")))");
        try (Ranker starter = Ranker.starter()) {
            double byString = starter.score(plain);
            assert starter.score(derived) != byString;
            assert starter.rank(List.of(derived, plain)).stream().allMatch(it -> it.score() == byString);
        }
    }

    public static void aContextReachesTheLibrary() throws IOException {
        Ranker inContext;
        try (Ranker ranker = Fixtures.ranker()) {
            inContext = ranker.inContext("Es ist früh.");
            String tooLong = "a".repeat((16 << 20) + 1);
            refused(RealrankException.Kind.LIMIT,
                    () -> ranker.inContext(tooLong).rank(Fixtures.firstItem()));
        }
        // Only a neural model reads it.
        Fixtures.assertScoresOfC(inContext);
        inContext.close();
    }

    public static void neuralOptionsReachTheLibrary() {
        RankerBuilder builder =
                Ranker.builder().neural(Path.of("no-neural")).neuralWeight(0.5).neuralBest(3)
                        .neuralMargin(Double.POSITIVE_INFINITY);
        assert thrown(RealrankException.class, builder::build).getMessage().contains("neural");
    }

    public static void theLibraryComesFromTheJar() {
        assert Ranker.version().matches("\\d+\\.\\d+\\.\\d+");
        String resource =
                com.sun.jna.Platform.RESOURCE_PREFIX + "/" + System.mapLibraryName("realrank");
        assert ClassLoader.getSystemResource(resource).getProtocol().equals("jar");
    }
}
