//! How to run a problem's own tools, such as validators, whatever they are written in.

use std::path::Path;

use crate::EXECUTABLE;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// A command that makes [`EXECUTABLE`] in the tool's folder.
    Compile(Vec<String>),
    Interpret {
        interpreter: &'static str,
        script: String,
    },
}

impl Recipe {
    /// For a tool made of `files`, which are relative to its folder.
    pub fn of(files: &[String]) -> Option<Self> {
        let with = |extensions: &[&str]| -> Vec<String> {
            let matches = |file: &&String| {
                Path::new(file).extension().is_some_and(|e| extensions.iter().any(|x| e == *x))
            };
            files.iter().filter(matches).map(|file| format!("./{file}")).collect()
        };
        for (compiler, extensions) in [("c++", &["cpp", "cc", "cxx", "c++", "C"][..]), ("cc", &["c"])] {
            let sources = with(extensions);
            if !sources.is_empty() {
                let standard = (compiler == "c++").then_some("-std=gnu++20");
                let head = [compiler, "-O1", "-w", "-pipe", "-o", EXECUTABLE].into_iter().chain(standard);
                return Some(Self::Compile(
                    head.map(String::from).chain(sources).chain(["-lm".into()]).collect(),
                ));
            }
        }
        let scripts = with(&["py", "py3"]);
        let is_entry = |file: &&String| scripts.len() == 1 || matches!(&file[2..], "__main__.py" | "main.py");
        scripts
            .iter()
            .find(is_entry)
            .map(|script| Self::Interpret { interpreter: "python3", script: script.clone() })
    }
}
