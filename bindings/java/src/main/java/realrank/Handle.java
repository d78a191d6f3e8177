package realrank;

import java.lang.ref.Cleaner;
import java.util.function.LongConsumer;
import java.util.function.ToIntBiFunction;

/** A native object that is freed once, after its last call: when closed, or else when collected. */
final class Handle {
    private static final Cleaner CLEANER = Cleaner.create();

    private final String name;
    private final long address;
    private final Cleaner.Cleanable cleanable;
    private int calls;
    private boolean closed;

    Handle(String name, long address, LongConsumer free) {
        this.name = name;
        this.address = address;
        this.cleanable = CLEANER.register(this, () -> free.accept(address));
    }

    /** The address, which is valid until {@link #release}. That also keeps this from collection. */
    synchronized long acquire() {
        if (closed) {
            throw new IllegalStateException("this " + name + " is closed");
        }
        calls++;
        return address;
    }

    synchronized void release() {
        if (--calls == 0 && closed) {
            notifyAll();
        }
    }

    /** Runs a C function that can fail, given the address and the place for its error. */
    void call(ToIntBiFunction<Long, long[]> function) {
        long acquired = acquire();
        try {
            Abi.check(error -> function.applyAsInt(acquired, error));
        } finally {
            release();
        }
    }

    synchronized void close() {
        closed = true;
        boolean interrupted = false;
        while (calls > 0) {
            try {
                wait();
            } catch (InterruptedException deferred) {
                interrupted = true;
            }
        }
        cleanable.clean();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
