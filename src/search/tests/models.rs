//! Random rankers, with a weight for most features of a list.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;

use super::forests::pick;
use crate::features::LexicalTypes;
use crate::model::{Extractor, Settings, WordCount, Workspace};
use crate::strings::StringTemplate;
use crate::{
    Candidate, DerivationTemplates, ExtraTemplate, ImportOptions, LanguageModel, Model, Ranker,
    RankerBuilder, Templates,
};

const VOCABULARY: &str = "a dog kim do barks loudly at least , . away the - 4 ) \" 犬 猫 が 。";
/// Each changes how the tokenizer treats some neighbours.
const COMPOUNDS: &str =
    "don't n't 's kim's dog's etc. night. night away. well-known 4.5 犬犬 ( 犬猫 猫が 吠えた";

pub(super) fn random_ranker(rng: &mut Rng, list: &[Candidate<'_>]) -> RankerBuilder {
    let mut builder = Ranker::builder().model(random_model(rng, list));
    for _ in 0..rng.usize(..3) {
        builder = builder.lm(random_lm(rng, list)).lm_weight(pick(rng, &[0.7, -0.3]));
    }
    builder.tokenized(rng.usize(..5) == 0).per_word(rng.usize(..5) == 0)
}

fn random_templates(rng: &mut Rng) -> DerivationTemplates {
    DerivationTemplates {
        grandparenting: rng.usize(..6),
        local_trees: rng.usize(..4) > 0,
        active_edges: rng.usize(..3) == 0,
        constituent_weight: rng.u8(..3),
        type_ngrams: rng.usize(..5),
        entry_ngrams: rng.usize(..4),
        extras: ExtraTemplate::ALL.into_iter().filter(|_| rng.bool()).collect(),
        by_entry: rng.usize(..4) == 0,
        fold_case: rng.bool(),
        normalize_unicode: true,
        only_what_ace_applies: rng.usize(..6) == 0,
    }
}

fn random_model(rng: &mut Rng, list: &[Candidate<'_>]) -> Model {
    let settings = Settings {
        templates: match list[0].structure {
            Some(_) => Templates::Derivation(random_templates(rng)),
            None => Templates::NoStructure,
        },
        string_templates: StringTemplate::ALL.into_iter().filter(|_| rng.bool()).collect(),
        ..Settings::default()
    };
    let mut text = format!("# realrank settings: {}\n", serde_json::to_string(&settings).unwrap());
    // Short names only make a model whose local trees are narrower than some rules.
    let most_symbols = pick(rng, &[5, usize::MAX, usize::MAX]);
    // Few different weights make ties.
    let steps = pick(rng, &[1, 1000, 1000]);
    let names = feature_names(settings, list).into_iter().chain(["word-count".to_owned()]);
    for name in names.filter(|name| name.split(' ').count() <= most_symbols) {
        writeln!(text, "{} {name}", f64::from(rng.i32(-steps..=steps)) / f64::from(steps)).unwrap();
    }
    let text = Box::new(std::io::Cursor::new(text));
    Model::import_from(text, Path::new("random"), &ImportOptions::default()).unwrap().0
}

fn feature_names(settings: Settings, list: &[Candidate<'_>]) -> BTreeSet<String> {
    let extractor = Extractor {
        templates: settings.templates,
        string_templates: settings.string_templates,
        lms: Vec::new(),
        word_count: WordCount::NotNeeded,
        uses_base: false,
    };
    let mut names = BTreeSet::new();
    let workspace = &mut Workspace::<true>::default();
    let extracted = extractor.extract(
        list,
        LexicalTypes::NONE,
        false,
        &Default::default(),
        workspace,
        |chunk| {
            names.extend((0..chunk.tally.counts().len()).map(|index| {
                let mut name = String::new();
                chunk.tally.spell(index, &mut name);
                name
            }));
            Ok(())
        },
    );
    extracted.unwrap();
    names
}

/// It lists the n-grams of some of the list's strings, so that long contexts matter.
fn random_lm(rng: &mut Rng, list: &[Candidate<'_>]) -> LanguageModel {
    let compounds: Vec<_> = COMPOUNDS.split(' ').filter(|_| rng.bool()).collect();
    let words = VOCABULARY.split(' ').chain(compounds).chain(["<s>", "</s>", "<unk>"]);
    let unigrams: BTreeSet<String> = words.map(str::to_owned).collect();
    let seed = rng.u64(..);
    let splitter = lm_of(seed, std::slice::from_ref(&unigrams));
    let mut ngrams = vec![unigrams];
    let sentences = list.iter().filter(|_| rng.bool()).map(|candidate| {
        let words = splitter.tokenize(candidate.string.unwrap());
        [vec!["<s>".to_owned()], words, vec!["</s>".to_owned()]].concat()
    });
    let sentences: Vec<_> = sentences.collect();
    for order in 2..rng.usize(2..7) {
        let windows = sentences.iter().flat_map(|words| words.windows(order));
        let known = windows.filter(|words| words.iter().all(|word| ngrams[0].contains(word)));
        ngrams.push(known.map(|words| words.join(" ")).collect());
    }
    ngrams.retain(|of_one_order| !of_one_order.is_empty());
    lm_of(seed, &ngrams)
}

fn lm_of(seed: u64, ngrams: &[BTreeSet<String>]) -> LanguageModel {
    let rng = &mut Rng::with_seed(seed);
    let mut arpa = "\\data\\\n".to_owned();
    for (lower, all) in ngrams.iter().enumerate() {
        writeln!(arpa, "ngram {}={}", lower + 1, all.len()).unwrap();
    }
    for (lower, all) in ngrams.iter().enumerate() {
        writeln!(arpa, "\n\\{}-grams:", lower + 1).unwrap();
        for ngram in all {
            let (log10_prob, backoff) = (-0.1 - 3.0 * rng.f32(), -0.1 - rng.f32());
            let backoff =
                if lower + 1 < ngrams.len() { format!("\t{backoff}") } else { String::new() };
            writeln!(arpa, "{log10_prob}\t{ngram}{backoff}").unwrap();
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, arpa + "\n\\end\\\n").unwrap();
    LanguageModel::open_any(file.path(), false).unwrap().0
}
