package realrank;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * One realisation, reading or translation. What it lacks is null.
 *
 * @param string the sentence, which language models need
 * @param derivation a DELPH-IN derivation, in UDF or UDX
 * @param xle or else an XLE term with one reading
 * @param features the caller's numbers, which the model weights by their names
 * @param base a natural-log score that is added as it is; all of a list have one, or none
 */
public record Candidate(
        String string, String derivation, String xle, Map<String, Double> features, Double base) {

    /** Copies the features, in their order. */
    public Candidate {
        features = features == null || features.isEmpty()
                ? Map.of()
                : Collections.unmodifiableMap(new LinkedHashMap<>(features));
    }

    /** A sentence alone. */
    public static Candidate of(String string) {
        return of(Objects.requireNonNull(string), null);
    }

    /** A sentence and its derivation. */
    public static Candidate of(String string, String derivation) {
        return new Candidate(string, derivation, null, null, null);
    }

    /** A sentence and its XLE term, {@code fstructure(...).} */
    public static Candidate ofXle(String string, String xle) {
        return new Candidate(string, null, xle, null, null);
    }

    /** A copy with one more feature, or a new value for one. */
    public Candidate withFeature(String name, double value) {
        Map<String, Double> more = new LinkedHashMap<>(features);
        more.put(Objects.requireNonNull(name), value);
        return new Candidate(string, derivation, xle, more, base);
    }

    /** A copy with a base score. */
    public Candidate withBase(double base) {
        return new Candidate(string, derivation, xle, features, base);
    }
}
