package realrank;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.ToIntFunction;

/** include/realrank.h in Java. Addresses and sizes are longs, and outputs are arrays of one. */
final class Abi {
    /** How a message spells an option called "option name": as a method, or for option(). */
    static final String OPTIONS_AS_METHODS = "optionName()";
    static final String OPTIONS_BY_NAME = "\"option-name\"";

    static {
        if (Native.POINTER_SIZE != Long.BYTES) {
            throw new UnsatisfiedLinkError("realrank needs a 64-bit Java");
        }
        Native.register(Abi.class, library());
    }

    private Abi() {}

    /** The user's choice, else the library in the jar, else an installed one. */
    private static NativeLibrary library() {
        String chosen = System.getProperty("realrank.library");
        if (chosen != null) {
            return NativeLibrary.getInstance(chosen);
        }
        try {
            File copy = Native.extractFromResourcePath("realrank", Abi.class.getClassLoader());
            return NativeLibrary.getInstance(copy.getPath());
        } catch (IOException notInTheJar) {
            return installedLibrary();
        }
    }

    /** A system without the development files has the library under its SONAME alone. */
    private static NativeLibrary installedLibrary() {
        try {
            return NativeLibrary.getInstance("realrank");
        } catch (UnsatisfiedLinkError noPlainName) {
            try {
                return NativeLibrary.getInstance("librealrank.so.0");
            } catch (UnsatisfiedLinkError noSoname) {
                noPlainName.addSuppressed(noSoname);
                throw noPlainName;
            }
        }
    }

    /** Gives {@code call} the place for its error, and throws that error if it fails. */
    static void check(ToIntFunction<long[]> call) {
        check(OPTIONS_AS_METHODS, call);
    }

    static void check(String optionSpelling, ToIntFunction<long[]> call) {
        long[] error = new long[1];
        int status = call.applyAsInt(error);
        if (status == 0) {
            return;
        }
        try {
            realrank_error_spell_options_like(error[0], terminated(optionSpelling));
            throw new RealrankException(
                    RealrankException.Kind.of(status),
                    text(realrank_error_message(error[0])),
                    realrank_error_item(error[0]),
                    realrank_error_candidate(error[0]),
                    realrank_error_offset(error[0]));
        } finally {
            realrank_error_free(error[0]);
        }
    }

    @FunctionalInterface
    interface Constructor {
        int call(long[] handle, long[] error);
    }

    /** The address of what {@code constructor} makes, for the caller to free. */
    static long create(Constructor constructor) {
        long[] handle = new long[1];
        check(error -> constructor.call(handle, error));
        return handle[0];
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** {@code text} in UTF-8, and a NUL. */
    static byte[] terminated(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("a name or an option's value holds a NUL");
        }
        return utf8(text + '\0');
    }

    /** The text at {@code address} that ends in NUL. */
    static String text(long address) {
        return new Pointer(address).getString(0, "UTF-8");
    }

    static String text(long address, long length) {
        byte[] bytes = new Pointer(address).getByteArray(0, Math.toIntExact(length));
        return new String(bytes, StandardCharsets.UTF_8);
    }

    static native long realrank_version();

    static native long realrank_error_message(long error);

    static native void realrank_error_spell_options_like(long error, byte[] example);

    static native long realrank_error_item(long error);

    static native long realrank_error_candidate(long error);

    static native long realrank_error_offset(long error);

    static native void realrank_error_free(long error);

    static native int realrank_model_open(byte[] path, long[] model, long[] error);

    static native int realrank_model_from_bytes(
            byte[] bytes, long length, long[] model, long[] error);

    static native int realrank_model_verify(long model, long[] error);

    static native int realrank_model_weight(
            long model, byte[] name, long length, double[] weight, int[] isKnown, long[] error);

    static native void realrank_model_free(long model);

    static native int realrank_lm_open(byte[] path, long[] lm, long[] error);

    static native int realrank_lm_from_bytes(byte[] bytes, long length, long[] lm, long[] error);

    static native int realrank_lm_verify(long lm, long[] error);

    static native int realrank_lm_log10_prob(
            long lm, byte[] text, long length, double[] log10Prob, long[] error);

    static native void realrank_lm_free(long lm);

    static native long realrank_options_new();

    static native int realrank_options_set(long options, byte[] name, byte[] value, long[] error);

    static native void realrank_options_free(long options);

    static native int realrank_ranker_new(
            long model, long[] lms, long lmCount, long options, long[] ranker, long[] error);

    static native int realrank_ranker_in_context(
            long ranker, byte[] context, long length, long[] inContext, long[] error);

    static native int realrank_ranker_with_deadline(
            long ranker, double seconds, long[] withDeadline, long[] error);

    static native int realrank_ranker_with_cancellation(
            long ranker, long cancellation, long[] withCancellation, long[] error);

    static native int realrank_ranker_search(
            long ranker, long forest, int distinctStrings, long[] search, long[] error);

    static native int realrank_ranker_rank_many(
            long ranker, long[] inputs, long count, long inputSize, long candidateSize,
            long[] rankings, long[] error);

    static native int realrank_ranker_score(
            long ranker, long candidate, long size, double[] score, long[] error);

    static native int realrank_ranker_explain(
            long ranker, long candidates, long count, long size,
            long index, long[] explanation, long[] error);

    static native int realrank_ranker_explain_difference(
            long ranker, long candidates, long count, long size,
            long index, long other, long[] explanation, long[] error);

    static native int realrank_ranker_knows_feature(long ranker, byte[] name, long length);

    static native long realrank_ranker_next_warning(long ranker);

    static native void realrank_ranker_free(long ranker);

    static native long realrank_ranking_count(long ranking);

    static native void realrank_ranking_values(
            long ranking, double[] scores, double[] probabilities, long[] order, byte[] exactness);

    static native long realrank_ranking_tree(long ranking, long index);

    static native void realrank_ranking_free(long ranking);

    static native long realrank_cancellation_new();

    static native void realrank_cancellation_cancel(long cancellation);

    static native void realrank_cancellation_free(long cancellation);

    static native long realrank_warning_message(long warning);

    static native void realrank_warning_free(long warning);

    static native double realrank_explanation_score(long explanation);

    static native long realrank_explanation_count(long explanation);

    static native long realrank_explanation_feature(
            long explanation, long index,
            long[] nameLength, double[] value, double[] weight, double[] contribution);

    static native void realrank_explanation_free(long explanation);

    static native int realrank_list_from_packed_xle(
            byte[] text, long length, long[] list, long[] error);

    static native int realrank_list_from_packed_string(
            byte[] text, long length, long[] list, long[] error);

    static native long realrank_list_count(long list);

    static native long realrank_list_choices(long list, long index, long[] length);

    static native int realrank_list_candidates(long list, long candidates, long size, long[] error);

    static native void realrank_list_free(long list);

    static native int realrank_forest_new(
            long[] alternativeCounts, long nodeCount, long alternatives, long size,
            long[] forest, long[] error);

    static native int realrank_forest_from_packed_string(
            byte[] text, long length, long[] forest, long[] error);

    static native int realrank_forest_from_template(
            byte[] text, long length, long slots, long slotCount, long[] forest, long[] error);

    static native double realrank_forest_tree_count(long forest);

    static native void realrank_forest_free(long forest);

    static native int realrank_search_next(long search, long[] tree, long[] error);

    static native void realrank_search_free(long search);

    static native double realrank_tree_score(long tree);

    static native long realrank_tree_string(long tree, long[] length);

    static native long realrank_tree_derivation(long tree, long[] length);

    static native long realrank_tree_subtree_count(long tree);

    static native void realrank_tree_subtrees(
            long tree, long[] ids, long[] nodes, long[] alternatives);

    static native void realrank_tree_free(long tree);
}
