/**
 * Ranks the sentences that a grammar-based generator produces for one meaning.
 *
 * <p>Open a {@link realrank.Model}, a {@link realrank.LanguageModel} or both, and build a {@link
 * realrank.Ranker} of them. Threads may share all three. Their {@code close()} waits for calls in
 * flight, and later calls throw {@link java.lang.IllegalStateException}. Bad input throws {@link
 * realrank.RealrankException}.
 */
package realrank;
