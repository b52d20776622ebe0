//! The run-time library adds the probes and makes the edits. It is told where in a plan beside the program.

use std::fmt::Write;
use std::path::Path;

use bstr::ByteSlice;
use faultlens_core::{Edit, Outline, Program, SourceFile};

use super::scopes::Scopes;
use super::syntax::{self, Node, Syntax};
use super::{Python, toolchain};
use crate::{
    Costs, Fate, Flow, Launch, Legend, Library, Place, Probed, Probing, Setup, Switched, Variable, Variant,
};

pub const PLAN: &str = ".plan";

/// Modules in which a program leaves no trace, short of assigning to their attributes.
const STATELESS: &[&str] = &[
    "array",
    "bisect",
    "calendar",
    "cmath",
    "collections",
    "copy",
    "dataclasses",
    "datetime",
    "enum",
    "fractions",
    "functools",
    "heapq",
    "itertools",
    "math",
    "operator",
    "queue",
    "re",
    "statistics",
    "string",
    "sys",
    "typing",
];
/// Names through which it can reach what outlasts a run.
const REACHING: &[&str] = &[
    "__builtins__",
    "__import__",
    "exec",
    "modules",
    "path",
    "set_int_max_str_digits",
    "setattr",
    "setprofile",
    "settrace",
    "stderr",
];
/// Methods that change what they are called on.
const CHANGING: &[&str] = &[
    "add",
    "append",
    "appendleft",
    "clear",
    "discard",
    "extend",
    "insert",
    "pop",
    "popleft",
    "put",
    "remove",
    "reverse",
    "rotate",
    "setdefault",
    "sort",
    "update",
];

macro_rules! runtime_files {
    ($($name:literal),*) => { vec![$(($name, include_str!(concat!("runtime/", $name)))),*] };
}

impl Probing for Python {
    fn runtime(&self, _compiler: &Path) -> Library {
        let files = runtime_files![
            "serve.py",
            "faultlens_probes/__init__.py",
            "faultlens_probes/faults.py",
            "faultlens_probes/instrument.py",
            "faultlens_probes/plan.py",
            "faultlens_probes/server.py",
            "faultlens_probes/session.py",
            "faultlens_probes/tracer.py"
        ];
        let compile = ["-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash", "faultlens_probes"];
        Library { files, commands: vec![compile.map(String::from).into()] }
    }

    fn with_probes(&self, program: &Program, outline: &Outline, _lost: &[usize]) -> (Probed, Legend) {
        let syntax = syntax::parse(program);
        let mut plan = String::from("traced\n");
        for span in outline.sites.iter().map(|site| site.span) {
            _ = writeln!(plan, "site {} {} {}", span.file, span.start, span.end);
        }
        let places = outline.sites.iter().map(|site| Place { span: site.span, declared: None }).collect();
        (with_plan(&syntax, plan), Legend { places, flows: flows(&syntax, outline) })
    }

    fn with_switches(&self, program: &Program, edits: &[&Edit]) -> Switched {
        let mut plan = String::new();
        for edit in edits {
            plan += "edit";
            for change in &edit.replacements {
                let span = change.span;
                _ = write!(plan, " {},{},{},{}", span.file, span.start, span.end, hex(&change.text));
            }
            plan += "\n";
        }
        Switched {
            probed: with_plan(&syntax::parse(program), plan),
            fates: vec![Fate::Switched; edits.len()],
        }
    }

    fn server_arguments(&self, _setup: &Setup, _runtime: &Path, _variant: Variant) -> Vec<Vec<String>> {
        Vec::new()
    }

    fn server(&self, setup: &Setup, runtime: &Path, built: &Path) -> Launch {
        let mut launch = toolchain::interpreting(setup, &runtime.join("serve.py"));
        launch.words.push(format!("{}{PLAN}", toolchain::script(setup, built).display()));
        launch
    }

    fn costs(&self, program: &Program) -> Costs {
        let bytes = program.size() as u64;
        let run = if is_tidy(&syntax::parse(program)) { 200 } else { 2500 };
        Costs { build: 50_000, edit: 50 + bytes / 2, run, million_steps: 300_000 }
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn with_plan(syntax: &Syntax, mut plan: String) -> Probed {
    let mut program = syntax.program.clone();
    let names: Vec<&str> = program.files.iter().map(SourceFile::name).collect();
    for file in &program.files {
        _ = writeln!(plan, "file {}", hex(file.path.as_bytes()));
    }
    let is_own =
        |module: &[u8]| names.iter().any(|name| name.as_bytes().strip_suffix(b".py") == Some(module));
    for module in syntax::imports(syntax).into_iter().filter(|module| module.is_ascii() && !is_own(module)) {
        _ = writeln!(plan, "import {}", module.fields().collect::<Vec<_>>().concat().as_bstr());
    }
    plan += if is_tidy(syntax) { "tidy\n" } else { "" };
    program.files.push(SourceFile { path: format!("{}{PLAN}", program.files[0].path), text: plan.into() });
    Probed { program, parts: Vec::new() }
}

/// Whether one process can run it again and again, each time as if it were the first.
fn is_tidy(syntax: &Syntax) -> bool {
    let scopes = Scopes::new(syntax);
    let changes_module = |node: Node| {
        let owner = std::iter::successors(Some(node), |it| it.field("object")).last();
        let owner = owner.and_then(|owner| scopes.index_of(owner)).map(|index| &scopes.variables[index]);
        node.kind() == "attribute" && node.is_target() && owner.is_none_or(|owner| owner.is_import())
    };
    let reaches = |node: Node| {
        node.kind() == "identifier"
            && REACHING.iter().any(|name| node.text() == *name)
            && scopes.index_of(node).is_none_or(|index| scopes.variables[index].is_import())
    };
    syntax.program.files.len() == 1
        && syntax::imports(syntax).iter().all(|module| STATELESS.iter().any(|known| module == known))
        && !syntax.nodes().any(|node| changes_module(node) || reaches(node))
}

fn flows(syntax: &Syntax, outline: &Outline) -> Vec<Flow> {
    let scopes = Scopes::new(syntax);
    // The variables of closures and generators outlast the call that is open.
    let mut outlasts = vec![false; scopes.variables.len()];
    let generators: Vec<Node> =
        syntax.nodes().filter(|it| it.kind() == "yield").filter_map(Node::function).collect();
    for (node, index) in syntax.nodes().filter_map(|node| Some((node, scopes.index_of(node)?))) {
        let scope = scopes.variables[index].scope;
        outlasts[index] |= node.function() != Some(scope) || generators.contains(&scope);
    }
    let mut flows = vec![Flow::default(); outline.sites.len()];
    for node in syntax.nodes().filter(|node| node.kind() == "identifier") {
        let site =
            outline.site_from(node.span()).filter(|&site| outline.site(site).span.contains(node.span()));
        let Some(flow) = site.map(|site| &mut flows[site as usize]) else { continue };
        let (whole, variable) = match (scopes.index_of(node), node.parent()) {
            (Some(index), _) if scopes.variables[index].is_definition() => continue,
            (Some(index), _) => (node, Variable { name: index.to_string(), is_local: !outlasts[index] }),
            // All objects share one variable for each attribute.
            (None, Some(access)) if node.role() == "attribute" => {
                (access, Variable { name: format!(".{}", node.text()), is_local: false })
            }
            _ => continue,
        };
        let list = match whole.parent().map_or("", Node::kind) {
            "augmented_assignment" if whole.is_target() => &mut flow.updates,
            _ if whole.is_target() => &mut flow.writes,
            _ if is_changed(whole) => &mut flow.updates,
            _ => &mut flow.reads,
        };
        if !list.contains(&variable) {
            list.push(variable);
        }
    }
    flows
}

/// As `a` is by `a[i] = x`, `a.append(x)` and `heappush(a, x)`.
fn is_changed(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    match (parent.kind(), node.role()) {
        ("subscript", "value") => parent.is_target() || is_changed(parent),
        ("attribute", "object") => {
            parent.field("attribute").is_some_and(|it| CHANGING.iter().any(|name| it.text() == *name))
        }
        ("delete_statement", _) => true,
        _ => node.passed_to().is_some_and(|call| {
            call.called().starts_with(b"heap") && call.arguments().first() == Some(&node)
        }),
    }
}

#[test]
fn only_programs_that_leave_nothing_behind_share_a_process() {
    let is_tidy = |text| is_tidy(&syntax::parse(&Program::single("a.py", text)));
    assert!(is_tidy("import sys, math\npath = [1]\nclass A:\n def f(self): self.x = math.pi\n"));
    for text in ["import random\n", "import math\nmath.pi = 3\n", "from sys import path\n", "exec(input())\n"]
    {
        assert!(!is_tidy(text), "{text}");
    }
}
