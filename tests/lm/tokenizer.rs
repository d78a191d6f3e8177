use std::process::Command;

use crate::common::Scratch;
use crate::*;

/// A model of unigrams. Each has the log10 probability -1, or the one after its `=`.
fn model_with(words: &str) -> LanguageModel {
    let entry = |word: &str| {
        let (word, log10_prob) = word.split_once('=').unwrap_or((word, "-1"));
        format!("{log10_prob} {word}\n")
    };
    let entries: Vec<String> = words.split(' ').map(entry).collect();
    import(&format!("\\data\\\nngram 1={}\n\\1-grams:\n{}\\end\\", entries.len(), entries.concat()))
}

#[track_caller]
fn assert_tokens(vocabulary: &str, sentence: &str, expected: &str) {
    assert_eq!(model_with(vocabulary).tokenize(sentence).join(" "), expected);
}

#[test]
fn text_is_split_into_words_and_marks() {
    let sentence = "\"Rock'n'roll isn’t dead,\"\u{a0}said 'Åse_2'--twice...";
    assert_tokens("a B", sentence, "\" Rock'n'roll isn’t dead , \" said ' Åse_2 ' - - twice . . .");
}

#[test]
fn case_follows_the_vocabulary_markers_aside() {
    assert_tokens("<UNK> [NOISE] dog", "Große Dogs", "große dogs");
    assert_tokens("<s> </s> <unk> DOG", "Große Dogs", "GROSSE DOGS");
    assert_tokens("Dog dog", "Große Dogs", "Große Dogs");
}

#[test]
fn placeholders_in_a_lower_case_vocabulary_do_not_hide_its_words() {
    let vocabulary = "the u.s. dogs saw well-known N I -LRB-";
    let tokens = "the u.s. -LRB- N , I ) well-known -LRB-";
    assert_tokens(vocabulary, "The U.S. (N, I) Well-Known -LRB-", tokens);
    let options = EstimateOptions { keep_case: true, ..Default::default() };
    assert_eq!(estimate("the dogs I saw", options).score("The dogs").unknown_words, 1);
}

#[test]
fn clitics_are_split_off_when_the_vocabulary_lists_them() {
    let sentence = "Kim's dog’s don't n't o'shea a's'b";
    assert_tokens("'s n't", sentence, "kim 's dog 's do n't n't o'shea a's'b");
    assert_tokens("n't", sentence, "kim's dog’s do n't n't o'shea a's'b");
    assert_tokens("'S N'T", "Kim's can't.", "KIM 'S CA N'T .");
    assert_tokens("'ll 'm 've n't", "We'll, I'm shouldn't've", "we 'll , i 'm should n't 've");
    assert_tokens("'t n't=-7", "don't", "don 't");
    assert_tokens("l' qu' aujourd'hui", "L’eau qu'il aujourd’hui", "l' eau qu' il aujourd'hui");
    assert_tokens("it's it=-2 's=-2", "It's it 's", "it's it 's");
}

#[test]
fn words_with_punctuation_are_reached_also_beside_punctuation() {
    let vocabulary = "well-known well known - 3.5 3 5 u.s. 10,000 at&t c++ ... -- . , ( ) <NUM>";
    assert_tokens(vocabulary, "Well-known, (U.S.) 3.5.", "well-known , ( u.s. ) 3.5 .");
    assert_tokens(vocabulary, "AT&T--10,000...C++!", "at&t -- 10,000 ... c++ !");
    assert_tokens(vocabulary, "known-well 5.3 <NUM> u.s. .", "known - well 5 . 3 <NUM> u.s. .");
}

#[test]
fn an_unknown_compound_is_one_word_where_the_vocabulary_has_compounds() {
    assert_tokens("well-known known 3.5", "little-known-yet, 4.5.", "little-known-yet , 4.5 .");
    assert_tokens("well known -", "little-known 4.5", "little - known 4 . 5");
}

#[test]
fn a_rare_slip_in_the_vocabulary_does_not_capture_an_ending() {
    let vocabulary = "night night.=-8 . do n't don't=-8 etc=-5 etc.=-3";
    assert_tokens(vocabulary, "Don't night.\"", "do n't night . \"");
    assert_tokens(vocabulary, "night. etc.", "night. etc.");
}

#[test]
fn escapes_and_either_apostrophe_are_reached() {
    let moses = "don &apos;t &quot; at&amp;t -lrb- -rrb-";
    let tokens = "&quot; don &apos;t -lrb- at&amp;t -rrb-";
    assert_tokens(moses, "\"Don’t (AT&T)", tokens);
    assert_tokens(moses, tokens, tokens);
    assert_tokens("don't it’s", "don’t it's", "don't it’s");
}

#[test]
fn another_tokenizers_clitics_and_escapes_reach_a_plain_vocabulary() {
    let vocabulary = "i don't don do know \" ( ) ' t & s";
    for sentence in ["I do n't know", "I don 't know", "I don &apos;t know"] {
        assert_tokens(vocabulary, sentence, "i don't know");
    }
    assert_tokens(vocabulary, "-LRB- &quot; I &amp; i &apos;s -RRB-", "( \" i & i ' s )");
}

#[test]
fn marks_belong_to_their_word() {
    for sentence in ["किताब मेज़ पर है", "தமிழ் மொழி", "كَتَبَ שָׁלוֹם", "می\u{200c}خواهم", "❤\u{fe0f} a"]
    {
        let lm = estimate(sentence, EstimateOptions::default());
        assert_eq!(lm.tokenize(sentence).join(" "), sentence);
        assert_eq!(lm.score(sentence).unknown_words, 0);
    }
}

#[test]
fn every_encoding_of_a_letter_is_the_same() {
    let spellings = [
        ["việt", "vie\u{323}\u{302}t", "viê\u{323}t"],
        ["मे\u{95b}", "मेज\u{93c}", "मे\u{95b}"],
        ["한", "\u{1112}\u{1161}\u{11ab}", "하\u{11ab}"],
        ["がき", "か\u{3099}き", "がき"],
        ["à-côté", "a\u{300}-co\u{302}te\u{301}", "à-co\u{302}té"],
    ];
    for forms in spellings {
        for listed in forms {
            let imported = model_with(&format!("{listed} é"));
            let built = estimate(listed, EstimateOptions::default());
            for form in forms {
                assert_eq!(imported.tokenize(&form.to_uppercase()), [listed]);
                assert_eq!(score_all(&imported, &[form], true)[0].unknown_words, 0);
                assert_eq!(built.score(form), built.score(listed));
                assert_eq!(built.score(form).unknown_words, 0);
            }
        }
    }
}

#[test]
fn a_vocabulary_that_was_cut_at_marks_is_reached() {
    assert_tokens("क \u{93f} त \u{93e} ब é", "किताब e\u{301}", "क \u{93f} त \u{93e} ब é");
    assert_tokens("cafe \u{301}", "Café", "cafe \u{301}");
}

#[test]
fn scripts_without_spaces_are_split_into_characters() {
    assert_tokens("a", "iPhoneを2台、買った。", "iphone を 2 台 、 買 っ た 。");
    assert_tokens("a", "ที่นี่\u{200b}ดี 한국어", "ที่ นี่ ดี 한국어");
    let lm = estimate("我喜欢猫。\n他喜欢狗。\n我有狗。", EstimateOptions::default());
    let [right, wrong] = ["他喜欢猫。", "猫欢他喜。"].map(|sentence| lm.score(sentence));
    assert!(right.log10_prob > wrong.log10_prob + 3.0 && right.unknown_words == 0);
}

#[test]
fn characters_are_joined_into_the_words_of_a_vocabulary() {
    assert_tokens(
        "研究 研究生=-3 生命 命=-3 起源 t恤",
        "研究生命起源鬱T恤",
        "研究 生命 起源 鬱 t恤",
    );
    assert_tokens("研究 研究生=-3 生命 命=-3", "研究生 命", "研究生 命");
    assert_tokens("ฉัน กิน ข้าว", "ฉันกินข้าว", "ฉัน กิน ข้าว");
    assert_eq!(model_with("研究").tokenize(&"研究。".repeat(3000)).concat(), "研究。".repeat(3000));
}

#[test]
fn markers_in_training_text_are_markers() {
    for tokenized in [false, true] {
        let options = EstimateOptions { tokenized, ..Default::default() };
        let expected = estimate("a <unk> b\nb a", options.clone());
        assert_eq!(expected.ngram_counts()[0], 5);
        for text in ["<s>a <unk> b</s>\n<S> b a </S>", "<s> a <UNK> b </s> <s> b a </s>"] {
            assert!(
                file_bytes(&estimate(text, options.clone())) == file_bytes(&expected),
                "{text}"
            );
        }
        assert_eq!(expected.score("<S>a <Unk> b</S>"), expected.score("a xqzt b"));
    }
    assert_tokens("A", "(<unk>), a<b", "( <unk> ) , A < B");
}

/// Whatever a vocabulary holds, splitting loses nothing, and known words with spaces between them
/// stay as they are.
#[test]
fn random_vocabularies_are_reached() {
    let letters: Vec<char> = "abn1t'-.,<>é猫がि".chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let word =
            |_| (0..random.usize(1..5)).map(|_| letters[random.usize(..letters.len())]).collect();
        let words: Vec<String> = (0..30).map(word).collect();
        let lm = model_with(&words[..20].join(" "));
        assert_eq!(lm.tokenize(&words[..20].join(" ")), words[..20]);
        assert_eq!(lm.tokenize(&words.concat()).concat(), words.concat());
    }
}

const PYTHON_TOKENIZER: &str = r#"
import json, random, re, sys, unicodedata
random.seed(1)
left_out = ("Cn", "Cs", "Co", "Cf", "Mn", "Mc", "Me")
assigned = [chr(c) for c in [*range(0xe00), *range(0x1d00, 0x3000)]]
assigned = [c for c in assigned if unicodedata.category(c) not in left_out]
assigned = [c for c in assigned if unicodedata.is_normalized("NFC", c)]
tricky = "aZ9_''’’  \t\x1c\x85.-éß²"
lines = ["x".join(assigned[at:at + 200]) for at in range(0, len(assigned), 200)]
cased = ["".join(random.choices(tricky, k=random.randrange(12))) for _ in range(20000)]
cased.append("ΟΔΟΣ ΣΟΦΙΑΣ, Σ")
split = re.compile(r"\w+(?:['’]\w+)*|[^\w\s]").findall
cases = [(0, s, split(s)) for s in lines + cased]
cases += [(1, s, split(s.lower())) for s in cased] + [(2, s, split(s.upper())) for s in cased]
json.dump(cases, open(sys.argv[1], "w"))
"#;

#[test]
#[ignore = "needs Python"]
fn splitting_agrees_with_python_on_spaced_scripts_without_marks() {
    let scratch = Scratch::new();
    let path = scratch.path("cases.json");
    assert!(
        Command::new("python3").args(["-c", PYTHON_TOKENIZER, &path]).status().unwrap().success()
    );
    let cases: Vec<(usize, String, Vec<String>)> =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let models = ["a A", "a", "A"].map(model_with);
    assert!(cases.len() > 60_000);
    for (model, sentence, expected) in cases {
        assert_eq!(models[model].tokenize(&sentence), expected, "{sentence:?}");
    }
}
