//! The table `edge`, in which ACE records each parse's packed forest for FFTB.

use std::collections::{HashMap, HashSet};

use super::by_parse::RowsByParse;
use super::table::{Database, Row};
use crate::base::error::excerpt;
use crate::base::limits::MAX_FOREST_ALTERNATIVES;
use crate::{Alternative, Error, Forest, ForestWord, Result};

/// Values of `e-type`. The others are lexical and syntactic rules.
const TOKEN: i64 = 0;
const ENTRY: i64 = 1;
const ROOT: i64 = 4;

const COLUMNS: [&str; 6] = ["e-id", "e-label", "e-type", "e-start", "e-daughters", "e-alternates"];

pub(super) struct Edges {
    rows: RowsByParse<Edge>,
    columns: [usize; COLUMNS.len()],
}

pub(super) struct Edge {
    id: i64,
    /// A rule, an entry, or a token's feature structure.
    label: String,
    kind: i64,
    start: i64,
    daughters: Vec<i64>,
    /// The edges that are packed into it.
    alternates: Vec<i64>,
}

impl Edges {
    /// `None` without the table, or if it has the older columns, which show no roots.
    pub(super) fn open(database: &Database, parses: &[i64]) -> Result<Option<Self>> {
        let columns = COLUMNS.iter().flat_map(|name| database.column("edge", name));
        let columns = <[_; COLUMNS.len()]>::try_from(Vec::from_iter(columns));
        let Some(columns) = columns.ok().filter(|_| database.has("edge")) else { return Ok(None) };
        Ok(Some(Self { rows: RowsByParse::open(database, "edge", parses, check_count)?, columns }))
    }

    pub(super) fn take(&mut self, parse: i64) -> Result<Vec<Edge>> {
        let [id, label, kind, start, daughters, alternates] = self.columns;
        self.rows.take(parse, |_, row| {
            Ok(Edge {
                id: row.integer(id)?,
                label: row.text(label).unwrap_or_default(),
                kind: row.integer(kind)?,
                start: row.integer(start)?,
                daughters: ids(row, daughters)?,
                alternates: ids(row, alternates)?,
            })
        })
    }
}

fn check_count(edges: usize) -> Result<()> {
    if edges <= MAX_FOREST_ALTERNATIVES {
        return Ok(());
    }
    Err(Error::limit(format!("a parse has more edges than the limit of {MAX_FOREST_ALTERNATIVES}")))
}

/// A list such as `(310 340)`.
fn ids(row: &Row, column: usize) -> Result<Vec<i64>> {
    let list = row.text(column).unwrap_or_default();
    let wrong = |_| Error::syntax(format!("expected a list of edges, found {:?}", excerpt(&list)));
    let ids = list.split(['(', ')', ' ']).filter(|id| !id.is_empty());
    ids.map(|id| id.parse().map_err(wrong)).collect()
}

/// The trees under all roots, if there are any. Each has `sentence` for its string, as in a list.
pub(super) fn forest(edges: &[Edge], sentence: &str) -> Result<Option<Forest>> {
    let roots = || edges.iter().filter(|edge| edge.kind == ROOT);
    let Some(start) = roots().map(|root| root.start).min() else { return Ok(None) };
    let mut chart = Chart {
        edges: edges.iter().map(|edge| (edge.id, edge)).collect(),
        sentence,
        start,
        nodes: Vec::new(),
        node_of: HashMap::new(),
        alternative_count: 0,
    };
    let tops = chart.with_alternates(roots().flat_map(|root| &root.daughters))?;
    chart.add_nodes_below(&tops)?;
    let Some(root) = chart.add_node(&tops)? else { return Ok(None) };
    debug_assert_eq!(root + 1, chart.nodes.len());
    Forest::new(chart.nodes).map(Some)
}

struct Chart<'a> {
    edges: HashMap<i64, &'a Edge>,
    sentence: &'a str,
    /// The vertex before the first word.
    start: i64,
    nodes: Vec<Vec<Alternative>>,
    /// By edge. `None` while its daughters are being added, and if it turns out to have no tree.
    node_of: HashMap<i64, Option<usize>>,
    alternative_count: usize,
}

enum Visit<'a> {
    Enter(i64),
    Leave(i64, Vec<&'a Edge>),
}

impl<'a> Chart<'a> {
    fn edge(&self, id: i64) -> Result<&'a Edge> {
        let missing = || Error::syntax(format!("edge {id} is not in the table `edge`"));
        self.edges.get(&id).copied().ok_or_else(missing)
    }

    /// The edges with these ids and all that are packed into them, once each.
    fn with_alternates<'b>(&self, ids: impl Iterator<Item = &'b i64>) -> Result<Vec<&'a Edge>> {
        let (mut unvisited, mut seen, mut all) =
            (Vec::from_iter(ids.copied()), HashSet::new(), Vec::new());
        unvisited.reverse();
        while let Some(id) = unvisited.pop() {
            if seen.insert(id) {
                let edge = self.edge(id)?;
                unvisited.extend(edge.alternates.iter().rev());
                all.push(edge);
            }
        }
        Ok(all)
    }

    fn add_nodes_below(&mut self, tops: &[&Edge]) -> Result<()> {
        let daughters = |edges: &[&Edge]| -> Vec<Visit<'a>> {
            let rules = edges.iter().filter(|edge| edge.kind != ENTRY);
            rules.flat_map(|rule| &rule.daughters).map(|&id| Visit::Enter(id)).collect()
        };
        let mut visits = daughters(tops);
        while let Some(visit) = visits.pop() {
            match visit {
                Visit::Enter(id) if self.node_of.contains_key(&id) => {}
                Visit::Enter(id) => {
                    self.node_of.insert(id, None);
                    let packed = self.with_alternates([id].iter())?;
                    self.alternative_count += packed.len();
                    check_count(self.alternative_count)?;
                    let below = daughters(&packed);
                    visits.push(Visit::Leave(id, packed));
                    visits.extend(below);
                }
                Visit::Leave(id, packed) => {
                    let node = self.add_node(&packed)?;
                    self.node_of.insert(id, node);
                }
            }
        }
        Ok(())
    }

    fn add_node(&mut self, packed: &[&Edge]) -> Result<Option<usize>> {
        let alternatives = packed.iter().filter_map(|edge| self.alternative(edge).transpose());
        let alternatives = alternatives.collect::<Result<Vec<_>>>()?;
        if alternatives.is_empty() {
            return Ok(None);
        }
        self.nodes.push(alternatives);
        Ok(Some(self.nodes.len() - 1))
    }

    /// `None` for an edge that only generalises over others, or that leads back to itself.
    fn alternative(&self, edge: &Edge) -> Result<Option<Alternative>> {
        if edge.kind == ENTRY {
            let tokens = edge.daughters.iter().map(|&id| self.edge(id).map(form_of));
            return Ok(Some(Alternative::Word(ForestWord {
                entry: Some(edge.label.clone()),
                form: Some(tokens.collect::<Result<Vec<_>>>()?.join(" ")),
                surface: Some(if edge.start == self.start { self.sentence } else { "" }.into()),
                ..ForestWord::default()
            })));
        }
        let daughters: Option<Vec<_>> = edge.daughters.iter().map(|id| self.node_of[id]).collect();
        let daughters = daughters.filter(|nodes| !nodes.is_empty() && edge.kind != TOKEN);
        Ok(daughters
            .map(|daughters| Alternative::Rule { name: Some(edge.label.clone()), daughters }))
    }
}

/// The `+FORM` of a token, or its whole label if that is no feature structure.
fn form_of(token: &Edge) -> String {
    let quoted_form = || {
        let mut value = token.label.split_once("+FORM ")?.1;
        // A value that several features share stands after the first use of its tag, as `#1="a"`.
        if value.starts_with('#') {
            let tag = value.split(['=', ' ']).next()?;
            value = token.label.split_once(&format!("{tag}="))?.1;
        }
        value.strip_prefix('"')
    };
    let Some(quoted) = quoted_form() else { return token.label.clone() };
    let mut characters = quoted.chars();
    let unescaped = std::iter::from_fn(|| match characters.next()? {
        '"' => None,
        '\\' => characters.next(),
        other => Some(other),
    });
    unescaped.collect()
}
