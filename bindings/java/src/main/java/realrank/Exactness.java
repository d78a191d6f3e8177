package realrank;

/** How a score came about. Without a neural model, every score is exact. */
public enum Exactness {
    /** Nothing in it is an estimate. */
    EXACT,
    /** The string had lost before its end, and the ln P of the rest is an estimate. */
    ESTIMATED,
    /** The neural model did not see the string, which is ranked behind all that it did see. */
    BELOW_CUT,
    /** Nothing in it is an estimate, but a beam search found the string, and may have missed better. */
    BEAM,
    /** A kind that only a newer library knows. */
    OTHER;

    /** In the order of the C numbers. */
    private static final Exactness[] ALL = values();

    static Exactness of(byte number) {
        return ALL[Math.min(Byte.toUnsignedInt(number), OTHER.ordinal())];
    }
}
