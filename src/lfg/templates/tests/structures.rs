//! What holds for all templates: invariance, sharing, and odd or extreme structures.

use std::fmt::Write;

use super::notation::{Writer, term};
use super::{Names, all_templates, assert_counts, counts, samples};
use crate::base::Symbol;
use crate::base::limits::MAX_DEPTH;
use crate::features::{Sink, Walker};
use crate::lfg::templates::catalog::group_of;
use crate::lfg::templates::walker::LfgWalker;
use crate::lfg::templates::{LfgGrammar, LfgGroup, LfgTemplates};
use crate::{ErrorKind, Result};

#[test]
fn numbers_and_the_order_of_facts_change_nothing() {
    let templates = all_templates();
    for (facts, tree) in samples::ALL.into_iter().filter(|sample| !sample.1.is_empty()) {
        let expected = counts(&templates, &term(facts, tree));
        for seed in 0..20 {
            assert_eq!(counts(&templates, &Writer::new(Some(seed)).term(facts, tree)), expected);
        }
    }
}

#[test]
fn equal_variables_share_their_attributes_and_the_values_of_those() {
    let facts = "0 SUBJ 1; 1 = 2; 1 AGR 3; 2 AGR 4; 3 NUM 5; 5 = sg; 4 NUM sg; 4 PERS first";
    assert_counts(&term(facts, ""), "fs_attrs", "SUBJ=1; AGR=1; NUM=1; PERS=1");
    assert_counts(&term(facts, ""), "fs_attr_val", "NUM sg=1; PERS first=1");
}

#[test]
fn odd_atoms_are_one_symbol_each() {
    let term = term("0 PRED New~York<; 0 A \"; 0 B x", "(I\\' y)").replace("'x'", "''");
    assert_counts(&term, "fs_attr_val", r#"PRED "New York"=1; A "\""=1; B ""=1"#);
    assert_counts(&term, "cs_label", "I'=1");
}

#[test]
fn a_shared_f_structure_is_counted_once_and_changes_no_count() {
    let templates = all_templates();
    let terms = [samples::extraposed(), samples::gift(), samples::adjacent(), samples::gift()];
    let (mut names, mut walker) = (Names::default(), LfgWalker::new(&templates));
    for term in &terms {
        assert_eq!(names.of(term, &mut walker).unwrap(), counts(&templates, term));
    }
    assert_eq!(names.groups.len(), 2);
    for term in &terms {
        let forgetful = Names::default().of(term, &mut walker);
        assert_eq!(forgetful.unwrap(), counts(&templates, term));
    }
}

#[test]
fn a_walker_serves_more_f_structures_than_it_remembers_and_survives_errors() {
    let templates = all_templates();
    let (mut names, mut walker) = (Names::default(), LfgWalker::new(&templates));
    for round in 0..30 {
        let term = term(&format!("0 PRED word{}<", round % 7), "(S x)");
        assert!(names.of(&term[..round * 5], &mut walker).is_err());
        assert_eq!(names.of(&term, &mut walker).unwrap(), counts(&templates, &term));
        if round % 11 == 0 {
            walker.forget();
        }
    }
}

#[test]
fn each_feature_comes_from_its_own_group() {
    for group in LfgGroup::ALL {
        let templates = LfgTemplates::new([group], LfgGrammar::default());
        let names = samples::ALL.map(|(facts, tree)| counts(&templates, &term(facts, tree)));
        assert!(!names[1].is_empty());
        for name in names.iter().flat_map(|counts| counts.keys()) {
            assert_eq!(group_of(name), Some(group), "{name}");
        }
        assert_eq!(group.name().parse::<LfgGroup>().unwrap(), group);
    }
    assert_eq!(group_of("GEN_WORD_COUNT %X"), None);
}

#[test]
fn a_candidate_without_a_tree_is_refused_only_where_it_could_be_misranked() {
    use crate::features::{LexicalTypes, Tally, TemplateSet};
    let (treeless, whole) = (samples::compound(), samples::gift());
    let list = [&whole, &treeless].map(|term| crate::Candidate {
        structure: Some(crate::Structure::Xle(term)),
        ..Default::default()
    });
    let count = |templates: &LfgTemplates, list: &[crate::Candidate<'_>]| {
        let mut walker = templates.walker().unwrap();
        walker.count(
            list,
            list.len() - 1,
            LexicalTypes::NONE,
            (&mut Tally::<false>::default()).into(),
        )
    };
    assert!(count(&all_templates(), &list).unwrap_err().to_string().contains("no c-structure"));
    assert!(count(&all_templates(), &list[1..]).is_ok());
    assert!(
        count(&LfgTemplates::new([LfgGroup::FStructure], LfgGrammar::default()), &list).is_ok()
    );
}

/// Counts without keeping anything.
struct Total(u64);

impl Sink for Total {
    fn set_template(&mut self, _: crate::features::TemplateId) {}
    fn prepend(&mut self, _: Symbol<'_>, rest: super::Suffix) -> super::Suffix {
        rest
    }
    fn count(&mut self, _: super::Suffix, _: i32) {
        self.0 += 1;
    }
    fn open(&mut self, _: u64) -> bool {
        true
    }
    fn close(&mut self) {}
}

/// How many features a term sends, on a host's small stack.
fn total(text: String) -> Result<u64> {
    let run = move || {
        let mut total = Total(0);
        let mut walker = LfgWalker::new(&all_templates());
        walker.read_term(&text)?;
        walker.walk(text.len(), &mut total).map(|()| total.0)
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap()
}

/// A clause in a clause, `depth` times, with `labels` different categories.
fn chain(depth: usize, labels: usize) -> String {
    let (mut facts, mut tree) = (String::new(), String::new());
    for (at, next) in (0..depth).zip(1..) {
        let label = at % labels;
        _ = write!(facts, "cf(1,eq(attr(var({at}),'COMP'),var({next}))),");
        _ = write!(tree, "cf(1,subtree({at},'S{label}',-,{next})),cf(1,phi({at},var({at}))),");
    }
    format!("fstructure('',[],[],[],[{facts}],[{tree}cf(1,terminal({depth},'x',[0]))]).")
}

#[test]
fn depth_costs_no_stack_and_linear_work_up_to_the_limit() {
    assert!(total(chain(MAX_DEPTH, 2)).unwrap() < 30 * MAX_DEPTH as u64);
    assert_eq!(total(chain(MAX_DEPTH + 1, 2)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn width_costs_linear_work() {
    let adjuncts = 2..5_000;
    let facts = adjuncts.clone().map(|it| format!("{it} in 1; {it} PRED in<; {it} PTYPE sem;"));
    let facts = format!("0 VTYPE main; 0 ADJUNCT 1; {}", facts.collect::<String>());
    let tree: String = adjuncts.map(|it| format!("(PP:{it} x) ")).collect();
    assert!(total(term(&facts, &format!("(S {tree})"))).unwrap() < 200 * 5_000);
}

#[test]
fn a_structure_with_quadratically_many_features_is_refused() {
    assert_eq!(total(chain(4_000, 4_000)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_packed_term_or_a_derivation_is_refused() {
    let packed = samples::gift().replacen("cf(1,", "cf(A1,", 1);
    let error = total(packed.clone()).unwrap_err();
    assert!(error.to_string().contains("expand it"));
    assert_eq!(error.offset(), packed.find("A1"));
    let error = total("(1 dog_n1 0.0 0 1 (\"dog\"))".to_owned()).unwrap_err();
    assert!(error.to_string().contains("expected an XLE term"));
}
