//! Precompiled headers for C++, without which most of each build goes on reading the standard library.

use bstr::ByteSlice;
use faultlens_core::without_bom;

use super::Dialect;
use super::tokens::lexer::{END_OF_DIRECTIVE, lex};
use super::toolchain::is_clang;
use crate::{Library, Setup};

const FILE: &str = "head.h";

/// Only these, so that a class's programs share two. The first that a program includes is used.
const HEADERS: [(&str, &str); 2] =
    [("<bits/stdc++.h>", "#include <bits/stdc++.h>\n"), ("<iostream>", "#include <iostream>\n")];

/// The text to precompile, and whether nothing but other system headers comes before it in the program.
fn header(setup: &Setup) -> Option<(&'static str, bool)> {
    let (text, mut tokens) = (&setup.program.files[0].text, Vec::new());
    lex(Dialect::Cpp, without_bom(text), 0, &mut tokens);
    HEADERS.iter().find_map(|&(name, text)| {
        let before = &tokens[..tokens.iter().position(|token| token.word == name)?];
        let is_system = |word: &str| word.starts_with('<') && word != "<own header>";
        let is_first = before
            .iter()
            .all(|it| it.word == "#include" || it.word == END_OF_DIRECTIVE || is_system(&it.word));
        Some((text, is_first))
    })
}

pub fn library(setup: &Setup) -> Option<Library> {
    // Macros such as `_GLIBCXX_DEBUG` change what the headers mean.
    let is_tuned = setup.program.files[0].text.contains_str("_GLIBCXX");
    let (text, _) = header(setup).filter(|_| !is_clang(setup.compiler) && !is_tuned)?;
    let shapes_code =
        |flag: &&String| ["-std", "-O", "-D", "-U", "-f", "-m", "-g"].iter().any(|it| flag.starts_with(it));
    let flags = setup.flags.iter().filter(shapes_code).cloned();
    let command = ["-O0", "-x", "c++-header", FILE].map(String::from).into_iter().chain(flags).collect();
    Some(Library { files: vec![(FILE, text)], commands: vec![command] })
}

/// With `is_exact`, only if the program means just the same with the header read first.
pub fn arguments(setup: &Setup, is_exact: bool) -> Vec<String> {
    let folder = setup.library.filter(|_| !is_exact || header(setup).is_some_and(|(_, is_first)| is_first));
    folder.map(|folder| vec!["-include".into(), folder.join(FILE).display().to_string()]).unwrap_or_default()
}
