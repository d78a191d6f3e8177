package realrank;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The parts and settings of a {@link Ranker}. One thread at a time may use it. */
public final class RankerBuilder {
    /** Its value ends in NUL. */
    private record Option(String name, byte[] value) {}

    private Model model;
    private final List<LanguageModel> lms = new ArrayList<>();
    private final List<Option> options = new ArrayList<>();

    RankerBuilder() {}

    /** Sets the log-linear model. */
    public RankerBuilder model(Model model) {
        this.model = Objects.requireNonNull(model);
        return this;
    }

    /** Sets the log-linear model to a model file, a .mem file or a list of weights. */
    public RankerBuilder model(Path file) {
        return option("model", file);
    }

    /**
     * Ranks with the built-in starter for English, in place of a model. It takes a list by its trees
     * if each candidate has a derivation of the English Resource Grammar, and else by its strings.
     */
    public RankerBuilder starter() {
        model = null;
        return option("starter", true);
    }

    /** Adds lexical types for {@link #model(Path)}: a table, a TDL file or a grammar's top file. */
    public RankerBuilder lexicon(Path file) {
        return option("lexicon", file);
    }

    /** Sets the encoding of a .mem file, a list of weights and the lexicons, such as "latin1". */
    public RankerBuilder encoding(String name) {
        return option("encoding", name);
    }

    /** Adds a language model. All that the model was trained with are needed, in any order. */
    public RankerBuilder lm(LanguageModel lm) {
        lms.add(Objects.requireNonNull(lm));
        return this;
    }

    /** Adds a language model's file, or an ARPA file. */
    public RankerBuilder lm(Path file) {
        return option("lm", file);
    }

    /** Weights each language model that the model was not trained with; without a model it is 1. */
    public RankerBuilder lmWeight(double weight) {
        return option("lm-weight", weight);
    }

    /**
     * Whether to rank by each candidate's expected chrF against its list, from 0 to 100. It needs no
     * model. {@link Ranker#score} and forests refuse it.
     */
    public RankerBuilder consensus(boolean consensus) {
        return option("consensus", consensus);
    }

    /** Adds consensus with this weight, in place of the trained one; without a model it is 1. */
    public RankerBuilder consensusWeight(double weight) {
        return option("consensus-weight", weight);
    }

    /** Weights the base scores, in place of the trained weight or 1. */
    public RankerBuilder baseWeight(double weight) {
        return option("base-weight", weight);
    }

    /** Whether strings are split at white space only, rather than as each LM's file says. */
    public RankerBuilder tokenized(boolean tokenized) {
        return option("tokenized", tokenized);
    }

    /** Whether to rank by the score per word, for candidates that differ in content. */
    public RankerBuilder perWord(boolean perWord) {
        return option("per-word", perWord);
    }

    /** Rescores the best strings with the neural model in a folder, if the library can. */
    public RankerBuilder neural(Path folder) {
        return option("neural", folder);
    }

    /** Weights the neural model's natural-log probability, in place of the trained weight or 1. */
    public RankerBuilder neuralWeight(double weight) {
        return option("neural-weight", weight);
    }

    /** Sets how many distinct strings the neural model sees. */
    public RankerBuilder neuralBest(int strings) {
        if (strings < 1) {
            throw new IllegalArgumentException("the neural model must see at least one string");
        }
        return option("neural-best", strings);
    }

    /** Sets how far a string may trail the first stage's best and still reach the neural model. */
    public RankerBuilder neuralMargin(double margin) {
        return option("neural-margin", margin);
    }

    /** Sets how many threads the neural model has; by default, one for each core. */
    public RankerBuilder threads(int count) {
        return option("threads", count);
    }

    /**
     * Sets any option of the ranker by the name that {@code realrank rank} has for it, such as
     * "lm-weight". {@link #build} checks it.
     *
     * @param value a {@link Path}, or a string, number or boolean
     */
    public RankerBuilder option(String name, Object value) {
        byte[] text = value instanceof Path file
                ? NativeFiles.name(file)
                : Abi.terminated(value.toString());
        if (name.equals("model")) {
            model = null;
        }
        options.add(new Option(name, text));
        return this;
    }

    /** Makes a ranker, and opens the files. It keeps its parts open, so you may close them at once. */
    public Ranker build() {
        long settings = Abi.realrank_options_new();
        long ranker;
        try (Arena arena = new Arena()) {
            for (Option option : options) {
                Abi.check(Abi.OPTIONS_BY_NAME, error -> Abi.realrank_options_set(
                        settings, Abi.terminated(option.name), option.value, error));
            }
            long modelAddress = model == null ? 0 : arena.hold(model.handle);
            long[] addresses = lms.stream().mapToLong(lm -> arena.hold(lm.handle)).toArray();
            ranker = Abi.create((out, error) -> Abi.realrank_ranker_new(
                    modelAddress, addresses, addresses.length, settings, out, error));
        } finally {
            Abi.realrank_options_free(settings);
        }
        return new Ranker(ranker);
    }
}
