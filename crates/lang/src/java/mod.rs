//! Java. Its trees are given C's shapes, so that the two share their outlines, most edits and their switches.

mod classes;
mod edits;
mod mending;
mod probes;
mod projects;
mod runtime;
mod tokens;
mod toolchain;

use faultlens_core::{Outline, Program};

use crate::c::outline::outline;
use crate::c::syntax::Syntax;
use crate::{Language, Projects, Simulation};

pub struct Java;

impl Language for Java {
    fn name(&self) -> &'static str {
        "Java"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn classes(&self, program: &Program) -> Vec<crate::Class> {
        crate::c::classes::classes(&Syntax::parse(program))
    }

    fn outline(&self, program: &Program) -> Outline {
        outline(&Syntax::parse(program))
    }

    fn projects(&self) -> Option<&dyn Projects> {
        Some(self)
    }
}

impl Simulation for Java {}

#[test]
fn sites_have_the_kinds_that_they_have_in_c() {
    let text = "import a.b; class A { static int n = 2; A() { this(1); } void f(int[] xs) { for (int x : xs) \
                if (x > n) System.out.println(x); else n = in.nextInt(); run(y -> y, () -> { return; }); } }";
    let outline = Java.outline(&Program::single("A.java", text));
    let seen: Vec<_> =
        outline.sites.iter().map(|site| format!("{:?} {}", site.kind, &text[site.span.range()])).collect();
    let expected = "Definition static int n = 2;|Signature A()|Signature void f(int[] xs)|Loop for (int x : xs)|\
                    Branch (x > n)|Print System.out.println(x);|Read n = in.nextInt();|Statement run(y -> y,|\
                    Signature ()|Return return;";
    assert_eq!(seen.join("|"), expected);
}
