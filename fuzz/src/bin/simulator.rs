//! The simulator of C and C++: its lexer, preprocessor and compiler on any text, and its machine on whatever they accept.

#![no_main]

use std::cell::RefCell;
use std::path::Path;

use bstr::ByteSlice;
use faultlens_core::{Caps, Input, Program};
use faultlens_lang::{Language, Luck, Setting, Simulator, language_of};

const NAMES: [&str; 2] = ["a.c", "a.cpp"];

fn language(name: &str) -> &'static dyn Language {
    language_of(Path::new(name)).unwrap()
}

thread_local! {
    /// Used again and again, as in a search.
    static SIMULATORS: RefCell<[Box<dyn Simulator>; 2]> =
        RefCell::new(NAMES.map(|name| language(name).simulator().unwrap()));
}

fn simulate(text: &[u8]) {
    let dialect = usize::from(text.contains_str("namespace") || text.contains_str("::"));
    let (program, language) = (Program::single(NAMES[dialect], text), language(NAMES[dialect]));
    let input = Input { stdin: "3 1 -2 4.5\nab c\n".into(), args: vec!["7".into()], ..Input::default() };
    let setting = |luck| Setting { input: &input, caps: Caps { steps: 300, output: 4096 }, luck };
    SIMULATORS.with_borrow_mut(|simulators| {
        let simulator = &mut simulators[dialect];
        if simulator.load(&program, &[]).is_ok() {
            simulator.run(setting(Luck::Bad));
            let plain = simulator.run(setting(Luck::Good)).clone();
            let traced = simulator.trace(setting(Luck::Good), &program, &language.outline(&program), 100);
            assert_eq!(traced.run.output, plain.output, "tracing changes the output");
        }
    });
}

libfuzzer_sys::fuzz_target!(init: faultlens_fuzz::keep_findings(), |data: &[u8]| faultlens_fuzz::run(data, simulate));
