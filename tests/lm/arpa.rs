//! ARPA as toolkits write it, and as it has broken other readers.

use realrank::ErrorKind;

use crate::common::assert_close;
use crate::*;

pub const CLEAN: &str = "\\data\\\nngram 1=5\nngram 2=3\n\n\
    \\1-grams:\n-3\t<unk>\n-99\t<s>\t-0.5\n-1\t</s>\n-1.25\tdogs\t0.25\n-2\t7\t-0.75\n\n\
    \\2-grams:\n-0.125\t<s> dogs\n-0.5\tdogs 7\n-0.25\t7 </s>\n\n\\end\\\n";

#[test]
fn a_clean_file_scores_by_the_back_off_rule_without_warnings() {
    let (lm, warnings) = try_import(CLEAN).unwrap();
    assert_eq!(warnings, [""; 0]);
    assert_eq!(lm.score("Dogs 7").log10_prob, -0.125 - 0.5 - 0.25);
    assert_eq!(lm.score("7 dogs cats").log10_prob, -2.5 - 2.0 - 2.75 - 1.0);
}

#[test]
fn untidy_files_give_the_same_model() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\t', "  "),
        CLEAN.replace('\n', " \n\n"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        format!("The \\data\\ mark comes first\nngram 1=nr\n\\1-grams:\n{CLEAN}"),
        CLEAN.replace("ngram 1=", "ngram  1=        "),
        CLEAN.replace("gram", "GRAM").replace("data", "DATA").replace("end", "END"),
        CLEAN.replace('.', ","),
        CLEAN.replace("-0.125", "-1.25e-01"),
        CLEAN.replace("-99", "-inf"),
        CLEAN.replace("<unk>", "<UNK>").replace("s>", "S>"),
        CLEAN.replace("<s> dogs", "<s> dogs\t-1.5930591"),
    ];
    let expected = file_bytes(&import(CLEAN));
    for variant in variants {
        assert!(file_bytes(&import(&variant)) == expected, "{variant}");
    }
}

#[test]
fn an_empty_top_order_still_charges_back_offs() {
    let arpa = CLEAN.replace("2=3", "2=3\nngram 3=0").replace("<s> dogs", "<s> dogs\t-1");
    for arpa in [arpa.replace("\\end", "\\3-grams:\n\\end"), arpa] {
        assert_eq!(import(&arpa).score("dogs 7").log10_prob, -0.125 - 1.5 - 0.25);
    }
}

#[test]
fn invisible_characters_are_words() {
    for word in ["\u{b}", "\u{feff}", "\u{a0}", "\u{c}"] {
        let lm = import(&export(&import(
            &CLEAN.replace('7', word).replace(&format!("0.{word}5"), "0.75"),
        )));
        assert_eq!(score_all(&lm, &[format!("dogs {word}")], true)[0].log10_prob, -0.875);
    }
}

#[test]
fn what_is_mended_is_reported() {
    let (lm, warnings) =
        try_import("\\data\\\nngram 1=3\n\\1-grams:\n0.1 a\n-1 b\n-2 b\n\\end\\").unwrap();
    for (warning, part) in warnings.iter().zip(["no <unk>", "no </s>", "above 0", "listed again"]) {
        assert!(warning.contains(part), "{warning}");
    }
    assert_eq!(warnings.len(), 4);
    assert_close(lm.score("a b c").log10_prob, -201.0, 0.0);
}

#[test]
fn a_broken_file_is_refused_with_its_line_and_cause() {
    let cases = [
        (String::new(), "no `\\data\\` line"),
        (format!("iARPA\n{CLEAN}"), "compile-lm"),
        ("\\data\\\n\\end\\".to_owned(), "line 2: no `ngram 1=COUNT`"),
        (CLEAN.replace("\\end\\\n", ""), "cut short"),
        (
            CLEAN.replace("2=3", "2=4"),
            "line 17: the header says `ngram 2=4`, but that section has 3",
        ),
        (CLEAN.replace("1=5", "1=18446744073709551615"), "that section has 5"),
        (CLEAN.replace("2=3", "3=3"), "line 3: expected `ngram 2=COUNT`"),
        (CLEAN.replace("\\2-", "\\3-"), "line 12: expected `\\2-grams:`"),
        (CLEAN.replace("\\end", "\\1-grams:\n\\end"), "line 17: expected `\\end\\`"),
        (CLEAN.replace("dogs 7", "cats 7"), "line 14: the word `cats` is not among"),
        (CLEAN.replace("dogs 7", "dogs"), "line 14: expected a log probability, a 2-gram"),
        (CLEAN.replace("-1.25", "nan"), "line 9: expected a base-10 logarithm, found `nan`"),
        (CLEAN.replace("\t0.25", "\tinf"), "found `inf`"),
    ];
    for (arpa, expected) in cases {
        let message = try_import(&arpa).unwrap_err().to_string();
        assert!(message.starts_with("test.arpa") && message.contains(expected), "{message}");
    }
    let counts: String = (1..=11).map(|order| format!("ngram {order}=0\n")).collect();
    assert_eq!(try_import(&format!("\\data\\\n{counts}")).unwrap_err().kind(), ErrorKind::Limit);
}
