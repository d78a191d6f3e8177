package realrank;

/** A flag by which one thread stops the calls of others. See {@link Ranker#withCancellation}. */
public final class Cancellation implements AutoCloseable {
    final Handle handle = new Handle(
            "cancellation", Abi.realrank_cancellation_new(), Abi::realrank_cancellation_free);

    /** One that is not cancelled yet. */
    public Cancellation() {}

    /** Cancels, for good. It does not wait for the calls to end. */
    public void cancel() {
        try (Arena arena = new Arena()) {
            Abi.realrank_cancellation_cancel(arena.hold(handle));
        }
    }

    /** Frees it, which does not cancel. Rankers that have it stay usable. */
    @Override
    public void close() {
        handle.close();
    }
}
