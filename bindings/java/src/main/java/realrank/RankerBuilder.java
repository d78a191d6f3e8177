package realrank;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;

/** The parts and settings of a {@link Ranker}. One thread at a time may use it. */
public final class RankerBuilder {
    private Model model;
    private final List<LanguageModel> lms = new ArrayList<>();
    private final List<LongConsumer> settings = new ArrayList<>();

    RankerBuilder() {}

    /** Sets the log-linear model. */
    public RankerBuilder model(Model model) {
        this.model = Objects.requireNonNull(model);
        return this;
    }

    /** Adds a language model. All that the model was trained with are needed, in any order. */
    public RankerBuilder lm(LanguageModel lm) {
        lms.add(Objects.requireNonNull(lm));
        return this;
    }

    /** Weights each language model that the model was not trained with; without a model it is 1. */
    public RankerBuilder lmWeight(double weight) {
        return set(options -> Abi.realrank_options_set_lm_weight(options, weight));
    }

    /** Whether strings are split at white space only, rather than as each LM's file says. */
    public RankerBuilder tokenized(boolean tokenized) {
        return set(options -> Abi.realrank_options_set_tokenized(options, tokenized ? 1 : 0));
    }

    /** Rescores the best strings with the Llama-style model in a folder, if the library can. */
    public RankerBuilder neural(Path folder) {
        byte[] name = NativeFiles.name(folder);
        return set(options ->
                Abi.check(error -> Abi.realrank_options_set_neural(options, name, error)));
    }

    /** Weights the neural model's natural-log probability, in place of the trained weight or 1. */
    public RankerBuilder neuralWeight(double weight) {
        return set(options -> Abi.realrank_options_set_neural_weight(options, weight));
    }

    /** Sets how many distinct strings the neural model sees. */
    public RankerBuilder neuralBest(int strings) {
        if (strings < 1) {
            throw new IllegalArgumentException("the neural model must see at least one string");
        }
        return set(options -> Abi.realrank_options_set_neural_best(options, strings));
    }

    /** Makes a ranker. It keeps its parts open, so you may close them at once. */
    public Ranker build() {
        List<Handle> held = new ArrayList<>();
        long options = Abi.realrank_options_new();
        try {
            settings.forEach(setting -> setting.accept(options));
            long modelAddress = model == null ? 0 : hold(model.handle, held);
            long[] addresses = lms.stream().mapToLong(lm -> hold(lm.handle, held)).toArray();
            return new Ranker(Abi.create((out, error) -> Abi.realrank_ranker_new(
                    modelAddress, addresses, addresses.length, options, out, error)));
        } finally {
            held.forEach(Handle::release);
            Abi.realrank_options_free(options);
        }
    }

    private RankerBuilder set(LongConsumer setting) {
        settings.add(setting);
        return this;
    }

    private static long hold(Handle handle, List<Handle> held) {
        long address = handle.acquire();
        held.add(handle);
        return address;
    }
}
