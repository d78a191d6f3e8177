package realrank;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;

/** A log-linear model, as {@code realrank train} and {@code realrank model import} write it. */
public final class Model implements AutoCloseable {
    final Handle handle;

    private Model(long address) {
        handle = new Handle("model", address, Abi::realrank_model_free);
    }

    /**
     * Maps a model file, or reads a .mem file or a list of weights. To give those a lexicon, use
     * {@link RankerBuilder#model(Path)}. Once a mapped file is overwritten in place, calls fail with
     * the kind BAD_FILE, and one that is running can crash: replace it by renaming.
     */
    public static Model open(Path file) throws IOException {
        if (!NativeFiles.isNative(file)) {
            return of(Files.readAllBytes(file));
        }
        byte[] name = NativeFiles.name(file);
        return new Model(
                NativeFiles.open((out, error) -> Abi.realrank_model_open(name, out, error)));
    }

    /** Reads the rest of a stream, such as a resource, and leaves it open. */
    public static Model read(InputStream stream) throws IOException {
        return of(stream.readAllBytes());
    }

    /** Copies a file's bytes. */
    public static Model of(byte[] bytes) {
        return new Model(
                Abi.create((out, error) ->
                        Abi.realrank_model_from_bytes(bytes, bytes.length, out, error)));
    }

    /** Reads the whole file and checks its checksum, which opening does not. */
    public void verify() {
        handle.call(Abi::realrank_model_verify);
    }

    /** The weight of the feature that an {@link Explanation} calls {@code name}, if it has one. */
    public OptionalDouble weight(String name) {
        byte[] text = Abi.utf8(name);
        double[] weight = new double[1];
        int[] isKnown = new int[1];
        handle.call((model, error) ->
                Abi.realrank_model_weight(model, text, text.length, weight, isKnown, error));
        return isKnown[0] == 0 ? OptionalDouble.empty() : OptionalDouble.of(weight[0]);
    }

    /** Waits for calls in flight. Rankers that were built of this model stay usable. */
    @Override
    public void close() {
        handle.close();
    }
}
