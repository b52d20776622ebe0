//! The C simulator: its lexer, preprocessor and compiler on any text, and its machine on whatever they accept.

#![no_main]

use std::cell::RefCell;
use std::path::Path;

use faultlens_core::{Caps, Input, Program};
use faultlens_lang::{Language, Luck, Setting, Simulator, language_of};

fn c() -> &'static dyn Language {
    language_of(Path::new("a.c")).unwrap()
}

thread_local! {
    /// Used again and again, as in a search.
    static SIMULATOR: RefCell<Box<dyn Simulator>> = RefCell::new(c().simulator().unwrap());
}

fn simulate(text: &[u8]) {
    let program = Program::single("a.c", text);
    let input = Input { stdin: "3 1 -2 4.5\nab c\n".into(), args: vec!["7".into()], ..Input::default() };
    let setting = |luck| Setting { input: &input, caps: Caps { steps: 300, output: 4096 }, luck };
    SIMULATOR.with_borrow_mut(|simulator| {
        if simulator.load(&program, &[]).is_ok() {
            simulator.run(setting(Luck::Bad));
            let plain = simulator.run(setting(Luck::Good)).clone();
            let traced = simulator.trace(setting(Luck::Good), &program, &c().outline(&program), 100);
            assert_eq!(traced.run.output, plain.output, "tracing changes the output");
        }
    });
}

libfuzzer_sys::fuzz_target!(init: faultlens_fuzz::keep_findings(), |data: &[u8]| faultlens_fuzz::run(data, simulate));
