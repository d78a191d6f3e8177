package realrank.checks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static realrank.checks.Checks.thrown;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import realrank.Candidate;
import realrank.LanguageModel;
import realrank.Model;
import realrank.Ranked;
import realrank.Ranker;

final class Lifetime {
    public static void useAfterCloseIsAnException() throws IOException {
        Model model = Model.open(Fixtures.MODEL);
        LanguageModel lm = LanguageModel.open(Fixtures.LM);
        Ranker ranker = Fixtures.ranker(model, lm);
        assert isMapped("fixture.model");
        ranker.close();
        ranker.close();
        assert !isMapped("fixture.model") && !isMapped("fixture.lm");
        thrown(IllegalStateException.class, () -> ranker.rank(List.of()));
        thrown(IllegalStateException.class, () -> model.weight("word-count"));
        thrown(IllegalStateException.class, () -> lm.log10Prob("die"));
        try (Model open = Model.open(Fixtures.MODEL)) {
            thrown(IllegalStateException.class, Ranker.builder().model(open).lm(lm)::build);
        }
    }

    public static void closeWaitsForACallInFlight() throws Exception {
        Ranker ranker = Fixtures.ranker();
        Candidate candidate = Fixtures.firstItem().get(0);
        double score = ranker.score(candidate);
        FutureTask<List<Ranked<Candidate>>> call =
                new FutureTask<>(() -> ranker.rank(Collections.nCopies(100_000, candidate)));
        Thread caller = new Thread(call);
        caller.start();
        while (!isInside(caller, "realrank.Abi")) {
            assert caller.isAlive() : "the call was never seen in flight";
        }
        Thread.currentThread().interrupt();
        ranker.close();
        assert Thread.interrupted();
        assert !isMapped("fixture.model");
        assert call.get().stream().allMatch(ranked -> ranked.score() == score);
    }

    public static void aForgottenHandleIsFreed() throws Exception {
        Model.open(Path.of("lfg.model"));
        for (int attempt = 0; isMapped("lfg.model"); attempt++) {
            assert attempt < 500;
            System.gc();
            Thread.sleep(20);
        }
    }

    private static boolean isInside(Thread thread, String className) {
        return Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(className));
    }

    private static boolean isMapped(String name) throws IOException {
        return Files.readString(Path.of("/proc/self/maps"), ISO_8859_1).contains(name);
    }
}
