use std::process::Command;

use crate::common::Scratch;
use crate::*;

fn model_with(words: &str) -> LanguageModel {
    let entries: Vec<String> = words.split(' ').map(|word| format!("-1 {word}\n")).collect();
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
fn clitics_are_split_off_when_the_vocabulary_lists_them() {
    let sentence = "Kim's dog’s don't n't o'shea it's's a's'b";
    assert_tokens("'s n't", sentence, "kim 's dog 's do n't n't o'shea it's 's a's'b");
    assert_tokens("n't", sentence, "kim's dog’s do n't n't o'shea it's's a's'b");
    assert_tokens("'S N'T", "Kim's can't.", "KIM 'S CA N'T .");
}

const PYTHON_TOKENIZER: &str = r#"
import json, random, re, sys, unicodedata
random.seed(1)
assigned = [chr(c) for c in range(0x110000) if unicodedata.category(chr(c)) not in ("Cn", "Cs", "Co")]
tricky = "aZ9_''’’  \t\x1c\x85.-éßİ\u0301²中"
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
fn splitting_agrees_with_python() {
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
