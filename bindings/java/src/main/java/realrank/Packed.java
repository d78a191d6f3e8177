package realrank;

import java.util.List;
import java.util.stream.IntStream;

/** Expands XLE's packed output. */
public final class Packed {
    /**
     * One reading of a packed term.
     *
     * @param candidate its sentence and its own term
     * @param choices the names of its choices; empty if the term has none
     */
    public record Reading(Candidate candidate, String choices) {}

    private Packed() {}

    /** The readings of {@code fstructure(...).} Too many are refused before any is made. */
    public static List<Reading> expandXle(String term) {
        byte[] text = Abi.utf8(term);
        return take(Abi.create((out, error) ->
                Abi.realrank_list_from_packed_xle(text, text.length, out, error)));
    }

    /** The distinct sentences of {@code Kim { gave Lee a book | gave a book to Lee }.} */
    public static List<String> expandString(String packed) {
        byte[] text = Abi.utf8(packed);
        long list = Abi.create((out, error) ->
                Abi.realrank_list_from_packed_string(text, text.length, out, error));
        return take(list).stream().map(reading -> reading.candidate().string()).toList();
    }

    /** Copies a native list and frees it. */
    private static List<Reading> take(long list) {
        try (Arena arena = new Arena()) {
            int count = (int) Abi.realrank_list_count(list);
            Arena.Block array = CandidateStructs.allocate(arena, count);
            Abi.check(error -> Abi.realrank_list_candidates(
                    list, array.address(), CandidateStructs.SIZE, error));
            return IntStream.range(0, count)
                    .mapToObj(index -> new Reading(
                            CandidateStructs.read(array, index),
                            Abi.text(Abi.realrank_list_choices(list, index, null))))
                    .toList();
        } finally {
            Abi.realrank_list_free(list);
        }
    }
}
