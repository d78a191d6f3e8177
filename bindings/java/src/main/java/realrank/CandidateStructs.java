package realrank;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** Arrays of {@code realrank_candidate}, laid out here because JNA's structures are slow. */
final class CandidateStructs {
    /** Thirteen fields of eight bytes. */
    static final int SIZE = 104;

    private static final int FEATURE_SIZE = 24;

    private CandidateStructs() {}

    static Arena.Block allocate(Arena arena, long count) {
        return arena.allocate(count * SIZE);
    }

    /** The address of an array that lives as long as {@code arena}. */
    static long write(Arena arena, List<Candidate> candidates) {
        Arena.Block array = allocate(arena, candidates.size());
        ByteBuffer struct = array.bytes();
        String kind = null;
        long kindAddress = 0;
        for (Candidate candidate : candidates) {
            arena.putText(struct, candidate.string());
            // `derivation` and `xle` stay empty, because `structure` takes any kind.
            struct.putLong(0).putLong(0).putLong(0).putLong(0);
            struct.putLong(writeFeatures(arena, candidate.features()));
            struct.putLong(candidate.features().size());
            Double base = candidate.base();
            struct.putDouble(base == null ? 0 : base).putLong(base == null ? 0 : 1);
            Structure structure = candidate.structure();
            if (structure != null && !structure.kind().equals(kind)) {
                kind = structure.kind();
                kindAddress = arena.copy(Abi.terminated(kind));
            }
            struct.putLong(structure == null ? 0 : kindAddress);
            arena.putText(struct, structure == null ? null : structure.text());
        }
        return array.address();
    }

    private static long writeFeatures(Arena arena, Map<String, Double> features) {
        if (features.isEmpty()) {
            return 0;
        }
        Arena.Block array = arena.allocate((long) features.size() * FEATURE_SIZE);
        features.forEach((name, value) -> {
            arena.putText(array.bytes(), name);
            array.bytes().putDouble(value);
        });
        return array.address();
    }

    /** The texts of a struct that the library filled. */
    static Candidate read(Arena.Block array, int index) {
        ByteBuffer struct = array.bytes().position(index * SIZE);
        return new Candidate(readText(struct), readText(struct), readText(struct), null, null);
    }

    private static String readText(ByteBuffer struct) {
        long address = struct.getLong();
        long length = struct.getLong();
        return address == 0 ? null : Abi.text(address, length);
    }
}
