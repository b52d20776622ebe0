//! Gives each of a program's own names a word such as `list2`: the third list in scope.
//!
//! This reads one line at a time, with no syntax tree, so a mistake on one line changes few words on the others.

use std::ops::Range;

use faultlens_core::Program;
use rustc_hash::FxHashMap;

use super::lexer::{DEDENT, INDENT};
use super::library;
use crate::lexing::END_OF_LINE;
use crate::tokens::{Binding, Token, TokenKind};

/// A sort of name, and how many numbers it has before they repeat.
type Sort = (&'static str, usize);

const OTHER: Sort = ("name", 10);
const FIELD: Sort = ("field", 8);

/// The tokens of a function or of a file.
struct Scope<'p> {
    tokens: Range<usize>,
    outer: Option<usize>,
    /// Each name's first binding.
    names: FxHashMap<&'p [u8], usize>,
    counts: FxHashMap<&'static str, usize>,
}

pub fn resolve(program: &Program, tokens: &mut [Token]) -> Vec<Binding> {
    let (mut scopes, owners) = scopes(tokens);
    let texts: Vec<&[u8]> = tokens.iter().map(|token| program.text(token.span)).collect();
    let (mut bindings, mut start) = (Vec::new(), 0);
    let bound: Vec<(usize, Option<Sort>)> = (tokens.split_inclusive(|token| token.word == END_OF_LINE))
        .flat_map(|line| {
            start += line.len();
            let first = start - line.len();
            bound_in(line, &texts[first..start]).into_iter().map(move |(at, sort)| (first + at, sort))
        })
        .collect();
    for (at, sort) in bound {
        let owner = owners[at];
        if scopes[owner].names.contains_key(texts[at]) {
            continue;
        }
        if let Some(known) =
            library::find(texts[at]).filter(|known| sort.is_none() || matches!(*known, "self" | "__init__"))
        {
            (tokens[at].kind, tokens[at].word) = (TokenKind::Library, known.into());
        } else {
            let (sort, numbers) = sort.unwrap_or(OTHER);
            let around = std::iter::successors(Some(owner), |&scope| scopes[scope].outer);
            let earlier: usize = around.filter_map(|scope| scopes[scope].counts.get(sort)).sum();
            *scopes[owner].counts.entry(sort).or_default() += 1;
            tokens[at].word = format!("{sort}{}", earlier % numbers).into();
            bindings.push(Binding { token: at, end: scopes[owner].tokens.end });
        }
        scopes[owner].names.insert(texts[at], at);
    }
    let has_star = tokens.windows(2).any(|pair| pair[0].word == "import" && pair[1].word == "*");
    let mut fields: FxHashMap<&[u8], usize> = FxHashMap::default();
    for at in (0..tokens.len()).filter(|&at| tokens[at].kind == TokenKind::Name).collect::<Vec<_>>() {
        let word = |at: usize| tokens.get(at).map_or("", |token| &*token.word);
        let (before, text) = (word(at.wrapping_sub(1)), texts[at]);
        let is_member = before == "." || (matches!(before, "(" | ",") && word(at + 1) == "=");
        let mut around = std::iter::successors(Some(owners[at]), |&scope| scopes[scope].outer);
        let own = around
            .find_map(|scope| scopes[scope].names.get(text))
            .filter(|&&own| !is_member || before != "." && library::find(text).is_none() || own == at);
        let is_reachable = is_member || has_star || before == "from" || library::has(library::BUILT_IN, text);
        (tokens[at].kind, tokens[at].word) = match (own, library::find(text)) {
            (Some(&own), _) => (tokens[own].kind, tokens[own].word.clone()),
            (None, Some(known)) if is_reachable => (TokenKind::Library, known.into()),
            _ if is_member || before == "from" => {
                let count = fields.len();
                (
                    TokenKind::Name,
                    format!("{}{}", FIELD.0, *fields.entry(text).or_insert(count) % FIELD.1).into(),
                )
            }
            _ => continue,
        };
    }
    bindings
}

/// The scopes, and for each token its own.
fn scopes<'p>(tokens: &[Token]) -> (Vec<Scope<'p>>, Vec<usize>) {
    let scope = |start, outer| Scope {
        tokens: start..tokens.len(),
        outer,
        names: FxHashMap::default(),
        counts: FxHashMap::default(),
    };
    let (mut scopes, mut owners) = (vec![scope(0, None)], Vec::new());
    // Each open function, with the depth of its header.
    let (mut open, mut depth) = (Vec::<(usize, usize)>::new(), 0usize);
    for (at, token) in tokens.iter().enumerate() {
        let before = |back: usize| tokens.get(at.wrapping_sub(back)).map_or("", |token| &*token.word);
        depth = (depth + usize::from(token.word == INDENT)).saturating_sub((token.word == DEDENT).into());
        let starts_statement =
            matches!(before(1), END_OF_LINE | DEDENT) && token.kind != TokenKind::Directive;
        while let Some((closed, _)) = open.pop_if(|(_, header)| starts_statement && depth <= *header) {
            scopes[closed].tokens.end = at;
        }
        let current = open.last().map_or(0, |(scope, _)| *scope);
        if before(2) == "def" {
            open.push((scopes.len(), depth));
            scopes.push(scope(at, Some(current)));
        }
        owners.push(current);
    }
    (scopes, owners)
}

/// The names that one statement binds, with their sorts. An import has none.
fn bound_in(line: &[Token], texts: &[&[u8]]) -> Vec<(usize, Option<Sort>)> {
    let word = |at: usize| line.get(at).map_or("", |token| &*token.word);
    let mut depths = Vec::new();
    line.iter().fold(0i32, |depth, token| {
        depths.push(depth);
        depth + i32::from(matches!(&*token.word, "(" | "[" | "{"))
            - i32::from(matches!(&*token.word, ")" | "]" | "}"))
    });
    let equals = (0..line.len()).rfind(|&at| word(at) == "=" && depths[at] == 0);
    let (mut bound, mut keyword) = (Vec::new(), "");
    for at in 0..line.len() {
        let (before, after) = (word(at.wrapping_sub(1)), word(at + 1));
        if line[at].kind == TokenKind::Keyword && !matches!(word(at), "None" | "True" | "False")
            || keyword == "lambda" && word(at) == ":"
        {
            keyword = word(at);
        }
        if line[at].kind != TokenKind::Name
            || before == "."
            || matches!(after, "." | "[") && keyword != "import"
        {
            continue;
        }
        let sort = match (keyword, equals) {
            _ if before == "def" => Some(("function", 6)),
            _ if before == "class" => Some(("class", 2)),
            ("import", _) => None,
            ("for", _) => Some(("item", 6)),
            ("def", _) if depths[at] == 1 && matches!(before, "(" | "," | "*" | "**") => {
                Some(("parameter", 6))
            }
            ("lambda", _) => Some(("parameter", 6)),
            _ if before == "as" || after == ":=" => Some(OTHER),
            (_, Some(equals))
                if at < equals
                    && depths[at] == 0
                    && matches!(after, "=" | "," | ":")
                    && (keyword.is_empty() || after != ":") =>
            {
                Some(sort_of_value(word(equals + 1), texts.get(equals + 1).copied().unwrap_or_default()))
            }
            _ => continue,
        };
        bound.push((at, sort));
    }
    bound
}

/// By the first token of the value.
fn sort_of_value(word: &str, text: &[u8]) -> Sort {
    match (word, text) {
        ("[", _) | (_, b"list" | b"sorted" | b"deque") => ("list", 6),
        ("{", _) | (_, b"set" | b"dict" | b"defaultdict" | b"Counter") => ("table", 3),
        ("<\"" | "<f\"", _) | (_, b"input" | b"str") => ("text", 4),
        (_, b"int" | b"float" | b"len" | b"map") => ("given", 6),
        (_, [b'0'..=b'9' | b'-', ..]) => ("number", 6),
        _ => OTHER,
    }
}
