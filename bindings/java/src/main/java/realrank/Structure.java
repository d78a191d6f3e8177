package realrank;

import java.util.Objects;

/**
 * A candidate's analysis.
 *
 * @param kind its key in JSON Lines, such as "derivation", "tree" or "xle"; the library checks it
 * @param text the analysis, written as under that key
 */
public record Structure(String kind, String text) {
    static final String DERIVATION = "derivation";
    static final String TREE = "tree";
    static final String XLE = "xle";

    /** Neither part may be null. */
    public Structure {
        Objects.requireNonNull(kind);
        Objects.requireNonNull(text);
    }

    /** Null if there is no text. */
    static Structure ofNullable(String kind, String text) {
        return text == null ? null : new Structure(kind, text);
    }
}
