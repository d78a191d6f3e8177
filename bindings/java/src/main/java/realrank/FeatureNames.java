package realrank;

import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * Warns of the caller's features that the model lacks, so that a misspelling is noticed. It keeps
 * at most the model's own names and those it warned of.
 */
final class FeatureNames {
    private static final int MOST_WARNINGS = 100;

    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final AtomicInteger warnings = new AtomicInteger();

    void check(Set<String> names, Predicate<String> isKnown) {
        for (String name : names) {
            if (warnings.get() >= MOST_WARNINGS) {
                return;
            }
            // Unlike add, contains takes no lock.
            if (!seen.contains(name) && seen.add(name) && !isKnown.test(name)) {
                warn(name);
            }
        }
    }

    private void warn(String name) {
        String message = "the model has no weight for the feature \"" + name
                + "\", so it counts for nothing";
        if (warnings.incrementAndGet() >= MOST_WARNINGS) {
            message += "; further unknown names are not reported";
        }
        System.getLogger("realrank").log(Level.WARNING, message);
    }
}
