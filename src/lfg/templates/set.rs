//! XLE's structures as a kind of structure.

use std::fmt;

use super::scratch::LfgScratch;
use super::templates::{LfgGroup, LfgTemplates};
use crate::features::{
    AnyWalker, Feature, FeatureKind, Key, LexicalTypes, NumericNames, Sink, TemplateId,
    TemplateSet, Walker,
};
use crate::{Candidate, Error, Result, Structure, StructureKind};

impl TemplateSet for LfgTemplates {
    fn kind(&self) -> StructureKind {
        StructureKind::Xle
    }

    fn walker(&self) -> Result<Box<dyn AnyWalker>> {
        Ok(Box::new(LfgWalker { templates: self.clone(), scratch: LfgScratch::default() }))
    }

    fn groups(&self) -> Vec<&'static str> {
        LfgGroup::ALL.map(LfgGroup::name).into()
    }

    fn switch(&mut self, group: &str, on: bool) {
        match group.parse() {
            Ok(group) if on => _ = self.groups.insert(group),
            Ok(group) => _ = self.groups.remove(&group),
            Err(_) => {}
        }
    }

    fn has_group(&self, group: &str) -> bool {
        self.groups.iter().any(|present| present.name() == group)
    }

    fn parse_feature(&self, name: &str) -> Result<Feature> {
        let unknown = || Error::mismatch(format!("no template gives the property `{name}`"));
        let group = LfgGroup::of_feature(name).ok_or_else(unknown)?;
        let kind = FeatureKind::Count(TemplateId::in_group(group.name()));
        Ok(Feature { key: Key::of_name(name), kind, name: name.to_owned() })
    }

    fn import_feature(&mut self, name: &str) -> Result<Feature> {
        let name = self.include(name)?;
        self.parse_feature(&name)
    }

    fn numeric_names(&self) -> &'static NumericNames {
        &NumericNames::XLE
    }
}

impl fmt::Display for LfgTemplates {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<&str> = self.groups.iter().map(|group| group.name()).collect();
        out.write_str(&groups.join(", "))
    }
}

struct LfgWalker {
    templates: LfgTemplates,
    scratch: LfgScratch,
}

impl Walker for LfgWalker {
    /// The bytes of the term last read, which bound the work on it.
    type Structure = usize;

    fn read(&mut self, list: &[Candidate<'_>], index: usize, _: LexicalTypes<'_>) -> Result<usize> {
        let Some(Structure::Xle(text)) = list[index].structure else {
            return Err(Error::mismatch("the candidate has no XLE structure"));
        };
        self.scratch.read(text)?;
        // Without a tree it would be ranked as if it had no order. That is harmless only alone.
        if self.templates.need_tree() && !self.scratch.has_tree() && list.len() > 1 {
            let remedy = "export c-structures, or use only the groups f-structure and dependencies";
            return Err(Error::mismatch("it has no c-structure, and the model needs one")
                .with_remedy(remedy));
        }
        Ok(text.len())
    }

    fn walk(&mut self, bytes: usize, sink: &mut impl Sink) -> Result<()> {
        self.templates.emit(bytes, &mut self.scratch, sink)
    }

    fn forget(&mut self) {
        self.scratch.clear();
    }

    fn size(&self) -> usize {
        self.scratch.size()
    }
}
