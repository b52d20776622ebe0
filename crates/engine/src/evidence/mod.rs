//! What the observations say about each line, as numbers for a ranker and as reasons for a reader.

mod edits;
mod faults;
mod impacts;
mod output;
mod spectra;
mod wording;

use std::collections::BTreeMap;

use faultlens_core::{Line, LineIndex, ReasonKind, SiteId, Span};

use crate::Observations;
pub(crate) use edits::{Touch, touches};
pub use spectra::{Counts, Spectra};
pub(crate) use wording::{changed_spans, describe_edit, main_span, quoted};

macro_rules! signals {
    ($($(#[$doc:meta])* $name:ident: $kind:ident,)*) => {
        /// One measure of a line, from 0 where there is no such evidence up to about 1.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Signal { $($(#[$doc])* $name,)* }

        impl Signal {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn kind(self) -> ReasonKind {
                match self { $(Self::$name => ReasonKind::$kind,)* }
            }
        }
    };
}

signals! {
    /// The share of failing tests that run it. A declaration or definition counts as run where it is used.
    Reached: Spectrum,
    Ochiai: Spectrum,
    /// Ochiai for the more suspect outcome of a condition.
    BranchOchiai: Spectrum,
    /// The second paper's importance of an outcome.
    Importance: Predicate,
    /// It printed the first wrong byte, from a literal.
    PrintedText: Provenance,
    PrintedValue: Provenance,
    /// It printed last, before output that is missing.
    PrintedLast: Provenance,
    /// It skipped the statement that holds the missing text.
    SkippedPrint: Provenance,
    /// The share of followed failures that depend on it.
    InSlice: Slice,
    /// How near it is to the failure, by dependences.
    SliceNearness: Slice,
    /// A run-time fault happens here, weighed by how much it is confined to failing tests.
    Fault: RuntimeFault,
    DeclaresUnset: RuntimeFault,
    DeclaresOverrun: RuntimeFault,
    Stack: Stack,
    EndlessLoop: EndlessLoop,
    Warning: CompilerWarning,
    Surprise: Surprise,
    /// A part of the confirmed fix is here.
    Fix: ConfirmedEdit,
    /// An edit that only removes undefined behaviour from the fix is here.
    FixExtra: ConfirmedEdit,
    /// Its share of all repairs found, each weighed by how natural it is.
    RepairShare: Experiment,
    /// How common a slip its most natural repair mends.
    RepairEase: Experiment,
    /// The same share, for new statements that go just before or after it.
    BesideRepair: Experiment,
    /// Its share of the changes that come nearest to a repair.
    AdvanceShare: Experiment,
    /// The most that one edit here brings the output closer.
    Gain: Experiment,
    /// The same, less for harm done and for a far-fetched edit.
    Strength: Experiment,
    /// Metallaxis: Ochiai over the verdicts that one edit changes.
    Metallaxis: Experiment,
    ForcedGain: Experiment,
    /// The share of its edits that change a failing test's output, and that bring it closer.
    Sensitivity: Experiment,
    Improvability: Experiment,
    /// In a large program: an edit here changes a failing test's output first where that goes wrong.
    Bearing: Experiment,
    /// Ochiai over the tests whose result such an edit changes.
    Likeness: Experiment,
    /// In a large program: it holds a literal whose text stands at the first wrong byte, or near it.
    NearText: Provenance,
    /// It sets a name that is read where an edit or a literal tells of the fault.
    Feeds: Experiment,
    /// Edits were tried here, and none had any bearing. It counts against the line.
    Cleared: Experiment,
}

pub struct Evidence {
    /// In order: every line under test with a site on it, or with anything to be said about it.
    pub lines: Vec<LineEvidence>,
    pub spectra: Spectra,
}

pub struct LineEvidence {
    pub line: Line,
    /// The code on it.
    pub span: Span,
    pub sites: Vec<SiteId>,
    /// By [`Signal`].
    pub signals: [f32; Signal::ALL.len()],
    /// At most one for each signal.
    pub remarks: Vec<Remark>,
}

/// A signal in words.
pub struct Remark {
    pub signal: Signal,
    /// The part of the line that it is about, if not the whole.
    pub span: Option<Span>,
    pub message: String,
}

impl LineEvidence {
    pub fn signal(&self, signal: Signal) -> f32 {
        self.signals[signal as usize]
    }
}

impl Evidence {
    pub fn gather(seen: &Observations) -> Self {
        let mut sheet = Sheet { seen, index: LineIndex::new(&seen.program), lines: BTreeMap::new() };
        for (site, id) in seen.outline.sites.iter().zip(0..) {
            for line in sheet.index.lines(site.span) {
                sheet.entry(line).sites.push(id);
            }
        }
        let spectra = Spectra::new(seen);
        spectra.note(&mut sheet);
        output::note(&mut sheet);
        faults::note(&mut sheet, spectra.total);
        edits::note(&mut sheet, spectra.total);
        impacts::note(&mut sheet, &spectra);
        for surprise in &seen.surprises {
            sheet.say(surprise.span, Signal::Surprise, (surprise.nats / 12.0).min(1.0), || {
                let word = quoted(seen.program.text(surprise.span));
                match (surprise.span.range().is_empty(), surprise.suggestion.as_str()) {
                    (true, usual) => format!("correct programs would more often have `{usual}` here"),
                    (false, "") => {
                        format!("{word} is unusual here; correct programs would more often do without it")
                    }
                    (false, usual) => {
                        format!("{word} is unusual here; correct programs would more often have `{usual}`")
                    }
                }
            });
        }
        let under_test = sheet.lines.into_values().filter(|line| !seen.is_test_code(line.span));
        Self { lines: under_test.collect(), spectra }
    }
}

/// The evidence while it is being gathered. Each signal keeps its highest value.
struct Sheet<'a> {
    seen: &'a Observations,
    index: LineIndex,
    lines: BTreeMap<Line, LineEvidence>,
}

impl Sheet<'_> {
    fn entry(&mut self, line: Line) -> &mut LineEvidence {
        self.lines.entry(line).or_insert_with(|| {
            let span = self.index.code(&self.seen.program, line);
            LineEvidence { line, span, sites: Vec::new(), signals: [0.0; _], remarks: Vec::new() }
        })
    }

    fn raise_line(&mut self, line: Line, signal: Signal, value: f32) -> Option<&mut LineEvidence> {
        let entry = self.entry(line);
        (value > entry.signal(signal)).then(|| {
            entry.signals[signal as usize] = value;
            entry
        })
    }

    /// For the line on which `span` starts.
    fn raise(&mut self, span: Span, signal: Signal, value: f32) {
        self.raise_line(self.index.line(span), signal, value);
    }

    fn say(&mut self, span: Span, signal: Signal, value: f32, message: impl FnOnce() -> String) {
        if let Some(entry) = self.raise_line(self.index.line(span), signal, value) {
            entry.remarks.retain(|remark| remark.signal != signal);
            entry.remarks.push(Remark { signal, span: Some(span), message: message() });
        }
    }

    /// For every line of `site`.
    fn say_of_site(
        &mut self,
        site: SiteId,
        signal: Signal,
        value: f32,
        message: impl Fn() -> Option<String>,
    ) {
        for line in self.index.lines(self.seen.outline.site(site).span) {
            if let Some(entry) = self.raise_line(line, signal, value) {
                entry.remarks.retain(|remark| remark.signal != signal);
                entry.remarks.extend(message().map(|message| Remark { signal, span: None, message }));
            }
        }
    }
}
