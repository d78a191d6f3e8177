package realrank;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** Many trees that share their parts, to search or to rank. Threads may share it. */
public final class Forest implements AutoCloseable {
    /** A {@code realrank_alternative} has sixteen fields of eight bytes. */
    private static final int ALTERNATIVE_SIZE = 128;
    /** A {@code realrank_slot} has four. */
    private static final int SLOT_SIZE = 32;

    final Handle handle;
    private final double treeCount;

    private Forest(long address) {
        handle = new Handle("forest", address, Abi::realrank_forest_free);
        treeCount = Abi.realrank_forest_tree_count(address);
    }

    /** A forest of nodes, each a list of alternatives. Daughters come first, and the root last. */
    public static Forest of(List<? extends List<? extends Alternative>> nodes) {
        List<List<Alternative>> given = nodes.stream().map(List::<Alternative>copyOf).toList();
        long[] counts = given.stream().mapToLong(List::size).toArray();
        List<Alternative> alternatives = given.stream().flatMap(List::stream).toList();
        try (Arena arena = new Arena()) {
            Arena.Block array = arena.allocate((long) alternatives.size() * ALTERNATIVE_SIZE);
            alternatives.forEach(alternative -> write(arena, array.bytes(), alternative));
            return new Forest(Abi.create((out, error) -> Abi.realrank_forest_new(
                    counts, counts.length, array.address(), ALTERNATIVE_SIZE, out, error)));
        }
    }

    /** The sentences of XLE's {@code Kim { gave Lee a book | gave a book to Lee }.} */
    public static Forest ofPackedString(String packed) {
        byte[] text = Abi.utf8(packed);
        return new Forest(Abi.create((out, error) ->
                Abi.realrank_forest_from_packed_string(text, text.length, out, error)));
    }

    /**
     * The strings of a template, such as <code>{Hello|Hi} {name}!</code>. A slot stands for its
     * value's {@code toString()}, which is never read as a template.
     */
    public static Forest ofTemplate(String template, Map<String, ?> slots) {
        byte[] text = Abi.utf8(template);
        Map<String, ?> given = Map.copyOf(slots);
        try (Arena arena = new Arena()) {
            Arena.Block array = arena.allocate((long) given.size() * SLOT_SIZE);
            given.forEach((name, value) -> {
                arena.putText(array.bytes(), name);
                arena.putText(array.bytes(), value.toString());
            });
            return new Forest(Abi.create((out, error) -> Abi.realrank_forest_from_template(
                    text, text.length, array.address(), given.size(), out, error)));
        }
    }

    /** How many trees it stands for. */
    public double treeCount() {
        return treeCount;
    }

    /** Frees the forest. Its searches go on. */
    @Override
    public void close() {
        handle.close();
    }

    private static void write(Arena arena, ByteBuffer struct, Alternative alternative) {
        if (alternative instanceof Alternative.Rule rule) {
            Arena.Block daughters = arena.allocate((long) rule.daughters().size() * Long.BYTES);
            rule.daughters().forEach(index -> daughters.bytes().putLong(index));
            int end = struct.position() + ALTERNATIVE_SIZE;
            arena.putText(struct, rule.name());
            struct.putLong(daughters.address()).putLong(rule.daughters().size());
            struct.put(new byte[end - struct.position()]);
        } else if (alternative instanceof Alternative.Word word) {
            // No rule and no daughters.
            struct.putLong(0).putLong(0).putLong(0).putLong(0);
            arena.putText(struct, word.entry());
            arena.putText(struct, word.lexicalType());
            arena.putText(struct, word.form());
            arena.putText(struct, word.surface());
            arena.putText(struct, word.initial());
            struct.putLong(word.noSpaceBefore() ? 1 : 0).putLong(word.noSpaceAfter() ? 1 : 0);
        }
    }
}
