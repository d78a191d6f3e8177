package realrank;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * One realisation, reading or translation. What it lacks is null.
 *
 * @param string the sentence, which language models need
 * @param structure its analysis, which a model of structures needs
 * @param features the caller's numbers, which the model weights by their names
 * @param base a natural-log score that is added as it is; all of a list have one, or none
 */
public record Candidate(
        String string, Structure structure, Map<String, Double> features, Double base) {

    /** Copies the features, in their order. */
    public Candidate {
        features = features == null || features.isEmpty()
                ? Map.of()
                : Collections.unmodifiableMap(new LinkedHashMap<>(features));
    }

    /** A candidate with a derivation, an XLE term or neither. */
    public Candidate(
            String string, String derivation, String xle,
            Map<String, Double> features, Double base) {
        this(string,
                xle == null
                        ? Structure.ofNullable(Structure.DERIVATION, derivation)
                        : new Structure(Structure.XLE, xle),
                features, base);
        if (derivation != null && xle != null) {
            throw new IllegalArgumentException("a candidate has a derivation or an XLE term");
        }
    }

    /** A sentence alone. */
    public static Candidate of(String string) {
        return of(Objects.requireNonNull(string), null);
    }

    /** A sentence and its DELPH-IN derivation, in UDF or UDX. */
    public static Candidate of(String string, String derivation) {
        return new Candidate(string, derivation, null, null, null);
    }

    /** A bracketed tree, {@code (S (N Dogs) (V bark))}, which is ranked with its words as string. */
    public static Candidate ofTree(String tree) {
        return ofTree(null, tree);
    }

    /** A sentence and its bracketed tree, as the Penn Treebank and NLTK write them. */
    public static Candidate ofTree(String string, String tree) {
        return ofStructure(string, Structure.TREE, tree);
    }

    /** A sentence and its XLE term, {@code fstructure(...).} */
    public static Candidate ofXle(String string, String xle) {
        return new Candidate(string, null, xle, null, null);
    }

    /** A sentence and a {@link Structure} of any kind. */
    public static Candidate ofStructure(String string, String kind, String text) {
        return new Candidate(string, new Structure(kind, text), null, null);
    }

    /** Its structure's text, if that is a derivation. */
    public String derivation() {
        return textOf(Structure.DERIVATION);
    }

    /** Its structure's text, if that is a bracketed tree. */
    public String tree() {
        return textOf(Structure.TREE);
    }

    /** Its structure's text, if that is an XLE term. */
    public String xle() {
        return textOf(Structure.XLE);
    }

    private String textOf(String kind) {
        return structure != null && structure.kind().equals(kind) ? structure.text() : null;
    }

    /** A copy with one more feature, or a new value for one. */
    public Candidate withFeature(String name, double value) {
        Map<String, Double> more = new LinkedHashMap<>(features);
        more.put(Objects.requireNonNull(name), value);
        return new Candidate(string, structure, more, base);
    }

    /** A copy with a base score. */
    public Candidate withBase(double base) {
        return new Candidate(string, structure, features, base);
    }
}
