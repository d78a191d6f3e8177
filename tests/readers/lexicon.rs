use std::collections::BTreeMap;
use std::path::PathBuf;

use realrank::files::write_file;
use realrank::tree::lexicon;

use crate::common::{Scratch, shared};
use crate::python;

pub const TDL: &str = r#"; old := comment.
#| gone := block.
|#
%(letter-set (!s abc]"))
Dog_N1 := N_-_C_le & [ ORTH < "dog.", "\"]" . #rest >, A.B 'sym, C <! x, ... !> ].
doc := """A "quoted". docstring""" [ F ^[a".$ ] & #tag & first & second """more""".
old :< "documentation" older.
plural := %suffix (!s !ss) (* ])
  rule.
dog_n1 :+ extension & [ F g ].
，_c_1 := 逗号.
"#;

fn read(paths: &[&str]) -> realrank::Result<BTreeMap<String, String>> {
    lexicon::read(&paths.iter().map(PathBuf::from).collect::<Vec<_>>(), Default::default())
}

fn listing(paths: &[&str]) -> String {
    let pairs = read(paths).unwrap().into_iter().map(|(entry, kind)| format!("{entry}={kind}"));
    pairs.collect::<Vec<_>>().join(" ")
}

#[test]
fn an_entry_has_its_first_type_outside_brackets() {
    let scratch = Scratch::new();
    let expected = "doc=first dog_n1=N_-_C_le old=older plural=rule ，_c_1=逗号";
    assert_eq!(listing(&[&scratch.write("a.tdl", TDL)]), expected);
    assert_eq!(listing(&[&scratch.write("a.txt", TDL.replace('\n', "\r\n"))]), expected);
}

#[test]
fn tables_read_however_they_are_separated_and_later_files_win() {
    let scratch = Scratch::new();
    let first = scratch.write("a.tsv", "\u{feff}# made by hand\r\nA\tX\r\n\r\nb  y\t\n\"c\",\"z\"");
    let second = scratch.write("b.tdl", "a := newer.");
    assert_eq!(listing(&[&first]), "a=X b=y c=z");
    assert_eq!(listing(&[&first, &second]), "a=newer b=y c=z");
}

#[test]
fn further_columns_are_ignored() {
    let scratch = Scratch::new();
    for table in ["a\tx\tice cream\t3\nb\ty\n", "a,x,\"ice, cream\"\nb,y,\n", "a\t\tx\nb\ty\n"] {
        assert_eq!(listing(&[&scratch.write("table", table)]), "a=x b=y", "{table}");
    }
}

#[test]
fn a_top_file_gives_only_its_lexical_blocks() {
    let scratch = Scratch::new();
    let top = scratch.write(
        "english.tdl",
        r#":begin :type. :include "never-opened". type := *top*. :end :type.
        :begin :instance :status lex-entry. :include "lex/main". :end :instance.
        :begin :instance :status rule. subjh := rule. :end :instance.
        :begin :instance :status generic-lex-entry. :include "gle.tdl". :end :instance.
        :begin :instance. root := sign. :end :instance."#,
    );
    scratch.write("lex/main.tdl", r#"a := early. :include "more". b := late."#);
    scratch.write("lex/more.tdl", r#"a := middle. b := middle. :include "main"."#);
    let generics = PathBuf::from(scratch.path("gle.tdl.gz"));
    write_file(&generics, |out| Ok(out.write_all(b"c := generic.")?)).unwrap();
    let config = scratch.write("ace/config.tdl", "grammar-top := \"../english.tdl\".\nx := y.");
    assert_eq!(listing(&[&top]), "a=middle b=late c=generic");
    assert_eq!(listing(&[&config]), listing(&[&top]));
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let scratch = Scratch::new();
    scratch.write("inner.tdl", "\n\nx := y");
    for (name, text, expected) in [
        ("a.tdl", "a := b.\nc := d\ne := f.", "a.tdl, line 2: `c` does not end with a full stop"),
        ("a.tdl", "a := b & [ F g.\nc := d.", "line 1: `a` leaves a bracket open"),
        ("a.tdl", "a := b &\n[ F \"g ].", "line 2: the file ends before the closing `\"`"),
        ("a.tdl", "\n:include \"absent\".", "absent.tdl, which is missing"),
        ("a.tdl", ":include \"inner\".", "inner.tdl, line 3"),
        ("a.tdl", "; nothing", "a.tdl: it defines no lexical entry"),
        ("a.tsv", "a\tb\tcat\nc\t\tdog\n", "line 2: expected a lexical entry and its type"),
        ("a.csv", ",entry,type\n0,a,x\n1,b,x\n", "the table's first column numbers its rows"),
        ("a.tsv", "a\tb\nc\n", "a.tsv, line 2: expected a lexical entry and its type"),
    ] {
        let message = read(&[&scratch.write(name, text)]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
#[ignore = "needs ../shared and Python"]
fn published_lexicons_read_as_in_pydelphin() {
    const FIRST_TYPES: &str = r#"
import gzip, json, sys, tempfile
from delphin import tdl
path = sys.argv[1]
with tempfile.NamedTemporaryFile() as plain:
    plain.write((gzip.open if path.endswith(".gz") else open)(path, "rb").read())
    plain.flush()
    entries = [entry for event, entry, _ in tdl.iterparse(plain.name) if event == "TypeDefinition"]
print(json.dumps({one.identifier.lower(): str(one.supertypes[0]) for one in entries}))
"#;
    for folder in ["delphin/erg/lexicon", "delphin/norsource/lexicon"] {
        for file in std::fs::read_dir(shared(folder)).unwrap() {
            let path = file.unwrap().path();
            let path = path.to_str().unwrap();
            let ours = serde_json::to_value(read(&[path]).unwrap()).unwrap();
            assert!(ours == python(FIRST_TYPES, &[path]), "{path}");
        }
    }
}
