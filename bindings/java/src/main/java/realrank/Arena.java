package realrank;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The native memory and the handles that one call needs. The memory is in blocks, so that copying a
 * string in costs no foreign call.
 */
final class Arena implements AutoCloseable {
    /** Below the size at which malloc maps fresh pages. */
    private static final int TEXT_BLOCK_BYTES = 64 << 10;

    record Block(long address, ByteBuffer bytes) {}

    private final List<Long> addresses = new ArrayList<>();
    private final List<Handle> held = new ArrayList<>();
    private Block text;

    /** The address of {@code handle}, which stays open as long as this does. */
    long hold(Handle handle) {
        long address = handle.acquire();
        held.add(handle);
        return address;
    }

    Block allocate(long size) {
        if (size > Integer.MAX_VALUE) {
            throw new RealrankException(
                    RealrankException.Kind.LIMIT, "the list is too long", -1, -1, -1);
        }
        long address = Native.malloc(Math.max(size, 1));
        if (address == 0) {
            throw new OutOfMemoryError("cannot allocate " + size + " bytes of native memory");
        }
        addresses.add(address);
        return new Block(address, new Pointer(address).getByteBuffer(0, size));
    }

    /** Appends to {@code struct} the address and length of a copy of {@code string}, or zeros. */
    void putText(ByteBuffer struct, String string) {
        if (string == null) {
            struct.putLong(0).putLong(0);
            return;
        }
        byte[] bytes = Abi.utf8(string);
        struct.putLong(copy(bytes)).putLong(bytes.length);
    }

    /** The address of a copy of {@code bytes}. */
    long copy(byte[] bytes) {
        if (text == null || text.bytes.remaining() < bytes.length) {
            text = allocate(Math.max(bytes.length, TEXT_BLOCK_BYTES));
        }
        long address = text.address + text.bytes.position();
        text.bytes.put(bytes);
        return address;
    }

    @Override
    public void close() {
        addresses.forEach(Native::free);
        held.forEach(Handle::release);
    }
}
