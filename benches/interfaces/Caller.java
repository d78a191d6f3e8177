import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import realrank.Candidate;
import realrank.Ranker;
import realrank.RankerBuilder;

/** The Java caller of interfaces.py, which describes it. */
public final class Caller {
    public static void main(String[] options) throws IOException {
        RankerBuilder builder = Ranker.builder();
        for (int i = 0; i < options.length; i += 2) {
            builder.option(options[i], options[i + 1]);
        }
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        try (Ranker ranker = builder.build()) {
            for (String line : new String(System.in.readAllBytes(), UTF_8).split("\n")) {
                long start = System.nanoTime();
                String best = line.contains("\t")
                        ? ranker.rank(List.of(line.split("\t")), Candidate::of).get(0).candidate()
                        : ranker.best(line, Map.of()).candidate().string();
                out.printf(Locale.ROOT, "%.9f %s\n", (System.nanoTime() - start) / 1e9, best);
            }
        }
    }
}
