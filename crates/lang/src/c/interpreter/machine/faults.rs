//! Run-time faults: counted in every run, and put into words for a trace.

use bstr::ByteSlice;
use faultlens_core::{End, Fault, FaultKind, Program, Span};

use super::super::code::{Node, NodeId, VariableId, split_pointer};
use super::super::types::Scalar;
use super::{Flow, Machine, Stop};

/// A run reports no more different faults than this.
const MAX_FAULTS: usize = 12;
const SIGABRT: i32 = 6;
const SIGFPE: i32 = 8;
const SIGSEGV: i32 = 11;

#[derive(Clone, Copy, Debug)]
pub enum Problem {
    /// With the address read.
    Unset(usize),
    NoReturn,
    Index {
        index: i64,
        length: i64,
        pointer: u64,
    },
    Overflow {
        scalar: Scalar,
        a: u64,
        b: u64,
        result: u64,
    },
    DivisionByZero,
    Wild(u64),
    ReadOnly,
    Freed,
    BadFree,
    /// What the conversion needs, and what it was given.
    Format(&'static str, &'static str),
    /// The function or array that did not fit, and its bytes.
    StackOverflow(Span, usize),
    Abort,
    FailedAssertion,
}

impl Problem {
    fn kind(self) -> FaultKind {
        match self {
            Self::Unset(_) | Self::NoReturn => FaultKind::Unset,
            Self::Index { .. } => FaultKind::OutOfRange,
            Self::Overflow { .. } => FaultKind::Overflow,
            Self::DivisionByZero => FaultKind::DivisionByZero,
            Self::Wild(_) | Self::ReadOnly | Self::Freed | Self::BadFree => FaultKind::BadPointer,
            Self::Format(..) => FaultKind::BadFormat,
            Self::StackOverflow(..) => FaultKind::StackOverflow,
            Self::Abort | Self::FailedAssertion => FaultKind::Abort,
        }
    }
}

impl Machine<'_> {
    /// Notes a fault that a real process would survive.
    #[cold]
    pub fn fault(&mut self, node: NodeId, problem: Problem) -> Flow<()> {
        if self.is_peeking {
            return Err(Stop);
        }
        let (key, seen) = ((problem.kind(), node), &mut self.state.faults);
        if seen.len() < MAX_FAULTS && !seen.contains(&key) {
            seen.push(key);
            if let Some(mut tracer) = self.tracer.take() {
                tracer.faults.push(self.describe(tracer.program, node, problem));
                self.tracer = Some(tracer);
            }
        }
        Ok(())
    }

    #[cold]
    pub fn crash<T>(&mut self, node: NodeId, problem: Problem) -> Flow<T> {
        self.fault(node, problem)?;
        self.stop(End::Signal(match problem {
            Problem::DivisionByZero => SIGFPE,
            Problem::Abort | Problem::FailedAssertion | Problem::BadFree => SIGABRT,
            _ => SIGSEGV,
        }))
    }

    fn variable_concerned(&self, node: NodeId, problem: Problem) -> Option<VariableId> {
        match (problem, self.code.nodes.get(node as usize)?) {
            (Problem::Unset(_), Node::Local { variable, .. }) => Some(*variable),
            (Problem::Unset(address), _) => {
                let mut objects = self.memory.objects.iter().rev();
                objects
                    .find(|object| (object.base..object.base + object.size).contains(&(address as u32)))?
                    .variable
            }
            (Problem::Index { pointer, .. }, _) => self.memory.object(split_pointer(pointer).0)?.variable,
            _ => None,
        }
    }

    fn describe(&self, program: &Program, node: NodeId, problem: Problem) -> Fault {
        let mut span = self.code.spans.get(node as usize).copied().unwrap_or_default();
        let mut declared =
            self.variable_concerned(node, problem).map(|variable| self.code.variable(variable).span);
        let text =
            |span: Span| program.text(span).fields().collect::<Vec<_>>().join(&b' ').as_bstr().to_string();
        let what = text(span);
        let name = declared.map_or("its memory".to_owned(), |span| format!("`{}`", text(span)));
        let is_call = matches!(self.code.nodes.get(node as usize), Some(Node::Call { .. }));
        let message = match problem {
            Problem::Unset(_) if is_call => {
                format!("`{what}` reads a part of {name} that was never given a value")
            }
            Problem::Unset(_) => format!("`{what}` is read before it has been given a value"),
            Problem::NoReturn => {
                format!("the result of `{what}` is used, but the function ends without a `return`")
            }
            Problem::Index { index, length: 0, .. } => {
                format!("`{what}` uses index {index}, but {name} has no elements")
            }
            Problem::Index { index, length, .. } => {
                format!("`{what}` uses index {index}, but the indexes of {name} go from 0 to {}", length - 1)
            }
            Problem::Overflow { scalar, a, b, result } => {
                let (ty, a, b) =
                    (if scalar.size() == 4 { "an `int`" } else { "a `long long`" }, a as i64, b as i64);
                format!(
                    "`{what}` overflows: with {a} and {b} the result does not fit {ty}, and becomes {}",
                    result as i64
                )
            }
            Problem::DivisionByZero => format!("`{what}` divides by zero"),
            Problem::Wild(0) if !is_call => format!("`{what}` goes through a null pointer"),
            Problem::Wild(_) if is_call => format!("`{what}` is given a value where it needs an address"),
            Problem::Wild(_) => format!("`{what}` goes through a pointer that points at nothing"),
            Problem::ReadOnly => format!("`{what}` changes a string literal, which cannot be written to"),
            Problem::Freed => format!("`{what}` uses memory that has been freed"),
            Problem::BadFree => format!("`{what}` frees memory that was not allocated, or was freed already"),
            Problem::Format(needs, given) => {
                format!("the format in `{what}` needs {needs}, but is given {given}")
            }
            Problem::StackOverflow(place, bytes) if bytes > 1 << 20 => {
                (span, declared) = (place, None);
                format!(
                    "stack overflow: `{}` needs {} MB of stack, and there are 8 MB in all",
                    text(place),
                    bytes >> 20
                )
            }
            Problem::StackOverflow(..) => {
                format!("stack overflow: the recursive call `{what}` goes too deep, or never ends")
            }
            Problem::Abort => "the program calls `abort`".to_owned(),
            Problem::FailedAssertion => format!("`{what}` fails"),
        };
        Fault { kind: problem.kind(), span, declared: declared.filter(|span| span.start < span.end), message }
    }
}
