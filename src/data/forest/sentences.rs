//! The sentences of a forest that resemble a given one, found without listing its trees.

use std::collections::BTreeSet;

use super::nodes::{Alternative, Forest};
use super::spelling::{Joints, TextSpan};
use crate::base::{Stop, memory};
use crate::{Error, Result};

/// The most pairs of phrases that are tried.
const MAX_JOINS: usize = 1_000_000;
const BYTES_PER_PHRASE: usize = 200;

/// The text of a subtree at the start of a sentence, and anywhere else.
type Phrase = [(String, Joints); 2];

impl Forest {
    /// The different strings in which `may_be_part` accepts every phrase.
    pub(crate) fn strings_where(
        &self,
        may_be_part: impl Fn(&str) -> bool,
        stop: &Stop,
    ) -> Result<Vec<String>> {
        let fits = |phrase: &Phrase| phrase.iter().any(|(text, _)| may_be_part(text));
        let (mut by_node, mut joins) = (Vec::<BTreeSet<Phrase>>::new(), 0);
        let mut join_all = |lefts: &BTreeSet<Phrase>, rights: &BTreeSet<Phrase>| {
            let mut longer = BTreeSet::new();
            for (left, right) in lefts.iter().flat_map(|it| rights.iter().map(move |to| (it, to))) {
                joins += 1;
                check_work(joins, left[0].0.len() + right[0].0.len(), stop)?;
                longer.extend(Some(joined(left, right)).filter(fits));
            }
            Ok::<_, Error>(longer)
        };
        for alternatives in self.nodes() {
            stop.check()?;
            let mut phrases = BTreeSet::new();
            for alternative in alternatives {
                match alternative {
                    Alternative::Word(word) => {
                        let spelt = [true, false].map(|is_first| word.spelt(is_first));
                        phrases.extend(
                            Some(spelt.map(|it| (it.text.to_owned(), it.joints))).filter(fits),
                        );
                    }
                    Alternative::Rule { daughters, .. } => {
                        let mut so_far = by_node[daughters[0]].clone();
                        for &next in &daughters[1..] {
                            so_far = join_all(&so_far, &by_node[next])?;
                        }
                        phrases.extend(so_far);
                    }
                }
            }
            by_node.push(phrases);
        }
        Ok(by_node.pop().into_iter().flatten().map(|[(sentence, _), _]| sentence).collect())
    }
}

fn joined(left: &Phrase, [_, (text, joints)]: &Phrase) -> Phrase {
    left.clone().map(|(mut whole, mut whole_joints)| {
        TextSpan { text, joints: *joints }.append_to(&mut whole, &mut whole_joints);
        (whole, whole_joints)
    })
}

fn check_work(joins: usize, text_bytes: usize, stop: &Stop) -> Result<()> {
    if joins > MAX_JOINS {
        return Err(Error::limit("the forest spells the reference's words in too many ways"));
    }
    if joins.is_power_of_two() {
        memory::check_available(joins * (BYTES_PER_PHRASE + 4 * text_bytes))?;
    }
    stop.check()
}
