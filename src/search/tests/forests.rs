//! Random forests, small enough to unpack.

use fastrand::Rng;

use crate::{Alternative, Forest, ForestWord};

const MOST_TREES: f64 = 150.0;
const PLAIN: &[&str] =
    &["a", "dog", "Kim", "do", "barks", "loudly", "at least", "dog,", ",", "away."];
/// What tokenizers join, split or drop according to its neighbours.
const AWKWARD: &[&str] = &[
    "n't",
    "'s",
    "’s",
    "&apos;s",
    "n",
    "'t",
    "etc.",
    "night.",
    ".",
    ")",
    "(",
    "</",
    "b>",
    "</b>",
    "an",
    "-",
    "well-",
    "known",
    "4",
    "5",
    "<s>",
    "</s>",
    "",
    " ",
    " a ",
    "_",
    "\u{301}",
    "\"",
    "a ; b : c",
    "犬",
    "ΟΔΟΣ",
    "-LRB-",
];
/// Words of scripts without spaces, and what is written among them.
const UNSPACED: &[&str] = &[
    "犬",
    "犬犬",
    "猫",
    "猫が",
    "か",
    "\u{3099}",
    "吠えた",
    "，",
    "。",
    "「",
    "น้ำ",
    "Kim",
    "5",
    ",",
];

pub(super) fn with_derivations(rng: &mut Rng) -> Forest {
    small(rng, |rng| {
        let language = Language::new(rng);
        let mut nodes: Vec<Vec<Alternative>> = Vec::new();
        for node in 0..rng.usize(1..14) {
            let alternatives = (0..pick(rng, &[1, 1, 2, 2, 3])).map(|_| {
                if node < 2 || rng.usize(..node) < 2 {
                    return Alternative::Word(language.entry(rng));
                }
                let name = pick(rng, &["subjh", "hcomp", "HCOMP", "adjn", "odd (rule)"]);
                let daughters = (0..pick(rng, &[1, 1, 2, 2, 2, 2, 3, 5]))
                    .map(|_| if rng.bool() { node - 1 } else { rng.usize(..node) });
                Alternative::Rule { name: Some(name.into()), daughters: daughters.collect() }
            });
            nodes.push(alternatives.collect());
        }
        nodes
    })
}

/// Sentences long enough for marks to be far apart, bracketed at random.
pub(super) fn of_words(rng: &mut Rng) -> Forest {
    sentences(rng, Language::new)
}

pub(super) fn without_spaces(rng: &mut Rng) -> Forest {
    sentences(rng, Language::without_spaces)
}

fn sentences(rng: &mut Rng, language: fn(&mut Rng) -> Language) -> Forest {
    small(rng, |rng| {
        let (language, length) = (language(rng), rng.usize(1..50));
        let has_few_marks = rng.bool() && language.joining < 0.5;
        let mut nodes: Vec<Vec<Alternative>> = Vec::new();
        for _ in 0..length {
            let count = if rng.usize(..length) < 5 { 2 } else { 1 };
            let words = (0..count).map(|_| match has_few_marks && rng.usize(..6) > 0 {
                true => ForestWord {
                    surface: Some(pick(rng, &PLAIN[..6]).into()),
                    ..ForestWord::default()
                },
                false => language.word(rng),
            });
            nodes.push(words.map(Alternative::Word).collect());
        }
        let mut row: Vec<usize> = (0..length).collect();
        while row.len() > 1 {
            let start = rng.usize(..row.len() - 1);
            let end = row.len().min(start + pick(rng, &[2, 2, 2, 3, 12]));
            let daughters = row.splice(start..end, [nodes.len()]).collect();
            nodes.push(vec![Alternative::Rule { name: None, daughters }]);
        }
        nodes
    })
}

fn small(rng: &mut Rng, nodes: impl Fn(&mut Rng) -> Vec<Vec<Alternative>>) -> Forest {
    let forests = std::iter::repeat_with(|| Forest::new(nodes(rng)));
    let is_short = |forest: &Forest| forest.unpack().unwrap().all(|tree| tree.subtrees.len() < 100);
    forests.flatten().find(|forest| forest.tree_count() <= MOST_TREES && is_short(forest)).unwrap()
}

/// A forest has few different words, so that every way for them to meet is likely.
struct Language {
    words: Vec<&'static str>,
    /// The chance that a word joins a neighbour.
    joining: f64,
}

impl Language {
    fn new(rng: &mut Rng) -> Self {
        let mut words: Vec<_> = (0..rng.usize(1..8)).map(|_| pick(rng, PLAIN)).collect();
        words.extend((0..rng.usize(..5)).map(|_| pick(rng, AWKWARD)));
        Self { words, joining: pick(rng, &[0.0, 0.0, 0.03, 0.2]) }
    }

    fn without_spaces(rng: &mut Rng) -> Self {
        let words = (0..rng.usize(2..9)).map(|_| pick(rng, UNSPACED)).collect();
        Self { words, joining: pick(rng, &[0.7, 1.0, 1.0]) }
    }

    fn word(&self, rng: &mut Rng) -> ForestWord {
        ForestWord {
            surface: Some(pick(rng, &self.words).into()),
            initial: rng.bool().then(|| pick(rng, &["The", "A"]).into()),
            no_space_before: rng.f64() < self.joining,
            no_space_after: rng.f64() < self.joining,
            ..ForestWord::default()
        }
    }

    fn entry(&self, rng: &mut Rng) -> ForestWord {
        ForestWord {
            entry: Some(pick(rng, &["dog_n1", "dog_v1", "a_det", "odd|entry"]).into()),
            lexical_type: Some(pick(rng, &["n_-_c_le", "n_pp_le", "v_-_le"]).into()),
            form: rng.bool().then(|| pick(rng, PLAIN).to_uppercase()),
            ..self.word(rng)
        }
    }
}

pub(super) fn pick<Value: Copy>(rng: &mut Rng, values: &[Value]) -> Value {
    values[rng.usize(..values.len())]
}
