//! An interpreter for the C that students and contestants write, and for C++ that is little more.
//!
//! It turns text into a tree of typed operations in microseconds, so any edit can be tried without a
//! compiler, and it knows every object's bounds and which bytes were written. What it does not
//! understand it refuses, and the engine then uses native probes.

mod arithmetic;
mod code;
mod compile;
mod lexer;
mod library;
mod machine;
mod preprocess;
mod types;

use bstr::BString;
use faultlens_core::{Outline, Program, Replacement, Run, Span, Trace};

use crate::{Flip, Sample, Setting, Simulation, Simulator};
use compile::Compiler;
use machine::{Machine, State, Tracer, Watcher};

/// Why a program cannot be interpreted: it is wrong, or uses something left out here.
type Refusal = &'static str;

/// The name of the built-in form that samples its first argument.
const WATCH: &str = "__faultlens_watch";

struct Interpreter {
    compiler: Compiler,
    state: State,
}

impl Simulation for super::Dialect {
    fn simulator(&self) -> Option<Box<dyn Simulator>> {
        Some(Box::new(Interpreter { compiler: Compiler::new(*self == Self::Cpp), state: State::default() }))
    }
}

impl Simulator for Interpreter {
    fn load(&mut self, program: &Program, replacements: &[Replacement]) -> Result<(), Refusal> {
        self.compiler.compile(program, replacements)
    }

    fn load_watched(
        &mut self,
        program: &Program,
        expression: Span,
        terms: &[BString],
    ) -> Result<(), Refusal> {
        let mut tail = BString::from(")");
        for term in terms {
            tail.push(b',');
            tail.extend_from_slice(term);
        }
        tail.push(b')');
        let head = Replacement::new(expression.before(), format!(" {WATCH}(("));
        self.load(program, &[head, Replacement::new(expression.after(), tail)])
    }

    fn run(&mut self, setting: Setting) -> &Run {
        Machine::new(&self.compiler.code, &mut self.state, setting).run();
        &self.state.run
    }

    fn watch(&mut self, setting: Setting, flip: Flip, samples: usize) -> (&Run, Vec<Sample>, usize) {
        let mut machine = Machine::new(&self.compiler.code, &mut self.state, setting);
        machine.watcher = Watcher { flip, room: samples, ..Watcher::default() };
        machine.run();
        let Watcher { samples, seen, .. } = machine.watcher;
        (&self.state.run, samples, seen)
    }

    fn trace(&mut self, setting: Setting, program: &Program, outline: &Outline, steps: usize) -> Trace {
        let code = &self.compiler.code;
        let mut machine = Machine::new(code, &mut self.state, setting);
        machine.tracer = Some(Box::new(Tracer::new(code, program, outline, steps)));
        machine.run();
        let tracer = machine.tracer.take().expect("it was set above");
        tracer.finish(machine.result().clone())
    }
}
