//! The ranker's options by name. The command, the C ABI and every binding take them from here.

use std::ffi::OsStr;
use std::path::Path;

use super::builder::{RankerBuilder, Source};
use crate::Result;
use crate::base::options::{self, NamedOption, OptionValue, add, parse, set, set_flag};

/// One option of the ranker.
pub type RankerOption = NamedOption<RankerBuilder>;

/// Every option, in the order of the command's help.
pub const RANKER_OPTIONS: &[RankerOption] = &[
    RankerOption {
        name: "model",
        value: OptionValue::One("FILE"),
        help: "A model file, a .mem file, a list of weights, or `starter` for the built-in one",
        set: |builder, path| {
            builder.is_starter = path == "starter" && !Path::new(path).is_file();
            set(&mut builder.model, Source::Path(path.into()))
        },
    },
    RankerOption {
        name: "starter",
        value: OptionValue::Flag,
        help: "Rank with the built-in starter, in place of a model",
        set: |builder, flag| set_flag(&mut builder.is_starter, flag),
    },
    RankerOption {
        name: "lexicon",
        value: OptionValue::Many("FILE"),
        help: "Lexical types for a .mem file: a table, TDL files or a grammar's top file; may be \
               repeated",
        set: |builder, path| add(&mut builder.lexicons, path.into()),
    },
    RankerOption {
        name: "encoding",
        value: OptionValue::One("NAME"),
        help: "The encoding of a .mem file, a list of weights and the lexicons, such as latin1",
        set: |builder, name| set(&mut builder.encoding, parse(name, "a name")?),
    },
    RankerOption {
        name: "lm",
        value: OptionValue::Many("FILE"),
        help: "A language model file or an ARPA file; may be repeated",
        set: |builder, path| add(&mut builder.lms, Source::Path(path.into())),
    },
    RankerOption {
        name: "lm-weight",
        value: OptionValue::One("W"),
        help: "The weight of ln P from a language model that the model was not trained with",
        set: |builder, weight| set(&mut builder.lm_weight, parse(weight, "a number")?),
    },
    RankerOption {
        name: "consensus",
        value: OptionValue::Flag,
        help: "Rank by each candidate's expected chrF against its list (minimum Bayes risk)",
        set: |builder, flag| set_flag(&mut builder.consensus.is_asked_for, flag),
    },
    RankerOption {
        name: "consensus-weight",
        value: OptionValue::One("W"),
        help: "The weight of that chrF, from 0 to 100 [default: as trained, or 1 without a model]",
        set: |builder, weight| set(&mut builder.consensus.weight, parse(weight, "a number")?),
    },
    RankerOption {
        name: "base-weight",
        value: OptionValue::One("W"),
        help: "The weight of the base scores, such as a decoder's totals [default: as trained, else 1]",
        set: |builder, weight| set(&mut builder.base_weight, parse(weight, "a number")?),
    },
    RankerOption {
        name: "tokenized",
        value: OptionValue::Flag,
        help: "Split strings at white space only",
        set: |builder, flag| set_flag(&mut builder.tokenized, flag),
    },
    RankerOption {
        name: "per-word",
        value: OptionValue::Flag,
        help: "Rank by the score per word, for candidates that differ in content",
        set: |builder, flag| set_flag(&mut builder.per_word, flag),
    },
    RankerOption {
        name: "search-limit",
        value: OptionValue::One("STEPS"),
        help: "The most work for the search of one forest [default: 10000000]",
        set: |builder, steps| set(&mut builder.search_limit, parse(steps, "a whole number")?),
    },
    RankerOption {
        name: "neural",
        value: OptionValue::One("NAME_OR_FOLDER"),
        help: "A neural language model that rescores the best strings: a folder or a Hugging Face name",
        set: |builder, folder| set(&mut builder.neural, Source::Path(folder.into())),
    },
    RankerOption {
        name: "neural-weight",
        value: OptionValue::One("W"),
        help: "The weight of its ln P [default: as fitted for the model or the starter, else 1]",
        set: |builder, weight| set(&mut builder.cascade.weight, parse(weight, "a number")?),
    },
    RankerOption {
        name: "neural-best",
        value: OptionValue::One("K"),
        help: "How many distinct strings it sees at most [default: as trained, else 12, or all without a model]",
        set: |builder, count| set(&mut builder.cascade.best, parse(count, "a whole number")?),
    },
    RankerOption {
        name: "neural-margin",
        value: OptionValue::One("M"),
        help: "How far behind the best score those may be; `inf` takes no shortcut [default: as fitted, else 6 times the weight, or none without a model]",
        set: |builder, margin| set(&mut builder.cascade.margin, parse(margin, "a number")?),
    },
    RankerOption {
        name: "threads",
        value: OptionValue::One("N"),
        help: "How many threads the neural model uses [default: one for each core]",
        set: |builder, count| set(&mut builder.threads, parse(count, "a whole number above 0")?),
    },
];

impl RankerBuilder {
    /// Sets an option by the name and with the value that the command takes, such as `lm-weight`.
    /// A flag's value is `true` or `false`. Paths are opened by [`Self::build`].
    pub fn option(mut self, name: &str, value: impl AsRef<OsStr>) -> Result<Self> {
        self.set_option(name, value.as_ref())?;
        Ok(self)
    }

    pub(crate) fn set_option(&mut self, name: &str, value: &OsStr) -> Result<()> {
        options::find(RANKER_OPTIONS, "the ranker", name)?.apply(self, value)
    }
}
