package realrank.checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import realrank.Candidate;
import realrank.Model;
import realrank.Ranker;

/** Prints the two times that benches/bindings/README.md describes. */
public final class Bench {
    /** Keeps the compiler from dropping the work. */
    static volatile Object result;

    public static void main(String[] arguments) throws IOException {
        List<List<Candidate>> items = Fixtures.items(Path.of(arguments[1]));
        try (Model model = Model.open(Path.of(arguments[0]));
                Ranker ranker = Ranker.builder().model(model).build()) {
            System.out.printf(Locale.ROOT, "%.4f %.4f%n",
                    microsecondsACandidate(items, ranker::rank),
                    microsecondsACandidate(items, Bench::encode));
        }
    }

    private static Object encode(List<Candidate> item) {
        byte[][] encoded = new byte[2 * item.size()][];
        for (int index = 0; index < item.size(); index++) {
            encoded[2 * index] = item.get(index).string().getBytes(UTF_8);
            encoded[2 * index + 1] = item.get(index).derivation().getBytes(UTF_8);
        }
        return encoded;
    }

    private static double microsecondsACandidate(
            List<List<Candidate>> items, Function<List<Candidate>, Object> work) {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long fastest = Long.MAX_VALUE;
        for (int pass = 0; pass < 30; pass++) {
            long start = clock.getCurrentThreadCpuTime();
            items.forEach(item -> result = work.apply(item));
            fastest = Math.min(fastest, clock.getCurrentThreadCpuTime() - start);
        }
        return fastest / 1e3 / items.stream().mapToInt(List::size).sum();
    }
}
