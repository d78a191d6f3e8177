use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use realrank::lm::{EstimateOptions, LanguageModel};

use crate::common::assert_close;
use crate::plain::PlainModel;
use crate::*;

/// N-grams at random, so that many lack their context or their suffix, and the last word is unknown.
fn random_arpa(random: &mut Rng, order: usize) -> String {
    let mut sections = vec![BTreeSet::new(); order];
    let words = WORDS[..WORDS.len() - 1].iter().chain(&["<unk>", "<s>", "</s>"]);
    sections[0].extend(words.map(|word| word.to_string()));
    for _ in 0..40 {
        let sentence =
            format!("<s> {} </s>", random_sentence(random, 12)).replace(" c ", " <unk> ");
        let words: Vec<&str> = sentence.split_whitespace().filter(|&word| word != "c").collect();
        for length in 2..=order {
            let ngrams = words.windows(length).filter(|_| random.bool());
            sections[length - 1].extend(ngrams.map(|ngram| ngram.join(" ")));
        }
    }
    let mut arpa = "\\data\\\n".to_owned();
    for (length, section) in (1..).zip(&sections) {
        writeln!(arpa, "ngram {length}={}", section.len()).unwrap();
    }
    for (length, section) in (1..).zip(&sections) {
        writeln!(arpa, "\\{length}-grams:").unwrap();
        for ngram in section {
            writeln!(arpa, "{}\t{ngram}\t{}", -2.0 - random.f32(), 0.2 - random.f32()).unwrap();
        }
    }
    arpa + "\\end\\\n"
}

/// Variations on a few sentences, as a generator makes them, and some repeats.
fn candidates(random: &mut Rng, count: usize) -> Vec<String> {
    let parts: Vec<String> = (0..6).map(|_| random_sentence(random, 6)).collect();
    let gaps = [" ", " ", " ", "  ", "\t", " \r\n"];
    let mut part = || parts[random.usize(..parts.len())].clone() + gaps[random.usize(..gaps.len())];
    (0..count).map(|_| [part(), part(), part()].concat().trim_end_matches(' ').to_owned()).collect()
}

#[test]
fn every_order_agrees_with_the_plain_scorer_before_and_after_export() {
    let mut random = Rng::with_seed(1);
    for order in 1..=10 {
        let arpa = random_arpa(&mut random, order);
        let (lm, plain) = (import(&arpa), PlainModel::new(&arpa));
        let sentences = candidates(&mut random, 150);
        let scores = score_all(&lm, &sentences, true);
        for (sentence, score) in sentences.iter().zip(&scores) {
            assert_close(score.log10_prob, plain.score(sentence), 1e-4);
            assert_eq!(score.words as usize, sentence.split_whitespace().count());
            let unknown = sentence.split_whitespace().filter(|&word| word == "c");
            assert_eq!(score.unknown_words as usize, unknown.count());
        }
        let again = import(&export(&lm));
        assert_eq!(score_all(&again, &sentences, true), scores);
        assert_eq!(again.identity(), lm.identity());
    }
}

#[test]
fn a_sentence_gets_the_same_bits_alone_as_in_any_list() {
    let mut random = Rng::with_seed(2);
    for order in [1, 2, 3, 4, 7] {
        let lm = import(&random_arpa(&mut random, order));
        // The unrelated sentences take several batches.
        let mut sentences: Vec<String> = random_text(3, 3000).lines().map(String::from).collect();
        for _ in 0..20 {
            sentences.extend(candidates(&mut random, 60));
        }
        let alone: Vec<_> = sentences.iter().map(|sentence| lm.score(sentence)).collect();
        assert_eq!(score_all(&lm, &sentences, false), alone);
        for (list, expected) in sentences.chunks(60).zip(alone.chunks(60)) {
            assert_eq!(score_all(&lm, list, true), expected);
        }
    }
}

#[test]
fn a_sentence_longer_than_a_batch_is_scored_whole() {
    let mut random = Rng::with_seed(6);
    let long = random_text(7, 2000).replace('\n', " ");
    for order in [1, 2, 5] {
        let arpa = random_arpa(&mut random, order);
        let lm = import(&arpa);
        let scores = score_all(&lm, &["a b", "a b", &long, "b", "a b", "b"], true);
        assert_close(scores[2].log10_prob, PlainModel::new(&arpa).score(&long), 1e-2);
        assert_eq!(scores[2].words as usize, long.split_whitespace().count());
        assert_eq!(
            [scores[1], scores[4], scores[5]],
            ["a b", "a b", "b"].map(|text| lm.score(text))
        );
    }
}

#[test]
fn threads_get_the_same_bits() {
    let mut random = Rng::with_seed(4);
    let lm = import(&random_arpa(&mut random, 4));
    let sentences = candidates(&mut random, 300);
    let expected = score_all(&lm, &sentences, false);
    std::thread::scope(|scope| {
        for _ in 0..24 {
            scope.spawn(|| assert_eq!(score_all(&lm, &sentences, false), expected));
        }
    });
}

#[test]
fn markers_in_the_text_are_not_charged_twice_or_free() {
    let lm = estimate(&random_text(5, 50), EstimateOptions::default());
    let scores =
        score_all(&lm, &["a b", "<s> a b </s>", "a <s> b", "a unheard b", "", "<s> </s>"], true);
    assert_eq!((scores[0], scores[2], scores[4]), (scores[1], scores[3], scores[5]));
    assert_eq!(score_all(&lm, &[""; 0], true), []);
}

#[test]
fn words_that_differ_only_in_control_characters_are_told_apart() {
    let arpa = "\\data\\\nngram 1=5\n\\1-grams:\n-9 <unk>\n0 </s>\n-1 a\n-2 a\0\n-3 \0a\n\\end\\";
    let scores = score_all(&import(arpa), &["a", "a\0", "\0a", "a\0\0", "\0"], true);
    let found: Vec<f64> = scores.iter().map(|score| score.log10_prob).collect();
    assert_eq!(found, [-1.0, -2.0, -3.0, -9.0, -9.0]);
}

#[test]
fn the_identity_follows_ngrams_values_and_settings_but_not_their_order() {
    let arpa =
        |body: &str| format!("\\data\\\nngram 1=2\nngram 2=1\n\\1-grams:\n{body}\n\\end\\\n");
    let identity = |body: &str| import(&arpa(body)).identity();
    let base = "-1 a -0.5\n-2 b\n\\2-grams:\n-1 a b";
    assert_eq!(identity(base), identity("-2 b -0\n-1 a -0.5\n\\2-grams:\n-1.0 a b"));
    for (from, to) in [("a b", "b a"), ("-0.5", "-0.6"), ("-2", "-3"), ("b", "c")] {
        assert_ne!(identity(base), identity(&base.replace(from, to)), "{from}");
    }
    let scratch = common::Scratch::new();
    let path = scratch.write("x.arpa", arpa(base));
    let (tokenized, _) = LanguageModel::open_any(path.as_ref(), true).unwrap();
    assert_ne!(identity(base), tokenized.identity());
}
