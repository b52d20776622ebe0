//! The parts of a program that evidence attaches to, in terms that every language shares.

use serde::{Deserialize, Serialize};

use crate::Span;

/// An index into [`Outline::sites`].
pub type SiteId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SiteKind {
    /// An expression statement that is none of those below; the first or last clause of a `for`.
    Statement,
    Print,
    Read,
    Declaration,
    /// The condition of an `if` or a `switch`.
    Branch,
    /// The condition of a loop.
    Loop,
    Return,
    /// `break`, `continue` or `goto`.
    Jump,
    /// A function's header.
    Signature,
    /// A macro or a type definition. It never runs.
    Definition,
}

impl SiteKind {
    pub fn is_condition(self) -> bool {
        matches!(self, Self::Branch | Self::Loop)
    }

    /// Whether coverage says if a site of this kind matters to a run.
    pub fn runs(self) -> bool {
        !matches!(self, Self::Declaration | Self::Definition)
    }
}

/// A simple statement, a condition or a declaration. Sites never overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub span: Span,
    pub kind: SiteKind,
    /// An index into [`Outline::functions`].
    pub function: Option<u32>,
    /// The condition that decides whether this site runs.
    pub guard: Option<SiteId>,
    /// The variables, macros and functions that it names.
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// In the order of their spans.
    pub sites: Vec<Site>,
    pub functions: Vec<Function>,
}

impl Outline {
    /// The site that holds the start of `span`, or else the next one in that file.
    pub fn site_from(&self, span: Span) -> Option<SiteId> {
        let index = self.sites.partition_point(|s| (s.span.file, s.span.end) <= (span.file, span.start));
        self.sites.get(index).filter(|site| site.span.file == span.file).map(|_| index as SiteId)
    }

    /// The site that holds the start of `span`, or else the nearest one in that file.
    pub fn site_near(&self, span: Span) -> Option<SiteId> {
        let next = self.sites.partition_point(|s| (s.span.file, s.span.end) <= (span.file, span.start));
        let gap = |&index: &usize| {
            let site = self.sites[index].span;
            site.start.saturating_sub(span.end)
                + span.start.saturating_sub(site.end)
                + u32::from(index < next && span.start < span.end)
        };
        let around = (next.saturating_sub(1)..self.sites.len().min(next + 1)).rev();
        around
            .filter(|&index| self.sites[index].span.file == span.file)
            .min_by_key(gap)
            .map(|index| index as SiteId)
    }

    pub fn site(&self, id: SiteId) -> &Site {
        &self.sites[id as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompilerMessage {
    /// Absent for a message about no place in the program, such as a missing `main`.
    pub span: Option<Span>,
    pub is_error: bool,
    /// The compiler's name for a warning, such as `format`; empty if it has none.
    pub code: String,
    pub text: String,
}
