package realrank;

import java.util.OptionalInt;

/** Why the library refused a call. The object that threw it stays usable. */
public final class RealrankException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What kind of fault it is. */
    public enum Kind {
        /** A NaN, a setting that makes no sense or the like. */
        ARGUMENT,
        /** A file could not be read. */
        IO,
        /** A broken derivation, XLE term or packed string. */
        SYNTAX,
        /** A model or LM file that is cut, damaged, foreign, too new, or changed while open. */
        BAD_FILE,
        /** Parts that do not belong together, such as a model and another grammar's trees. */
        MISMATCH,
        /** Input beyond a limit, or beyond the memory that there is. */
        LIMIT,
        /** A fault in realrank. */
        INTERNAL,
        /** The ranker's {@link Cancellation} stopped the work. */
        CANCELLED,
        /** The ranker's deadline passed. */
        TIMED_OUT,
        /** A kind that only a newer library knows. */
        OTHER;

        /** The constants are in the order of the C statuses, which start at 1. */
        static Kind of(int status) {
            return status >= 1 && status <= OTHER.ordinal() ? values()[status - 1] : OTHER;
        }
    }

    private final Kind kind;
    private final int item;
    private final int candidate;
    private final int offset;

    RealrankException(Kind kind, String message, long item, long candidate, long offset) {
        super(message);
        this.kind = kind;
        this.item = (int) item;
        this.candidate = (int) candidate;
        this.offset = (int) offset;
    }

    /** What kind of fault it is. */
    public Kind kind() {
        return kind;
    }

    /** The index of the input at fault, if {@link Ranker#rankMany} was given several. */
    public OptionalInt item() {
        return known(item);
    }

    /** The index of the candidate at fault. */
    public OptionalInt candidate() {
        return known(candidate);
    }

    /** The UTF-8 byte at fault in the text that the message names, counted from 0. */
    public OptionalInt offset() {
        return known(offset);
    }

    private static OptionalInt known(int index) {
        return index < 0 ? OptionalInt.empty() : OptionalInt.of(index);
    }
}
