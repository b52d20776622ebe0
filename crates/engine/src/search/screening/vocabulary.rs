//! Which names an edit may bring into a function. In a large program most are out of its sight, or beside the point.

use faultlens_core::{Edit, EditKind, SiteId};
use rustc_hash::FxHashSet;

use crate::Observations;
use crate::bench::words;
use crate::evidence::{Counts, Spectra};

/// A longer edit moves whole blocks, and only slows the build.
const LONGEST_EDIT: usize = 500;

pub struct Vocabulary<'a> {
    seen: &'a Observations,
    anywhere: FxHashSet<&'a [u8]>,
    /// By function, the names in sites that have run, and so surely compile.
    in_function: FxHashSet<(u32, &'a [u8])>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(seen: &'a Observations) -> Self {
        let (mut anywhere, mut in_function) = (FxHashSet::default(), FxHashSet::default());
        for (site, ran) in seen.outline.sites.iter().zip(Spectra::new(seen).ran) {
            let names = site.names.iter().map(String::as_bytes);
            anywhere.extend(names.clone());
            if let Some(function) = site.function.filter(|_| ran != Counts::default()) {
                in_function.extend(names.map(|name| (function, name)));
            }
        }
        Self { seen, anywhere, in_function }
    }

    pub fn suits(&self, site: SiteId, edit: &Edit) -> bool {
        let (program, function) = (&self.seen.program, self.seen.outline.site(site).function);
        let is_at_hand = |word: &[u8]| {
            !self.anywhere.contains(word)
                || function.is_some_and(|function| self.in_function.contains(&(function, word)))
                || edit
                    .replacements
                    .iter()
                    .flat_map(|old| words(program.text(old.span)))
                    .any(|old| old == word)
        };
        let length: usize = edit.replacements.iter().map(|new| new.text.len() + new.span.range().len()).sum();
        let is_call = edit.replacements.iter().any(|new| new.text.contains(&b'('));
        length <= LONGEST_EDIT
            && (edit.kind == EditKind::Text && !is_call
                || edit.replacements.iter().flat_map(|new| words(&new.text)).all(is_at_hand))
    }
}
