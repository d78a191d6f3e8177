package realrank.checks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import realrank.Candidate;
import realrank.LanguageModel;
import realrank.Model;
import realrank.Ranked;
import realrank.Ranker;
import realrank.RankerBuilder;

/** The files that tests/bindings/README.md describes. */
final class Fixtures {
    static final Path MODEL = Path.of("fixture.model");
    static final Path LM = Path.of("fixture.lm");

    private record Answer(long bits, int place) {}

    private Fixtures() {}

    static Ranker ranker() throws IOException {
        return ranker(Model.open(MODEL), LanguageModel.open(LM));
    }

    /** With the tiny neural model that the script `test` writes. */
    static RankerBuilder neural() {
        return Ranker.builder().neural(Path.of("neural"));
    }

    /** Closes the parts, which the ranker must not mind. */
    static Ranker ranker(Model model, LanguageModel lm) {
        try (model; lm) {
            return Ranker.builder().model(model).lm(lm).build();
        }
    }

    static List<List<Candidate>> items(Path file) throws IOException {
        return groups(file, Fixtures::candidate);
    }

    static List<Candidate> firstItem() throws IOException {
        return items(Path.of("items.tsv")).get(0);
    }

    /** The first item, with half of its second derivation. */
    static List<Candidate> brokenItem() throws IOException {
        List<Candidate> item = firstItem();
        String derivation = item.get(1).derivation();
        return List.of(
                item.get(0), Candidate.of("cut", derivation.substring(0, derivation.length() / 2)));
    }

    static void assertScoresOfC(Ranker ranker) throws IOException {
        List<List<Answer>> expected = groups(Path.of("expected.tsv"), columns ->
                new Answer(Long.parseUnsignedLong(columns[1], 16), Integer.parseInt(columns[2])));
        List<List<Answer>> found = items(Path.of("items.tsv")).stream()
                .map(item -> answers(ranker.rank(item))).toList();
        assert !found.isEmpty() && found.equals(expected) : found;
    }

    private static List<Answer> answers(List<Ranked<Candidate>> ranking) {
        Answer[] answers = new Answer[ranking.size()];
        for (int place = 0; place < answers.length; place++) {
            Ranked<Candidate> ranked = ranking.get(place);
            answers[ranked.index()] = new Answer(Double.doubleToRawLongBits(ranked.score()), place);
        }
        return List.of(answers);
    }

    private static Candidate candidate(String[] columns) {
        Candidate candidate = Candidate.of(columns[1], columns[2]);
        if (!columns[3].equals("-")) {
            candidate = candidate.withBase(Double.parseDouble(columns[3]));
        }
        for (String pair : columns[4].equals("-") ? new String[0] : columns[4].split(" ")) {
            String[] parts = pair.split("=");
            candidate = candidate.withFeature(parts[0], Double.parseDouble(parts[1]));
        }
        return candidate;
    }

    private static <T> List<List<T>> groups(Path file, Function<String[], T> parse)
            throws IOException {
        List<List<T>> groups = new ArrayList<>();
        String id = null;
        for (String line : Files.readAllLines(file)) {
            String[] columns = line.split("\t");
            if (!columns[0].equals(id)) {
                groups.add(new ArrayList<>());
            }
            id = columns[0];
            groups.get(groups.size() - 1).add(parse.apply(columns));
        }
        return groups;
    }
}
