//! The options of training by name. The command, the C ABI and every binding take them from here.

use std::ffi::OsStr;
use std::path::Path;

use super::feature_set::{Generator, Preset};
use super::options::{NeuralOptions, Objective, TrainingLm, TrainingOptions};
use crate::base::options::{Choice, NamedOption, OptionValue, add, parse, set, set_flag};
use crate::{Error, LfgGrammar, Result};

type TrainingOption = NamedOption<TrainingOptions>;

const WHOLE: &str = "a whole number";
const POSITIVE: &str = "a whole number above 0";

/// Every option of training.
pub fn training_options() -> impl Iterator<Item = &'static TrainingOption> + Clone {
    [FEATURE_OPTIONS, TEMPLATE_OPTIONS, FITTING_OPTIONS, NEURAL_OPTIONS].into_iter().flatten()
}

/// Which features are used.
pub const FEATURE_OPTIONS: &[TrainingOption] = &[
    NamedOption {
        name: "lexicon",
        value: OptionValue::Many("FILE"),
        help: "Lexical types: a two-column table, TDL files or a grammar's top file; may be repeated",
        set: |options, path| add(&mut options.lexicons, path.into()),
    },
    NamedOption {
        name: "encoding",
        value: OptionValue::One("NAME"),
        help: "The encoding of the lexicons, such as latin1",
        set: |options, name| name.to_string_lossy().parse().map(|it| options.encoding = it),
    },
    NamedOption {
        name: "lm",
        value: OptionValue::Many("FILE"),
        help: "A language model file or an ARPA file; may be repeated",
        set: |options, path| add(&mut options.lms, TrainingLm::Path(path.into())),
    },
    NamedOption {
        name: "tokenized",
        value: OptionValue::Flag,
        help: "Split strings at white space only",
        set: |options, flag| set_flag(&mut options.tokenized, flag),
    },
    NamedOption {
        name: "features",
        value: OptionValue::OneOf("SET", Preset::names),
        help: "The templates to start from [default: default]",
        set: |options, name| Preset::named(name).map(|it| options.features.preset = it),
    },
    NamedOption {
        name: "with",
        value: OptionValue::List("GROUPS"),
        help: "Switch these groups of features on",
        set: |options, group| add(&mut options.features.with, parse(group, "a name")?),
    },
    NamedOption {
        name: "without",
        value: OptionValue::List("GROUPS"),
        help: "Switch these groups off",
        set: |options, group| add(&mut options.features.without, parse(group, "a name")?),
    },
    NamedOption {
        name: "by-entry",
        value: OptionValue::Flag,
        help: "Use lexical entries in place of their types, which needs no lexicon",
        set: |options, flag| set_flag(&mut options.features.by_entry, flag),
    },
    NamedOption {
        name: "keep-case",
        value: OptionValue::Flag,
        help: "Tell word forms apart by their case",
        set: |options, flag| set_flag(&mut options.features.keep_case, flag),
    },
    NamedOption {
        name: "lfg-grammar",
        value: OptionValue::One("FILE"),
        help: "A JSON file of what differs between this LFG grammar and ParGram's conventions",
        set: |options, path| {
            LfgGrammar::read(Some(Path::new(path))).map(|it| options.features.lfg_grammar = it)
        },
    },
    NamedOption {
        name: "min-items",
        value: OptionValue::One("N"),
        help: "Keep only features that tell candidates apart in N items or more [default: 1]",
        set: |options, count| parse(count, WHOLE).map(|it| options.fit.min_items = it),
    },
    NamedOption {
        name: "min-count",
        value: OptionValue::One("N"),
        help: "Keep only features that occur N times or more in those items [default: 1]",
        set: |options, count| parse(count, WHOLE).map(|it| options.fit.min_count = it),
    },
    NamedOption {
        name: "no-base",
        value: OptionValue::Flag,
        help: "Ignore the candidates' base scores, now and in ranking",
        set: |options, flag| set_flag(&mut options.ignores_base, flag),
    },
    NamedOption {
        name: "base-weight",
        value: OptionValue::One("W"),
        help: "The weight of the base scores [default: fitted]",
        set: |options, weight| set(&mut options.base_weight, parse(weight, "a number")?),
    },
];

/// The templates for derivations, which an experiment varies by itself.
pub const TEMPLATE_OPTIONS: &[TrainingOption] = &[
    NamedOption {
        name: "for",
        value: OptionValue::OneOf("GENERATOR", Generator::names),
        help: "Fit only the features that this generator applies itself, for `model export`",
        set: |options, name| set(&mut options.features.generator, Generator::named(name)?),
    },
    NamedOption {
        name: "grandparenting",
        value: OptionValue::One("N"),
        help: "The most ancestors above a local tree [default: 3]",
        set: |options, size| set(&mut options.features.sizes.grandparenting, parse(size, WHOLE)?),
    },
    NamedOption {
        name: "ngram",
        value: OptionValue::One("N"),
        help: "The longest n-gram of lexical types [default: 3]",
        set: |options, size| set(&mut options.features.sizes.ngram, parse(size, WHOLE)?),
    },
    NamedOption {
        name: "active-edges",
        value: OptionValue::Flag,
        help: "Count each branching node with each one of its daughters",
        set: |options, flag| {
            set(&mut options.features.sizes.active_edges, parse(flag, "true or false")?)
        },
    },
    NamedOption {
        name: "constituent-weight",
        value: OptionValue::One("N"),
        help: "1 counts how uneven the daughters' lengths are, 2 each daughter's length too",
        set: |options, level| match parse(level, "0, 1 or 2")? {
            level @ 0..=2 => set(&mut options.features.sizes.constituent_weight, level),
            level => Err(Error::argument(format!("expected 0, 1 or 2, found {level}"))),
        },
    },
];

/// How the weights are fitted.
pub const FITTING_OPTIONS: &[TrainingOption] = &[
    NamedOption {
        name: "objective",
        value: OptionValue::OneOf("OBJECTIVE", Objective::names),
        help: "What to maximise [default: bleu for n-best lists, else likelihood]",
        set: |options, name| set(&mut options.objective, Objective::named(name)?),
    },
    NamedOption {
        name: "variance",
        value: OptionValue::List("V"),
        help: "The Gaussian prior's variance, or several to choose from [default: chosen; none with \
               an L1 penalty]",
        set: |options, variance| add(&mut options.fit.variances, parse(variance, "a number")?),
    },
    NamedOption {
        name: "l1",
        value: OptionValue::List("STRENGTH"),
        help: "An L1 penalty: its strength, several to choose from, or `auto`",
        set: set_l1,
    },
    NamedOption {
        name: "standardize",
        value: OptionValue::Flag,
        help: "Divide every feature by its standard deviation within items",
        set: |options, flag| set_flag(&mut options.fit.standardize, flag),
    },
    NamedOption {
        name: "graft",
        value: OptionValue::Flag,
        help: "Select features by grafting, under an L1 penalty",
        set: |options, flag| {
            if parse(flag, "true or false")? {
                options.fit.use_grafting();
            }
            Ok(())
        },
    },
    NamedOption {
        name: "max-features",
        value: OptionValue::One("N"),
        help: "Select at most N features by grafting",
        set: |options, count| {
            options.fit.use_grafting();
            parse(count, WHOLE).map(|it| options.fit.max_features = it)
        },
    },
    NamedOption {
        name: "folds",
        value: OptionValue::One("K"),
        help: "The number of folds [default: 10]",
        set: |options, count| set(&mut options.fit.folds, parse(count, WHOLE)?),
    },
    NamedOption {
        name: "seed",
        value: OptionValue::One("SEED"),
        help: "Deals the items to the folds [default: 0]",
        set: |options, seed| parse(seed, WHOLE).map(|it| options.fit.seed = it),
    },
    NamedOption {
        name: "max-iterations",
        value: OptionValue::One("N"),
        help: "Stop the optimiser after N iterations [default: 2000]",
        set: |options, count| parse(count, WHOLE).map(|it| options.fit.max_iterations = it),
    },
    NamedOption {
        name: "tolerance",
        value: OptionValue::One("SHARE"),
        help: "Stop it when an iteration improves the objective by less than this share [default: \
               0.000001]",
        set: |options, share| parse(share, "a number").map(|it| options.fit.tolerance = it),
    },
    NamedOption {
        name: "threads",
        value: OptionValue::One("N"),
        help: "How many threads to use; the result is the same [default: one for each core]",
        set: |options, count| set(&mut options.threads, parse(count, POSITIVE)?),
    },
];

/// The second stage.
pub const NEURAL_OPTIONS: &[TrainingOption] = &[
    NamedOption {
        name: "neural",
        value: OptionValue::One("NAME_OR_FOLDER"),
        help: "A neural language model or encoder that rescores the best strings: a folder or a Hugging Face name",
        set: |options, folder| {
            neural(options).folder = folder.into();
            Ok(())
        },
    },
    NamedOption {
        name: "neural-name",
        value: OptionValue::One("NAME"),
        help: "What the model calls it in messages [default: its folder]",
        set: |options, name| parse(name, "a name").map(|it| neural(options).name = it),
    },
    NamedOption {
        name: "neural-best",
        value: OptionValue::One("K"),
        help: "How many distinct strings of an item it sees [default: 12; for an encoder, 6]",
        set: |options, count| set(&mut neural(options).best, parse(count, POSITIVE)?),
    },
    NamedOption {
        name: "neural-items",
        value: OptionValue::One("N"),
        help: "How many items are used to weight it [default: 600; for an encoder, 5000]",
        set: |options, count| set(&mut neural(options).items, parse(count, POSITIVE)?),
    },
    NamedOption {
        name: "neural-cache",
        value: OptionValue::One("FOLDER"),
        help: "Where its results are kept between runs [default: ~/.cache/realrank/neural]",
        set: |options, folder| set(&mut neural(options).cache, folder.into()),
    },
];

fn neural(options: &mut TrainingOptions) -> &mut NeuralOptions {
    options.neural.get_or_insert_default()
}

/// Hosts that have truth values may give those for `auto` and for no penalty.
fn set_l1(options: &mut TrainingOptions, strength: &OsStr) -> Result<()> {
    if strength != "false" {
        let strengths = options.fit.l1.get_or_insert_default();
        if strength != "auto" && strength != "true" {
            strengths.push(parse(strength, "numbers or `auto`")?);
        }
    }
    Ok(())
}

impl Choice for Preset {
    const CHOICES: &[(Self, &str, &str)] = &[
        (
            Self::Default,
            "default",
            "The published templates and those that proved better; without a structure, those of strings",
        ),
        (
            Self::Published,
            "published",
            "Velldal (2008), or Cahill, Forst and Rohrer (2007) for XLE",
        ),
        (
            Self::None,
            "none",
            "Only language models, the word count, consensus and the caller's features",
        ),
    ];
}

impl Choice for Generator {
    const CHOICES: &[(Self, &str, &str)] = &[
        (Self::Ace, "ace", "Local trees with ancestors, but no words"),
        (Self::Lkb, "lkb", "Local trees and words, but no ancestors"),
    ];
}

impl Choice for Objective {
    const CHOICES: &[(Self, &str, &str)] = &[
        (Self::Likelihood, "likelihood", "The summed probability of each item's gold candidates"),
        (Self::Bleu, "bleu", "The expected sentence BLEU against each item's references"),
        (Self::Chrf, "chrf", "The expected sentence chrF against them"),
    ];
}
