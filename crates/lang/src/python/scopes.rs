//! Which variable each name stands for.

use bstr::BStr;
use rustc_hash::FxHashMap;

use super::syntax::{Node, Syntax};

pub struct Variable<'s> {
    /// Where it is first bound.
    pub name: Node<'s>,
    /// A module, a class, a function or a comprehension.
    pub scope: Node<'s>,
}

pub struct Scopes<'s> {
    /// In the order of the text.
    pub variables: Vec<Variable<'s>>,
    by_name: FxHashMap<&'s BStr, Vec<usize>>,
}

fn is_scope(node: Node) -> bool {
    node.kind().ends_with("_comprehension")
        || matches!(
            node.kind(),
            "module" | "function_definition" | "class_definition" | "lambda" | "generator_expression"
        )
}

fn is_defined_here(name: Node) -> bool {
    name.role() == "name" && name.parent().is_some_and(|parent| parent.kind().ends_with("_definition"))
}

/// The scopes around a name, innermost first.
fn scopes_of(name: Node) -> impl Iterator<Item = Node> {
    name.ancestors().skip(is_defined_here(name).into()).filter(|node| is_scope(*node))
}

impl<'s> Scopes<'s> {
    pub fn new(syntax: &'s Syntax<'s>) -> Self {
        let mut scopes = Self { variables: Vec::new(), by_name: FxHashMap::default() };
        let mut shared: Vec<(&BStr, Node, &str)> = Vec::new();
        for node in syntax.nodes() {
            let name = node.imported_name().unwrap_or(node);
            let (true, Some(mut scope)) = (name.kind() == "identifier", name.parent()) else { continue };
            let holder = scope.kind();
            scope = scopes_of(name).next().unwrap_or(scope);
            if matches!(holder, "global_statement" | "nonlocal_statement") {
                shared.push((name.text(), scope, holder));
            }
            match shared.iter().find(|(text, within, _)| *text == name.text() && *within == scope) {
                _ if name == node && !name.is_target() && !is_defined_here(name) => continue,
                Some((.., "global_statement")) => scope = name.ancestors().last().unwrap_or(scope),
                Some(_) => continue,
                None => {}
            }
            let known = scopes.by_name.entry(name.text()).or_default();
            if known.iter().all(|&index| scopes.variables[index].scope != scope) {
                known.push(scopes.variables.len());
                scopes.variables.push(Variable { name, scope });
            }
        }
        scopes
    }

    /// The index of the variable that `name` would stand for at `place`.
    pub fn find(&self, name: &BStr, place: Node) -> Option<usize> {
        let known = self.by_name.get(name)?;
        let mut scopes =
            scopes_of(place).enumerate().filter(|(depth, it)| *depth == 0 || it.kind() != "class_definition");
        scopes.find_map(|(_, scope)| {
            known.iter().copied().find(|&index| {
                self.variables[index].scope.span() == scope.span()
                    && self.variables[index].scope.kind() == scope.kind()
            })
        })
    }

    pub fn index_of(&self, name: Node) -> Option<usize> {
        name.is_name().then(|| self.find(name.text(), name)).flatten()
    }
}

impl Variable<'_> {
    pub fn is_definition(&self) -> bool {
        is_defined_here(self.name)
    }

    pub fn is_import(&self) -> bool {
        self.name.ancestors().take(2).any(|node| node.kind().starts_with("import_"))
    }
}
