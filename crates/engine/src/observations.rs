//! All that was seen of one program. Ranking needs nothing else, so this can be stored and ranked later.

use bstr::BString;
use faultlens_core::{
    CompilerMessage, Edit, End, Fault, Hits, Outline, Print, Program, Replacement, SiteId, Span, Verdict,
};
use serde::{Deserialize, Serialize};

use crate::Test;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observations {
    pub language: String,
    pub program: Program,
    pub outline: Outline,
    /// In order, the files that hold test code. They are followed, but never blamed or edited.
    #[serde(default)]
    pub test_files: Vec<u32>,
    /// The plain build's errors and warnings.
    pub messages: Vec<CompilerMessage>,
    /// Empty if the program does not compile.
    pub tests: Vec<TestRecord>,
    /// In order, the slow tests that were stopped before the limit. They count as failing evidence, but have no verdict.
    #[serde(default)]
    pub unfinished: Vec<usize>,
    pub search: Findings,
    /// The tokens that the language model least expects, with their surprise in nats.
    pub surprises: Vec<Surprise>,
    /// For a program that does not compile.
    pub mending: Option<Mending>,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(crate) made_up: Vec<Test>,
}

impl Observations {
    pub fn new(language: &str, program: Program, outline: Outline) -> Self {
        Self {
            language: language.to_owned(),
            program,
            outline,
            test_files: Vec::new(),
            messages: Vec::new(),
            tests: Vec::new(),
            unfinished: Vec::new(),
            search: Findings::default(),
            surprises: Vec::new(),
            mending: None,
            notes: Vec::new(),
            made_up: Vec::new(),
        }
    }

    /// That of the first test that fails.
    pub fn verdict(&self) -> Verdict {
        if self.messages.iter().any(|message| message.is_error) {
            return Verdict::CompileError;
        }
        self.failing().next().map_or(Verdict::Accepted, |test| test.verdict)
    }

    pub fn is_test_code(&self, span: Span) -> bool {
        self.test_files.binary_search(&span.file).is_ok()
    }

    /// The tests that a diagnosis lists.
    pub fn judged(&self) -> impl Iterator<Item = &TestRecord> {
        let is_finished = |(at, _): &(usize, _)| self.unfinished.binary_search(at).is_err();
        self.tests.iter().enumerate().filter(is_finished).map(|(_, test)| test)
    }

    /// Whether its failing tests run too many statements for all to be edited.
    pub fn is_large(&self) -> bool {
        const FEWEST_SITES: usize = 1000;
        const FEWEST_RUN: usize = 150;
        self.outline.sites.len() >= FEWEST_SITES
            && self.failing().any(|test| test.coverage.len() >= FEWEST_RUN)
    }

    pub fn failing(&self) -> impl Iterator<Item = &TestRecord> {
        self.tests.iter().filter(|test| !test.verdict.is_good())
    }

    /// The failing tests that faultlens made up, for the user to keep.
    pub fn made_up_tests(&self) -> &[Test] {
        &self.made_up
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestRecord {
    pub name: String,
    /// From the plain build. All below is from probes, and may be empty.
    pub verdict: Verdict,
    pub made_up: bool,
    pub coverage: Vec<Hits>,
    pub faults: Vec<Fault>,
    /// For a crash or a hang: the site that ran last, then the calls that led to it.
    pub stack: Vec<SiteId>,
    /// For the first few failing tests.
    pub detail: Option<Box<Detail>>,
}

impl TestRecord {
    pub fn hits(&self, site: SiteId) -> Option<Hits> {
        self.coverage.binary_search_by_key(&site, |hits| hits.site).ok().map(|at| self.coverage[at])
    }
}

/// One failing run, close up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// The starts of the input and of both outputs.
    pub input: BString,
    pub expected: Option<BString>,
    pub output: BString,
    pub end: End,
    pub difference: Option<Parting>,
    /// Who printed `output`. Empty if the probed run printed something else.
    pub prints: Vec<Print>,
    /// The site that printed the first wrong byte.
    pub culprit: Option<SiteId>,
    /// The site that printed last, where output is missing.
    pub last_print: Option<SiteId>,
    /// The sites on which the failure depends, each with the fewest dependences that lead from it there.
    pub slice: Vec<(SiteId, u32)>,
    /// From the failure back through the values that led to it.
    pub chain: Vec<(SiteId, Option<String>)>,
    /// Pairs of a site and another that read its value, each once.
    pub flows: Vec<(SiteId, SiteId)>,
    /// In a large program: the literals whose text stands near the first wrong byte, each with how near, up to 1.
    #[serde(default)]
    pub literals: Vec<(Span, f32)>,
    /// And the sites that did not run, and hold the text that is missing there.
    #[serde(default)]
    pub unprinted: Vec<SiteId>,
}

impl Detail {
    /// How much is kept of an input or an output.
    pub(crate) const KEPT_BYTES: usize = 4000;

    /// For a test that checks itself, before it is followed. What it said last tells most.
    pub(crate) fn of_check(said: &[u8], end: End) -> Self {
        Self {
            input: BString::default(),
            expected: None,
            output: said[said.len().saturating_sub(Self::KEPT_BYTES)..].into(),
            end,
            difference: None,
            prints: Vec::new(),
            culprit: None,
            last_print: None,
            slice: Vec::new(),
            chain: Vec::new(),
            flows: Vec::new(),
            literals: Vec::new(),
            unprinted: Vec::new(),
        }
    }
}

/// Where the output parts from the expected one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parting {
    pub shown: faultlens_core::Difference,
    /// The word at that place in each; empty at its end, and one character of white space or punctuation.
    pub expected: BString,
    pub actual: BString,
}

/// What editing the program showed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The single edits that helped most at each site.
    pub experiments: Vec<Experiment>,
    /// All single edits, counted by site.
    pub tallies: Vec<Tally>,
    /// In a large program, what the edits did that moved the wrong output.
    #[serde(default)]
    pub impacts: Vec<Impact>,
    /// Changes that passed every test under probes, the most natural first.
    pub repairs: Vec<Repair>,
    /// Changes that came nearest to that, the best first.
    pub advances: Vec<Repair>,
    /// A change whose plain build passed every test.
    pub fix: Option<Repair>,
    /// The best of `advances`, with what its plain build achieves.
    pub partial: Option<(Repair, String)>,
}

impl Findings {
    /// The changes that the user is shown: the fix, then the partial one.
    pub fn offered(&self) -> impl Iterator<Item = &Repair> {
        self.fix.iter().chain(self.partial.iter().map(|(repair, _)| repair))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Experiment {
    pub edit: Edit,
    /// How much of the failing tests' distance from their answers it removes, up to 1.
    pub gain: f32,
    /// The share of the failing tests that then pass.
    pub fixed: f32,
    /// The share of the passing tests that then fail, estimated from those that were run.
    pub broken: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub site: SiteId,
    pub tried: u32,
    /// Those that changed the output of a failing test.
    pub changed: u32,
    /// Those that brought the failing tests closer.
    pub closer: u32,
}

/// The tests that one edit was run on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Impact {
    pub site: SiteId,
    pub failing: u32,
    /// Those of them whose result it changed, and first where that goes wrong.
    pub moved: u32,
    pub passing: u32,
    pub broken: u32,
}

/// One or more edits of the program as it stands. No two touch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    pub parts: Vec<Edit>,
    /// Further edits that no test needs under probes: they remove undefined behaviour, or add an import.
    pub extras: Vec<Edit>,
    /// The share of the tests' distance from their answers that is left.
    pub distance: f32,
    /// Added to the cost of its parts, for what shows only in the whole. Negative if it is unusually natural.
    #[serde(default)]
    pub doubt: f32,
}

impl Repair {
    pub fn cost(&self) -> f32 {
        self.doubt + self.parts.iter().map(|part| part.cost).sum::<f32>()
    }

    pub fn replacements(&self) -> Vec<Replacement> {
        let edits = self.parts.iter().chain(&self.extras);
        let mut all: Vec<_> = edits.flat_map(|edit| edit.replacements.clone()).collect();
        all.sort_by_key(|replacement| replacement.span);
        all
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surprise {
    pub span: Span,
    pub nats: f32,
    pub suggestion: String,
}

/// How a program that does not compile can be made to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mending {
    /// The likeliest places of the error, each with its chance and the reason.
    pub suspects: Vec<(Span, f64, String)>,
    /// The change that makes it compile, and what was then seen.
    pub mended: Option<(Vec<Replacement>, Box<Observations>)>,
}
