//! Works out which steps each step drew on, from the names that its site reads and writes.

use faultlens_core::{Outline, SiteKind, Step};
use faultlens_lang::{Flow, Variable};
use rustc_hash::FxHashMap;

struct Frame<'a> {
    depth: u32,
    /// The function's header.
    first: usize,
    /// The step that is running, whose writes come after any calls that it makes.
    open: usize,
    writers: FxHashMap<&'a str, usize>,
}

struct Linker<'a> {
    steps: &'a mut [Step],
    flows: &'a [Flow],
    frames: Vec<Frame<'a>>,
    globals: FxHashMap<&'a str, usize>,
}

/// `depths` says for each step how many calls were open.
pub fn link_sources(steps: &mut [Step], depths: &[u32], outline: &Outline, flows: &[Flow]) {
    let mut linker = Linker { steps, flows, frames: Vec::new(), globals: FxHashMap::default() };
    for (step, &depth) in depths.iter().enumerate() {
        // A header begins a new call, even at the depth of the one before.
        let is_header = outline.site(linker.steps[step].site).kind == SiteKind::Signature;
        while linker
            .frames
            .last()
            .is_some_and(|frame| frame.depth > depth || frame.depth == depth && is_header)
        {
            linker.leave();
        }
        linker.begin(step, depth);
    }
    while !linker.frames.is_empty() {
        linker.leave();
    }
}

impl<'a> Linker<'a> {
    fn flow(&self, step: usize) -> &'a Flow {
        &self.flows[self.steps[step].site as usize]
    }

    fn writers(&mut self, variable: &Variable) -> &mut FxHashMap<&'a str, usize> {
        match self.frames.last_mut() {
            Some(frame) if variable.is_local => &mut frame.writers,
            _ => &mut self.globals,
        }
    }

    fn begin(&mut self, step: usize, depth: u32) {
        if self.frames.last().is_some_and(|frame| frame.depth == depth) {
            self.close();
            self.frames.last_mut().into_iter().for_each(|frame| frame.open = step);
        } else {
            // The last global is set before `main` starts, though nothing marks its end.
            if self.frames.last().is_some_and(|frame| frame.depth == 0) {
                self.close();
            }
            self.link(step, self.frames.last().map(|frame| frame.open));
            self.frames.push(Frame { depth, first: step, open: step, writers: FxHashMap::default() });
        }
        let flow = self.flow(step);
        for variable in flow.reads.iter().chain(&flow.updates) {
            let writer = self.writers(variable).get(&*variable.name).copied();
            self.link(step, writer);
        }
    }

    fn close(&mut self) {
        let Some(step) = self.frames.last().map(|frame| frame.open) else { return };
        let flow = self.flow(step);
        for variable in flow.writes.iter().chain(&flow.updates) {
            self.writers(variable).insert(&variable.name, step);
        }
    }

    /// The call draws on what was returned, and on what was done to its arguments.
    fn leave(&mut self) {
        self.close();
        let Some(frame) = self.frames.pop() else { return };
        let Some(call) = self.frames.last().map(|caller| caller.open) else { return };
        self.link(call, Some(frame.open));
        for parameter in &self.flow(frame.first).writes {
            let writer = frame.writers.get(&*parameter.name).copied();
            self.link(call, writer.filter(|&writer| self.flow(writer).updates.contains(parameter)));
        }
    }

    fn link(&mut self, step: usize, source: Option<usize>) {
        let sources = &mut self.steps[step].sources;
        let is_new = |source: &u32| {
            *source != step as u32 && !sources.contains(source) && sources.len() < Step::MOST_SOURCES
        };
        let source = source.map(|source| source as u32).filter(is_new);
        sources.extend(source);
    }
}
