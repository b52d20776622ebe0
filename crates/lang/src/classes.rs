//! A program's classes, in terms that every language shares.

use bstr::BString;
use faultlens_core::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    pub name: BString,
    pub span: Span,
    /// What it extends or implements, by name.
    pub bases: Vec<BString>,
    pub attributes: Vec<BString>,
    /// The names in its attributes' types and first values. Some may be those of other classes.
    pub held: Vec<BString>,
    pub methods: u32,
}

#[test]
fn every_language_with_classes_finds_their_parts() {
    let sources = [
        (
            "a.cpp",
            "struct P { int x; }; class B : public A { Part *p; int n = 0; void f() { int k; } int g(); };",
        ),
        ("B.java", "class B extends A { Part p; int n = 0; void f() { int k; } abstract int g(); }"),
        ("a.py", "class B(A):\n  n = 0\n  def f(self):\n    k = self.p = Part()\n  def g(me): me.n += 1\n"),
    ];
    for (name, text) in sources {
        let language = crate::language_of(name.as_ref()).unwrap();
        let [mut class] = language.classes(&faultlens_core::Program::single(name, text)).try_into().unwrap();
        class.attributes.sort();
        assert_eq!((class.name, class.bases, class.methods), ("B".into(), vec!["A".into()], 2), "{name}");
        assert_eq!(class.attributes, ["n", "p"], "{name}");
        assert!(class.held.contains(&"Part".into()), "{name}");
    }
}
