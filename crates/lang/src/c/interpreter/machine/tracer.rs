//! Records which sites run, what each one reads, and who prints what.

use bstr::ByteSlice;
use faultlens_core::{End, Fault, Hits, Outline, Print, Program, Run, SiteId, Span, Step, Trace};
use rustc_hash::FxHashMap;

use super::super::code::{Code, Node, NodeId};
use super::super::types::Scalar;

/// Of a block that is read or written at once, only the first bytes are followed.
const FOLLOWED_BYTES: usize = 512;
const MAX_STACK: usize = 32;
const MAX_PRINTS: usize = 200_000;

#[derive(Clone, Copy, Default)]
struct Position {
    site: Option<SiteId>,
    step: Option<u32>,
}

pub struct Tracer<'a> {
    pub program: &'a Program,
    pub faults: Vec<Fault>,
    code: &'a Code,
    outline: &'a Outline,
    /// The site of each instruction.
    sites: Vec<Option<SiteId>>,
    hits: Vec<Hits>,
    steps: Vec<Step>,
    room: usize,
    prints: Vec<Print>,
    /// The step that last wrote each address.
    writers: FxHashMap<u32, u32>,
    current: Position,
    callers: Vec<Position>,
}

impl<'a> Tracer<'a> {
    pub fn new(code: &'a Code, program: &'a Program, outline: &'a Outline, room: usize) -> Self {
        let sites =
            code.instructions.iter().map(|instruction| outline.site_from(instruction.origin?)).collect();
        Self {
            program,
            faults: Vec::new(),
            code,
            outline,
            sites,
            hits: (0..outline.sites.len() as SiteId).map(|site| Hits { site, count: 0, taken: 0 }).collect(),
            steps: Vec::new(),
            room,
            prints: Vec::new(),
            writers: FxHashMap::default(),
            current: Position::default(),
            callers: Vec::new(),
        }
    }

    pub fn begin(&mut self, instruction: usize) {
        self.begin_site(self.sites[instruction]);
    }

    pub fn begin_at(&mut self, span: Span) {
        self.begin_site(self.outline.site_from(span));
    }

    fn begin_site(&mut self, site: Option<SiteId>) {
        let Some(site) = site else { return };
        self.hits[site as usize].count += 1;
        let step = (self.steps.len() < self.room).then(|| {
            self.steps.push(Step { site, sources: Vec::new(), value: None });
            self.steps.len() as u32 - 1
        });
        self.current = Position { site: Some(site), step };
    }

    pub fn enter(&mut self, name: Span) {
        let caller = self.current;
        self.callers.push(caller);
        self.begin_at(name);
        self.depend_on(caller.step);
    }

    pub fn leave(&mut self) {
        let returned = self.current.step;
        // The stack of a finished run shows where `main` ended.
        if let Some(caller) = self.callers.pop().filter(|_| !self.callers.is_empty()) {
            self.current = caller;
            self.depend_on(returned);
        }
    }

    fn step(&mut self) -> Option<&mut Step> {
        self.steps.get_mut(self.current.step? as usize)
    }

    fn depend_on(&mut self, source: Option<u32>) {
        let source = source.filter(|&source| Some(source) != self.current.step);
        if let (Some(source), Some(step)) = (source, self.step())
            && step.sources.len() < Step::MOST_SOURCES
            && !step.sources.contains(&source)
        {
            step.sources.push(source);
        }
    }

    pub fn decided(&mut self, truth: bool) {
        if let Some(site) = self.current.site {
            self.hits[site as usize].taken += u32::from(truth);
        }
        if let Some(step) = self.step() {
            step.value = Some(truth.to_string());
        }
    }

    pub fn read(&mut self, address: usize, size: usize) {
        if self.current.step.is_some() {
            for at in address..address + size.min(FOLLOWED_BYTES) {
                self.depend_on(self.writers.get(&(at as u32)).copied());
            }
        }
    }

    pub fn wrote(&mut self, address: usize, size: usize) {
        if let Some(step) = self.current.step {
            self.writers.extend((address..address + size.min(FOLLOWED_BYTES)).map(|at| (at as u32, step)));
        }
    }

    pub fn stored(&mut self, address: usize, place: NodeId, scalar: Scalar, value: u64) {
        if self.current.step.is_none() {
            return;
        }
        self.wrote(address, 1);
        let shown = match scalar {
            Scalar::U64 if value >> 32 != 0 => return,
            Scalar::F32 => (f64::from_bits(value) as f32).to_string(),
            _ if scalar.is_float() => f64::from_bits(value).to_string(),
            Scalar::CHAR if value < 128 => format!("'{}'", (value as u8).escape_ascii()),
            _ => (value as i64).to_string(),
        };
        let text = match self.code.nodes.get(place as usize) {
            Some(Node::Call { .. }) | None => shown,
            _ => format!("{} = {shown}", self.program.text(self.code.spans[place as usize]).as_bstr()),
        };
        if let Some(step) = self.step() {
            step.value = Some(match step.value.take().filter(|earlier| earlier.len() < 40) {
                Some(earlier) => format!("{earlier}, {text}"),
                None => text,
            });
        }
    }

    pub fn printed(&mut self, end: usize) {
        if let Some(site) = self.current.site.filter(|_| self.room > 0 && self.prints.len() < MAX_PRINTS) {
            self.prints.push(Print { site, end: end as u32, step: self.current.step });
        }
    }

    pub fn finish(mut self, run: Run) -> Trace {
        self.hits.retain(|hits| hits.count > 0);
        let callers = if matches!(run.end, End::Exit(0)) {
            &[][..]
        } else {
            &self.callers[self.callers.len().min(1)..]
        };
        let stack = [self.current]
            .iter()
            .chain(callers.iter().rev())
            .filter_map(|p| p.site)
            .take(MAX_STACK)
            .collect();
        Trace { run, coverage: self.hits, faults: self.faults, stack, steps: self.steps, prints: self.prints }
    }
}
