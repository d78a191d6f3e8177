package realrank;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** An n-gram model, as {@code realrank lm build} and {@code realrank lm import} write it. */
public final class LanguageModel implements AutoCloseable {
    final Handle handle;

    private LanguageModel(long address) {
        handle = new Handle("language model", address, Abi::realrank_lm_free);
    }

    /** Maps a language model's file as {@link Model#open} does, or reads an ARPA file. */
    public static LanguageModel open(Path file) throws IOException {
        if (!NativeFiles.isNative(file)) {
            return of(Files.readAllBytes(file));
        }
        byte[] name = NativeFiles.name(file);
        return new LanguageModel(
                NativeFiles.open((out, error) -> Abi.realrank_lm_open(name, out, error)));
    }

    /** As {@link Model#read}. */
    public static LanguageModel read(InputStream stream) throws IOException {
        return of(stream.readAllBytes());
    }

    /** As {@link Model#of}. */
    public static LanguageModel of(byte[] bytes) {
        return new LanguageModel(
                Abi.create((out, error) ->
                        Abi.realrank_lm_from_bytes(bytes, bytes.length, out, error)));
    }

    /** As {@link Model#verify}. */
    public void verify() {
        handle.call(Abi::realrank_lm_verify);
    }

    /** The log10 probability of a sentence, tokenized as the model's file says. */
    public double log10Prob(String sentence) {
        byte[] text = Abi.utf8(sentence);
        double[] log10Prob = new double[1];
        handle.call((lm, error) ->
                Abi.realrank_lm_log10_prob(lm, text, text.length, log10Prob, error));
        return log10Prob[0];
    }

    /** Waits for calls in flight. Rankers that were built of this model stay usable. */
    @Override
    public void close() {
        handle.close();
    }
}
