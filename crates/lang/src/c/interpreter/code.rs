//! A compiled program: trees of typed operations under a flat list of jumps.

use std::ops::Range;

use faultlens_core::Span;

use super::arithmetic::Operator;
use super::types::{Scalar, TypeId, Types};

pub type NodeId = u32;
pub type VariableId = u32;

/// The bytes of the stack, which comes first in memory.
pub const STACK_SIZE: u32 = 8 << 20;

/// A pointer is an object's number above an offset, biased so that stepping back does not borrow.
pub const fn pointer(object: u32, offset: u32) -> u64 {
    ((object as u64) << 32) + (1 << 31) + offset as u64
}

pub const fn split_pointer(pointer: u64) -> (u32, i64) {
    ((pointer >> 32) as u32, pointer as u32 as i64 - (1 << 31))
}

/// Object numbers from here up are not in the table of statics and locals.
pub const FIRST_HEAP_OBJECT: u32 = 1 << 28;
pub const FUNCTION_OBJECT: u32 = 1 << 29;
pub const BUILTIN_OBJECT: u32 = FUNCTION_OBJECT + 1;
pub const STREAM_OBJECT: u32 = FUNCTION_OBJECT + 2;

/// A range of [`Code::lists`].
#[derive(Clone, Copy, Debug)]
pub struct List {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub node: NodeId,
    pub ty: TypeId,
}

#[derive(Clone, Copy, Debug)]
pub enum Node {
    // Places, which only loads and stores evaluate.
    Local {
        offset: u32,
        variable: VariableId,
    },
    Static {
        address: u32,
        variable: VariableId,
    },
    Deref(NodeId),

    Constant(u64),
    /// The commonest load, made cheap.
    LocalInt {
        offset: u32,
        place: NodeId,
    },
    Load(NodeId, Scalar),
    Store {
        place: NodeId,
        value: NodeId,
        scalar: Scalar,
    },
    /// `+=`, `++` and their kin. The operation is done in `working`.
    Update {
        place: NodeId,
        value: NodeId,
        operator: Operator,
        scalar: Scalar,
        working: Scalar,
        gives_old: bool,
    },
    /// A pointer to one of the running function's objects.
    FrameObject(u32),
    /// Pointer arithmetic. Where `bound` is not 0, the index must be below it.
    Index {
        base: NodeId,
        index: NodeId,
        stride: u32,
        bound: u32,
    },
    Convert(NodeId, Scalar, Scalar),
    Binary(Operator, Scalar, NodeId, NodeId),
    And(NodeId, NodeId),
    Or(NodeId, NodeId),
    Choose(NodeId, NodeId, NodeId),
    Sequence(List),
    /// Between pointers; gives `target`.
    Copy {
        target: NodeId,
        source: NodeId,
        size: u32,
    },
    Zero {
        target: NodeId,
        size: u32,
    },
    /// A record that the call returns is copied to the frame object `result`.
    Call {
        callee: NodeId,
        arguments: List,
        result: Option<u32>,
        used: bool,
    },
    /// Makes an array of variable length, and keeps the pointer to it in the variable.
    Allocate {
        variable: VariableId,
        size: NodeId,
    },
    /// The first entry is sampled, with the rest as its terms.
    Watch(List),
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Evaluate(NodeId),
    /// Jumps if the condition's truth equals `when`.
    Branch {
        condition: NodeId,
        when: bool,
        target: u32,
    },
    Jump(u32),
    Switch {
        value: NodeId,
        table: u32,
    },
    Return(Option<NodeId>),
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub action: Action,
    /// Where its statement starts; absent for jumps that the text only implies.
    pub origin: Option<Span>,
    /// What running it counts as: more than one for a very long statement, so that a cap on steps also caps time.
    pub steps: u32,
}

#[derive(Clone, Debug, Default)]
pub struct SwitchTable {
    pub cases: Vec<(u64, u32)>,
    pub default: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// Its name where it is declared; empty for a temporary.
    pub span: Span,
    pub ty: TypeId,
    /// In the frame, or in memory for a static.
    pub offset: u32,
    pub size: u32,
    pub is_static: bool,
    /// Its number among the statics, or among the frame's objects once its address is taken.
    pub object: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Object {
    pub base: u32,
    pub size: u32,
    /// `size`, or 0 for a string literal.
    pub writable: u32,
    pub variable: Option<VariableId>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: Span,
    /// Absent until it is defined.
    pub entry: Option<u32>,
    pub returns: TypeId,
    pub frame_size: u32,
    /// A range of [`Code::parameters`].
    pub parameters: Range<usize>,
    /// A range of [`Code::frame_objects`].
    pub objects: Range<usize>,
    pub is_used: bool,
    /// A bit for each parameter that is a reference, and so gets its argument's address.
    pub references: u32,
}

#[derive(Default)]
pub struct Code {
    pub types: Types,
    pub nodes: Vec<Node>,
    /// The text of each node.
    pub spans: Vec<Span>,
    pub lists: Vec<Typed>,
    pub instructions: Vec<Instruction>,
    pub switches: Vec<SwitchTable>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// The place of each parameter.
    pub parameters: Vec<NodeId>,
    pub frame_objects: Vec<VariableId>,
    pub statics: Vec<Object>,
    /// Where the statics end and the heap starts.
    pub static_end: u32,
    /// The address of each string literal, and its range of `literal_bytes`.
    pub literals: Vec<(u32, Range<usize>)>,
    pub literal_bytes: Vec<u8>,
    /// The initialisers of statics.
    pub startup: Vec<NodeId>,
    pub main: usize,
}

impl Code {
    /// Empties it, keeping its buffers.
    pub fn reset(&mut self) {
        self.types.reset();
        self.nodes.clear();
        self.spans.clear();
        self.lists.clear();
        self.instructions.clear();
        self.switches.clear();
        self.variables.clear();
        self.functions.clear();
        self.parameters.clear();
        self.frame_objects.clear();
        self.literals.clear();
        self.literal_bytes.clear();
        self.startup.clear();
        self.statics.clear();
        // Object 0 is what null points to.
        self.statics.push(Object::default());
        self.static_end = STACK_SIZE;
    }

    pub fn list(&self, list: List) -> &[Typed] {
        &self.lists[list.start as usize..list.end as usize]
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id as usize]
    }

    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id as usize]
    }
}
