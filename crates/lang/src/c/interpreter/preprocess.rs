//! Macros, conditionals and local headers. System headers are skipped: the library is built in.

use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;
use faultlens_core::{Program, Replacement};

use super::Refusal;
use super::lexer::{self, Kind, Symbol, Symbols, Token};

const MAX_TOKENS: usize = 300_000;
const MAX_NESTING: usize = 64;
/// Tokens read in all, since macros that come to nothing never reach [`MAX_TOKENS`].
const MAX_WORK: usize = 20 * MAX_TOKENS;

#[derive(Clone)]
struct Macro {
    /// Ranges of `Preprocessor::bodies`. A macro with no brackets has no parameters.
    parameters: Option<Range<usize>>,
    body: Range<usize>,
    expanding: bool,
}

#[derive(Default)]
pub struct Preprocessor {
    macros: Vec<Option<Macro>>,
    defined: Vec<Symbol>,
    bodies: Vec<Token>,
    /// Buffers kept between programs, since this runs for every edit.
    text: Vec<u8>,
    spare: Vec<Vec<Token>>,
    work: usize,
}

/// One `#if` that is still open.
struct Conditional {
    active: bool,
    /// Whether a branch was taken already, or none can be.
    settled: bool,
}

/// What stays the same through one program.
pub struct Unit<'a> {
    pub program: &'a Program,
    pub replacements: &'a [Replacement],
    pub symbols: &'a mut Symbols,
}

impl Preprocessor {
    pub fn run(&mut self, unit: &mut Unit, out: &mut Vec<Token>) -> Result<(), Refusal> {
        for symbol in self.defined.drain(..) {
            self.macros[symbol as usize] = None;
        }
        self.bodies.clear();
        self.work = 0;
        self.file(unit, 0, 0, out)
    }

    fn spend(&mut self, work: usize) -> Result<(), Refusal> {
        self.work += 1 + work;
        if self.work > MAX_WORK { Err("too much text") } else { Ok(()) }
    }

    fn buffer(&mut self) -> Vec<Token> {
        let mut tokens = self.spare.pop().unwrap_or_default();
        tokens.clear();
        tokens
    }

    fn file(
        &mut self,
        unit: &mut Unit,
        file: u32,
        depth: usize,
        out: &mut Vec<Token>,
    ) -> Result<(), Refusal> {
        if depth > MAX_NESTING {
            return Err("headers nested too deeply");
        }
        self.text.clear();
        unit.program.files[file as usize].write_edited(file, unit.replacements, &mut self.text);
        self.spend(self.text.len())?;
        let mut tokens = self.buffer();
        lexer::lex(&self.text, file, unit.symbols, &mut tokens);
        self.macros.resize(unit.symbols.count(), None);

        let (mut rest, mut open) = (&tokens[..], Vec::<Conditional>::new());
        while !rest.is_empty() {
            let active = open.last().is_none_or(|conditional| conditional.active);
            let plain = rest.iter().take_while(|token| !(token.starts_line && token.word == "#")).count();
            let length =
                if plain > 0 { plain } else { 1 + rest[1..].iter().take_while(|t| !t.starts_line).count() };
            let (piece, later) = rest.split_at(length);
            rest = later;
            match piece {
                _ if plain > 0 && active => self.expand(piece, 0, out)?,
                [_, name, words @ ..] if plain == 0 => match unit.symbols.spelling(name.symbol) {
                    directive @ (b"if" | b"ifdef" | b"ifndef") => {
                        let taken = active && self.holds(directive, words, unit.symbols)?;
                        open.push(Conditional { active: taken, settled: taken || !active });
                    }
                    directive @ (b"elif" | b"else") => {
                        let last = open.last_mut().ok_or("#else without #if")?;
                        last.active = !last.settled
                            && (directive == b"else" || self.holds(b"if", words, unit.symbols)?);
                        last.settled |= last.active;
                    }
                    b"endif" => _ = open.pop().ok_or("#endif without #if")?,
                    _ if !active => {}
                    b"define" => self.define(words)?,
                    b"undef" => self.macros[words.first().ok_or("an empty #undef")?.symbol as usize] = None,
                    b"include" | b"import" => {
                        if let Some(header) = local_header(unit, words) {
                            self.file(unit, header, depth + 1, out)?;
                        }
                    }
                    b"pragma" | b"warning" | b"line" => {}
                    _ => return Err("an unknown directive"),
                },
                _ => {}
            }
        }
        self.spare.push(tokens);
        Ok(())
    }

    /// Conditions made of `defined`, `!`, `&&`, `||`, names and plain numbers.
    fn holds(&self, directive: &[u8], words: &[Token], symbols: &Symbols) -> Result<bool, Refusal> {
        let definition = |token: &Token| self.macros[token.symbol as usize].as_ref();
        // The compiler's own macros are not known here.
        let known = |token: &Token| {
            definition(token).is_some() || !symbols.spelling(token.symbol).starts_with(b"__GNU")
        };
        let value = |words: &[Token]| match words {
            [only] if only.kind == Kind::Number => Ok(lexer::number(symbols.spelling(only.symbol))?.0 != 0),
            _ => Err("a complex #if"),
        };
        let term = |words: &[Token]| {
            let negations = words.iter().take_while(|token| token.word == "!").count();
            let holds = match &words[negations..] {
                [test, name] | [test, _, name, _]
                    if symbols.spelling(test.symbol) == b"defined" && known(name) =>
                {
                    definition(name).is_some()
                }
                [name] if name.kind == Kind::Name && known(name) => match definition(name) {
                    Some(definition) if directive == b"if" => value(&self.bodies[definition.body.clone()])?,
                    definition => definition.is_some(),
                },
                words => value(words)?,
            };
            Ok::<_, Refusal>(holds != (negations % 2 == 1))
        };
        let mut any = false;
        for choice in words.split(|token| token.word == "||") {
            any |= choice
                .split(|token| token.word == "&&")
                .try_fold(true, |all, words| Ok::<_, Refusal>(all & term(words)?))?;
        }
        Ok(any != (directive == b"ifndef"))
    }

    fn define(&mut self, words: &[Token]) -> Result<(), Refusal> {
        let (name, mut body) = words.split_first().ok_or("an empty #define")?;
        let mut keep = |tokens: &[Token], wanted: fn(&Token) -> bool| {
            let start = self.bodies.len();
            self.bodies.extend(tokens.iter().copied().filter(wanted));
            start..self.bodies.len()
        };
        let mut parameters = None;
        if body.first().is_some_and(|open| open.word == "(" && open.span.start == name.span.end) {
            let close = body.iter().position(|token| token.word == ")").ok_or("an unclosed macro")?;
            parameters = Some(keep(&body[1..close], |token| token.word != ","));
            body = &body[close + 1..];
        }
        let body = keep(body, |_| true);
        self.macros[name.symbol as usize] = Some(Macro { parameters, body, expanding: false });
        self.defined.push(name.symbol);
        Ok(())
    }

    /// Tokens from a macro's body take the span of its use; arguments keep their own.
    fn expand(&mut self, mut tokens: &[Token], depth: usize, out: &mut Vec<Token>) -> Result<(), Refusal> {
        if depth > MAX_NESTING || out.len() + tokens.len() > MAX_TOKENS {
            return Err("too much text");
        }
        self.spend(tokens.len())?;
        while let Some((token, rest)) = tokens.split_first() {
            tokens = rest;
            let is_word = matches!(token.kind, Kind::Name | Kind::Keyword);
            let called =
                |found: &&Macro| found.parameters.is_none() || rest.first().is_some_and(|t| t.word == "(");
            let found = self.macros[token.symbol as usize]
                .as_ref()
                .filter(|m| is_word && !m.expanding)
                .filter(called);
            let Some(Macro { parameters, body, .. }) = found.cloned() else {
                out.push(*token);
                continue;
            };
            let (mut arguments, mut span) = (Vec::new(), token.span);
            if parameters.is_some() {
                let length = split_arguments(rest, &mut arguments)?;
                span.end = span.end.max(rest[length - 1].span.end);
                tokens = &rest[length..];
            }
            let mut replaced = self.buffer();
            for index in body {
                let part = self.bodies[index];
                let names = &self.bodies[parameters.clone().unwrap_or_default()];
                match names.iter().position(|name| part.kind == Kind::Name && name.symbol == part.symbol) {
                    Some(n) => self.expand(
                        arguments.get(n).ok_or("too few macro arguments")?,
                        depth + 1,
                        &mut replaced,
                    )?,
                    None => replaced.push(Token { span, ..part }),
                }
            }
            self.set_expanding(token.symbol, true);
            self.expand(&replaced, depth + 1, out)?;
            self.set_expanding(token.symbol, false);
            self.spare.push(replaced);
        }
        Ok(())
    }

    fn set_expanding(&mut self, symbol: Symbol, expanding: bool) {
        if let Some(found) = &mut self.macros[symbol as usize] {
            found.expanding = expanding;
        }
    }
}

/// Splits the bracketed list that `tokens` starts with, and returns its length.
fn split_arguments<'t>(tokens: &'t [Token], arguments: &mut Vec<&'t [Token]>) -> Result<usize, Refusal> {
    let (mut depth, mut start) = (0, 1);
    for (index, token) in tokens.iter().enumerate() {
        depth += i32::from(token.word == "(") - i32::from(token.word == ")");
        if depth == 0 || (depth == 1 && token.word == ",") {
            arguments.push(&tokens[start..index]);
            start = index + 1;
        }
        if depth == 0 {
            return Ok(index + 1);
        }
    }
    Err("an unclosed macro call")
}

fn local_header(unit: &Unit, words: &[Token]) -> Option<u32> {
    let name = words.first().filter(|token| token.kind == Kind::String)?;
    let name = Path::new(unit.symbols.spelling(name.symbol).to_str().ok()?).file_name()?;
    let position = unit.program.files.iter().position(|file| Path::new(&file.path).file_name() == Some(name));
    position.map(|index| index as u32)
}
