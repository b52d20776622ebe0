//! The numbers that the neural ranker sees: a row for each line, and the dependences between lines.

mod classes;
mod dependences;
mod edits;
mod runs;
mod text;

use faultlens_core::{LineIndex, Site, SiteId, Span};
use faultlens_lang::{LANGUAGES, Language};
use faultlens_model::matrix::Matrix;
use faultlens_model::ranker::Statements;

use super::Source;
use crate::Observations;
use crate::evidence::{Evidence, Signal};
pub use dependences::RELATIONS;

pub struct Features {
    /// One for each column.
    pub names: Vec<(String, Source)>,
    /// A row for each line of the evidence.
    pub statements: Statements,
}

impl Features {
    pub fn new(seen: &Observations, evidence: &Evidence) -> Self {
        let index = LineIndex::new(&seen.program);
        let mut table = Table { seen, evidence, index, names: Vec::new(), values: Vec::new() };
        let edges = dependences::edges(&table);
        let snippets: Vec<u32> = (0..table.rows()).map(|row| table.snippet(row)).collect();
        for &signal in Signal::ALL {
            let value = |row: usize| evidence.lines[row].signal(signal);
            table.add(format!("{signal:?}"), Source::of(signal.kind()), value);
        }
        text::add(&mut table, &snippets);
        dependences::add(&mut table, &edges, &snippets);
        classes::add(&mut table, &edges);
        runs::add(&mut table);
        edits::add(&mut table);
        let rows = table.rows();
        let features =
            Matrix::from_fn(rows, table.names.len(), |row, column| table.values[column * rows + row]);
        Self { names: table.names, statements: Statements { features, snippets, edges } }
    }

    /// Only those that are `wanted`, in that order. A ranker keeps to the features that it was trained on.
    pub fn select(&mut self, wanted: &[String]) {
        if self.names.iter().map(|(name, _)| name).eq(wanted) {
            return;
        }
        let column = |wanted| self.names.iter().position(|(name, _)| name == wanted);
        let columns: Vec<usize> = wanted.iter().filter_map(column).collect();
        let all = &self.statements.features;
        self.statements.features =
            Matrix::from_fn(all.rows(), columns.len(), |row, at| all.row(row)[columns[at]]);
        self.names = columns.into_iter().map(|column| self.names[column].clone()).collect();
    }

    /// A feature that is 0 throughout training has no effect afterwards.
    pub fn leave_out(&mut self, sources: &[Source]) {
        let Statements { features, edges, .. } = &mut self.statements;
        for row in 0..features.rows() {
            let cells = features.row_mut(row).iter_mut().zip(&self.names);
            cells.filter(|(_, (_, source))| sources.contains(source)).for_each(|(value, _)| *value = 0.0);
        }
        edges.retain(|edge| !sources.contains(&dependences::source(edge)));
    }
}

/// The features while they are being worked out, column by column.
struct Table<'a> {
    seen: &'a Observations,
    evidence: &'a Evidence,
    index: LineIndex,
    names: Vec<(String, Source)>,
    values: Vec<f32>,
}

impl<'a> Table<'a> {
    fn rows(&self) -> usize {
        self.evidence.lines.len()
    }

    fn language(&self) -> Option<&'static dyn Language> {
        LANGUAGES.iter().copied().find(|language| language.name() == self.seen.language)
    }

    fn add(&mut self, name: impl Into<String>, source: Source, value: impl Fn(usize) -> f32) {
        self.names.push((name.into(), source));
        self.values
            .extend((0..self.rows()).map(value).map(|value| if value.is_finite() { value } else { 0.0 }));
    }

    /// How `values` stand within this program: against the best of them, and by how few lines do as well.
    fn add_standing(&mut self, name: &str, source: Source, values: &[f32]) {
        let mut sorted = values.to_vec();
        sorted.sort_by(|a, b| b.total_cmp(a));
        self.add(format!("{name} of best"), source, |row| values[row] / sorted[0]);
        self.add(format!("{name} rarity"), source, |row| {
            let as_good = sorted.partition_point(|&other| other >= values[row]);
            if values[row] > 0.0 { 1.0 - (as_good as f32).ln().min(5.0) / 5.0 } else { 0.0 }
        });
    }

    fn signals(&self, signal: Signal) -> Vec<f32> {
        self.evidence.lines.iter().map(|line| line.signal(signal)).collect()
    }

    /// The row of the line on which `span` starts.
    fn row(&self, span: Span) -> Option<usize> {
        let line = self.index.line(span);
        self.evidence.lines.binary_search_by_key(&line, |it| it.line).ok()
    }

    fn row_of_site(&self, site: SiteId) -> Option<usize> {
        self.row(self.seen.outline.site(site).span)
    }

    fn sites(&self, row: usize) -> impl Iterator<Item = &'a Site> + use<'a> {
        let outline = &self.seen.outline;
        self.evidence.lines[row].sites.iter().map(|&site| outline.site(site))
    }

    /// The highest `value` among each line's sites.
    fn by_site(&self, value: impl Fn(usize) -> f32) -> Vec<f32> {
        let lines = self.evidence.lines.iter();
        lines.map(|line| line.sites.iter().map(|&site| value(site as usize)).fold(0.0, f32::max)).collect()
    }

    fn snippet(&self, row: usize) -> u32 {
        self.snippet_at(self.evidence.lines[row].span.after())
    }

    /// A function's number plus 1, or 0 outside all functions.
    fn snippet_at(&self, span: Span) -> u32 {
        let outline = &self.seen.outline;
        let function = outline.site_near(span).and_then(|site| outline.site(site).function);
        function.filter(|&at| outline.functions[at as usize].span.contains(span)).map_or(0, |at| at + 1)
    }
}

fn log_count(count: impl TryInto<u32>) -> f32 {
    (count.try_into().unwrap_or(u32::MAX) as f32).ln_1p()
}
