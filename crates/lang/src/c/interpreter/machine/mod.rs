//! Runs [`Code`]: statements, calls and the run as a whole.

mod access;
mod evaluate;
mod faults;
mod memory;
mod tracer;

use faultlens_core::{End, FaultKind, Run};

use super::arithmetic::convert;
use super::code::{
    Action, BUILTIN_OBJECT, Code, FUNCTION_OBJECT, Node, NodeId, Object, STACK_SIZE, pointer, split_pointer,
};
use super::library::{self, Streams};
use super::types::{INT, Scalar, TEXT, TypeId, VOID};
use crate::{Flip, Luck, SIMULATOR_STACK, Sample, Setting};
pub use faults::Problem;
use memory::Memory;
pub use tracer::Tracer;

/// Only this much of the thread's stack goes to calls; the rest is for long expressions.
const CALL_STACK: usize = SIMULATOR_STACK / 4;
/// The bytes that a step is reckoned to fill or copy.
const BYTES_PER_STEP: usize = 256;

/// The run is over; [`Machine::end`] says how.
pub struct Stop;
pub type Flow<T = u64> = Result<T, Stop>;

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub value: u64,
    pub ty: TypeId,
}

/// Buffers kept from one run to the next.
pub struct State {
    pub run: Run,
    memory: Memory,
    spare_arguments: Vec<Vec<Argument>>,
    spare_text: Vec<Vec<u8>>,
    faults: Vec<(FaultKind, NodeId)>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            run: Run { end: End::Exit(0), output: Default::default(), steps: 0, faults: 0 },
            memory: Memory::default(),
            spare_arguments: Vec::new(),
            spare_text: Vec::new(),
            faults: Vec::new(),
        }
    }
}

pub struct Watcher {
    pub flip: Flip,
    pub room: usize,
    pub seen: usize,
    pub samples: Vec<Sample>,
}

impl Default for Watcher {
    fn default() -> Self {
        Self { flip: Flip::None, room: 0, seen: 0, samples: Vec::new() }
    }
}

pub struct Machine<'a> {
    pub code: &'a Code,
    pub setting: Setting<'a>,
    pub tracer: Option<Box<Tracer<'a>>>,
    pub watcher: Watcher,
    pub streams: Streams<'a>,
    /// The library call under way, to which its faults belong.
    pub call: NodeId,
    /// Where `strtok` goes on.
    pub next_token: u64,
    state: &'a mut State,
    memory: Memory,
    end: End,
    steps: u64,
    frame: usize,
    first_object: u32,
    stack_top: usize,
    /// Where the thread's own stack stood when the run began.
    host_stack: usize,
    /// Set while a watched term is read, when a fault only spoils the term.
    is_peeking: bool,
}

impl<'a> Machine<'a> {
    pub fn new(code: &'a Code, state: &'a mut State, setting: Setting<'a>) -> Self {
        state.faults.clear();
        state.run.output.clear();
        Self {
            code,
            setting,
            tracer: None,
            watcher: Watcher::default(),
            streams: Streams::new(setting.input),
            call: 0,
            next_token: 0,
            memory: std::mem::take(&mut state.memory),
            state,
            end: End::Exit(0),
            steps: 0,
            frame: 0,
            first_object: 0,
            stack_top: 0,
            host_stack: 0,
            is_peeking: false,
        }
    }

    pub fn run(&mut self) {
        self.host_stack = host_stack_address();
        self.steps = self.memory.reset(self.code) as u64 / BYTES_PER_STEP as u64;
        if let Ok(status) = self.start() {
            self.end = End::Exit(status as i32 & 0xFF);
        }
        let state = &mut *self.state;
        (state.run.end, state.run.steps, state.run.faults) =
            (self.end, self.steps, state.faults.len() as u32);
        state.memory = std::mem::take(&mut self.memory);
    }

    pub fn result(&self) -> &Run {
        &self.state.run
    }

    fn start(&mut self) -> Flow {
        for &node in &self.code.startup {
            if let Some(tracer) = &mut self.tracer {
                tracer.begin_at(self.code.spans[node as usize]);
            }
            self.evaluate(node)?;
        }
        let (mut arguments, words) = (Vec::new(), &self.setting.input.args);
        if !self.code.functions[self.code.main].parameters.is_empty() {
            let list = self.allocate(8 * (words.len() as u64 + 2), true)?;
            for (index, word) in
                [&b"program"[..]].into_iter().chain(words.iter().map(|word| &word[..])).enumerate()
            {
                let text = self.allocate(word.len() as u64 + 1, true)?;
                self.write_bytes(text, word)?;
                self.write(list + 8 * index as u64, Scalar::U64, text)?;
            }
            arguments =
                vec![Argument { value: words.len() as u64 + 1, ty: INT }, Argument { value: list, ty: TEXT }];
        }
        Ok(self.enter(self.code.main, &arguments, None)?.unwrap_or(0))
    }

    pub fn stop<T>(&mut self, end: End) -> Flow<T> {
        self.end = end;
        Err(Stop)
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: u64) -> Flow<()> {
        self.steps += steps;
        if self.steps > self.setting.caps.steps { self.stop(End::TimeLimit) } else { Ok(()) }
    }

    pub fn spend_on_bytes(&mut self, count: usize) -> Flow<()> {
        self.spend((count / BYTES_PER_STEP) as u64)
    }

    pub fn print(&mut self, text: &[u8]) -> Flow<()> {
        let output = &mut self.state.run.output;
        let room = self.setting.caps.output.saturating_sub(output.len());
        output.extend_from_slice(&text[..text.len().min(room)]);
        if let Some(tracer) = &mut self.tracer {
            tracer.printed(output.len());
        }
        if text.len() > room { self.stop(End::OutputLimit) } else { Ok(()) }
    }

    /// Lends `work` an empty buffer.
    pub fn with_text<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<u8>) -> Flow<T>) -> Flow<T> {
        let mut text = self.state.spare_text.pop().unwrap_or_default();
        text.clear();
        let result = work(self, &mut text);
        self.state.spare_text.push(text);
        result
    }

    /// Calls the function that `callee` points to. `None` if it ends without a `return`.
    pub fn invoke(
        &mut self,
        callee: u64,
        arguments: &mut [Argument],
        result: Option<u64>,
    ) -> Flow<Option<u64>> {
        match split_pointer(callee) {
            (FUNCTION_OBJECT, index) if (index as usize) < self.code.functions.len() => {
                self.enter(index as usize, arguments, result)
            }
            (BUILTIN_OBJECT, index) if (index as usize) < library::BUILTINS.len() => {
                library::call(self, &library::BUILTINS[index as usize], arguments).map(Some)
            }
            _ => self.crash(self.call, Problem::Wild(callee)),
        }
    }

    fn enter(&mut self, index: usize, arguments: &[Argument], result: Option<u64>) -> Flow<Option<u64>> {
        let (code, call) = (self.code, self.call);
        let function = &code.functions[index];
        let Some(entry) = function.entry else { return self.crash(call, Problem::Wild(0)) };
        let outer = (self.frame, self.first_object, self.stack_top);
        if let Some(tracer) = &mut self.tracer {
            tracer.enter(function.name);
        }
        // A real call also pushes a return address and a frame pointer.
        let size = function.frame_size as usize;
        if self.stack_top + size + 16 > STACK_SIZE as usize
            || self.host_stack - host_stack_address() > CALL_STACK
        {
            return self.crash(call, Problem::StackOverflow(function.name, size));
        }
        self.spend(2 + (size / BYTES_PER_STEP) as u64)?;
        (self.frame, self.first_object) = (self.stack_top, self.memory.objects.len() as u32);
        self.stack_top += size + 16;
        self.memory.unset(self.frame, size);
        for &variable in &code.frame_objects[function.objects.clone()] {
            let (offset, size) = (code.variable(variable).offset, code.variable(variable).size);
            self.memory.objects.push(Object {
                base: self.frame as u32 + offset,
                size,
                writable: size,
                variable: Some(variable),
            });
        }
        for (&place, argument) in code.parameters[function.parameters.clone()].iter().zip(arguments) {
            let Node::Local { offset, variable } = code.node(place) else { continue };
            let (address, declared) = (self.frame + offset as usize, code.variable(variable));
            match (code.types.scalar(argument.ty), code.types.scalar(declared.ty)) {
                (Some(from), Some(to)) => self.store(address, to, convert(argument.value, from, to), place),
                _ => self.copy_to(address, argument.value, declared.size as usize, call)?,
            }
        }
        let mut value = self.execute(entry as usize)?;
        if let (Some(source), Some(target)) = (value, result) {
            self.copy(target, source, code.types.size(function.returns).unwrap_or(0) as usize, call)?;
            value = result;
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.leave();
        }
        self.memory.objects.truncate(self.first_object as usize);
        (self.frame, self.first_object, self.stack_top) = outer;
        Ok(value.or((function.returns == VOID).then_some(0)))
    }

    fn execute(&mut self, mut at: usize) -> Flow<Option<u64>> {
        loop {
            let instruction = &self.code.instructions[at];
            if let Some(tracer) = &mut self.tracer {
                tracer.begin(at);
            }
            self.spend(instruction.steps.into())?;
            at += 1;
            match instruction.action {
                Action::Evaluate(node) => drop(self.evaluate(node)?),
                Action::Branch { condition, when, target } => {
                    let truth = self.evaluate(condition)? != 0;
                    if let Some(tracer) = &mut self.tracer {
                        tracer.decided(truth);
                    }
                    if truth == when {
                        at = target as usize;
                    }
                }
                Action::Jump(target) => {
                    self.afford(0)?;
                    at = target as usize;
                }
                Action::Switch { value, table } => {
                    let (value, table) = (self.evaluate(value)?, &self.code.switches[table as usize]);
                    let case = table.cases.iter().find(|(case, _)| *case == value).map(|&(_, target)| target);
                    at = case.or(table.default).map_or(at, |target| target as usize);
                }
                Action::Return(value) => return value.map(|node| self.evaluate(node)).transpose(),
            }
        }
    }

    fn frame_pointer(&self, object: u32) -> u64 {
        pointer(self.first_object + object, 0)
    }

    fn is_lucky(&self) -> bool {
        self.setting.luck == Luck::Good
    }
}

#[inline(always)]
fn host_stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}
