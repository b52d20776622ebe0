//! Command lines for a JDK. Its compiler is started through `java`, so that both share an archive of classes.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Line, LineIndex, Program};

use super::{Java, classes, runtime, tokens};
use crate::lexing::{BOM, Column, word_at};
use crate::{Goal, Launch, Library, Needs, ResolvedFlags, Setup, TokenKind, Toolchain};

pub const JAVAC: [&str; 2] = ["-m", "jdk.compiler/com.sun.tools.javac.Main"];
/// For a process that ends before the better compiler would pay.
pub const BRIEF: &str = "-XX:TieredStopAtLevel=1";
/// Spares each run the start of the machinery that would join strings.
pub const OPTIONS: [&str; 7] =
    ["-proc:none", "-XDstringConcat=inline", "-g", "-encoding", "UTF-8", "-d", "."];
pub const ARCHIVE: &str = "classes.jsa";
const MACHINE: [&str; 6] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
];

pub fn words<'a>(parts: impl IntoIterator<Item = &'a [&'a str]>) -> Vec<String> {
    parts.into_iter().flatten().map(|word| (*word).to_owned()).collect()
}

/// The options that every start of the virtual machine gets.
pub fn machine(library: Option<&Path>) -> Vec<String> {
    let archive = library.map(|folder| format!("-XX:SharedArchiveFile={}", folder.join(ARCHIVE).display()));
    MACHINE.map(String::from).into_iter().chain(archive).collect()
}

/// The paths of a program's files, which all lie in one folder.
pub fn sources(setup: &Setup) -> Vec<String> {
    let others = setup.program.files[1..].iter().filter_map(|file| Path::new(&file.path).file_name());
    let beside = others.map(|name| Path::new(setup.source).with_file_name(name).display().to_string());
    [setup.source.to_owned()].into_iter().chain(beside).collect()
}

/// Starts a class with as much memory as the program may use.
pub fn starting(setup: &Setup, arguments: &[&str]) -> Launch {
    let memory = format!("-Xmx{}m", (setup.memory >> 20).max(8));
    command(setup.compiler, setup.library, &words([&[&*memory], arguments]))
}

pub fn command(java: &Path, library: Option<&Path>, arguments: &[String]) -> Launch {
    Launch {
        starter: java.to_owned(),
        words: [&[java.display().to_string()], &machine(library)[..], arguments].concat(),
        environment: vec!["LC_ALL=C.UTF-8".into()],
        forks_once: false,
    }
}

pub fn main_class(setup: &Setup) -> String {
    classes::main_class(setup.program).unwrap_or("Main".into())
}

impl Toolchain for Java {
    fn compilers(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn compiler_for(&self, named: &str) -> String {
        named.strip_suffix("javac").map_or(named.into(), |folder| format!("{folder}java"))
    }

    fn installation_advice(&self) -> &'static str {
        "install a JDK, 11 or later (on Debian or Ubuntu, `sudo apt install default-jdk`), or name its `java` with --compiler"
    }

    fn sample(&self) -> Program {
        Program::single(
            "Sample.java",
            "class Sample { public static void main(String[] a) { System.out.println(6 * 7); } }\n",
        )
    }

    /// Any class that it names and does not declare may have a file beside it.
    fn local_includes(&self, text: &[u8]) -> Vec<String> {
        let tokens = tokens::lexed(text);
        let name = |token: &crate::Token| text[token.span.range()].to_str_lossy();
        let declares =
            |pair: &&[crate::Token]| matches!(&*name(&pair[0]), "class" | "interface" | "enum" | "record");
        let own: Vec<_> = tokens.windows(2).filter(declares).map(|pair| name(&pair[1])).collect();
        let named = tokens.iter().filter(|token| token.kind == TokenKind::Name).map(name);
        let classes = named.filter(|name| name.starts_with(char::is_uppercase) && !own.contains(name));
        classes
            .map(|name| format!("{name}.java"))
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    fn is_includable(&self, path: &Path, text: &[u8]) -> bool {
        path.extension().is_some_and(|extension| extension == "java")
            && classes::main_class(&Program::single("a.java", text)).is_none()
    }

    /// javac refuses a byte order mark, text that is not UTF-8, and a public class in a file of another name.
    fn staged<'p>(&self, program: &'p Program) -> Cow<'p, Program> {
        let mut staged = program.clone();
        for file in &mut staged.files {
            let text = file.text.strip_prefix(BOM).unwrap_or(&file.text);
            let latin = || text.iter().map(|&byte| char::from(byte)).collect::<String>();
            file.text = text.to_str().map_or_else(|_| latin(), String::from).into();
        }
        if let Some((file, name)) = staged
            .files
            .first_mut()
            .and_then(|file| classes::public_class(&file.text).map(|name| (file, name)))
        {
            file.path = Path::new(&file.path).with_file_name(name + ".java").display().to_string();
        }
        Cow::Owned(staged)
    }

    fn resolve_flags(&self, flags: &[String]) -> ResolvedFlags {
        ResolvedFlags { flags: flags.to_vec(), files: Vec::new() }
    }

    fn needs(&self, compiler: &Path) -> Needs {
        let home = compiler
            .canonicalize()
            .ok()
            .and_then(|real| Some(real.ancestors().nth(2)?.to_owned()))
            .unwrap_or_default();
        // Distributions move the settings elsewhere, and leave links.
        let linked = |link: &str, levels| {
            Some(home.join(link).canonicalize().ok()?.ancestors().nth(levels)?.to_owned())
        };
        let settings = [
            linked("lib/jvm.cfg", 0),
            linked("conf/security/java.security", 1),
            linked("conf/logging.properties", 0),
        ];
        let own = ["lib", "conf", "release"].map(|part| home.join(part));
        let readable: Vec<PathBuf> = own.into_iter().chain(settings.into_iter().flatten()).collect();
        Needs { readable, sees_itself: true, memory: 256 << 20, time: Duration::from_millis(200) }
    }

    fn library(&self, _setup: &Setup) -> Option<Library> {
        Some(runtime::library())
    }

    /// The user's flags could change how the compiler itself runs.
    fn resident(&self, setup: &Setup) -> Option<Vec<String>> {
        let library = setup.library.filter(|_| setup.flags.is_empty())?;
        Some([machine(setup.library), vec!["-Xmx900m".into()], runtime::resident(library)].concat())
    }

    fn why_unrunnable(&self, program: &Program) -> Option<&'static str> {
        (!classes::has_main(program)).then_some(
            "the program has no `public static void main(String[] args)`; name the file that has it, or, for \
             JUnit tests, the project's folder",
        )
    }

    fn arguments(&self, setup: &Setup, _goal: Goal) -> Vec<Vec<String>> {
        let lint = ["-Xlint:divzero,empty,fallthrough,overrides"];
        let javac = words([&[BRIEF, "-Xss16m"][..], &JAVAC, &OPTIONS, &lint]);
        vec![[machine(setup.library), javac, setup.flags.to_vec(), sources(setup)].concat()]
    }

    fn launch(&self, setup: &Setup, built: &Path) -> Launch {
        starting(setup, &["-Xss8m", "-cp", &built.display().to_string(), &main_class(setup)])
    }

    fn messages(
        &self,
        program: &Program,
        output: &[u8],
        file_of: &dyn Fn(&str) -> Option<u32>,
    ) -> Vec<CompilerMessage> {
        let (output, lines) = (output.to_str_lossy(), LineIndex::new(program));
        let rows: Vec<&str> = output.lines().collect();
        // A heading, the line of source, a caret under the place, and perhaps details.
        let message = |at: usize| {
            let is_error = rows[at].contains(": error: ");
            let (place, text) = rows[at].split_once(if is_error { ": error: " } else { ": warning: " })?;
            let (path, number) = place.rsplit_once(':')?;
            let line = lines.span(Line { file: file_of(path)?, number: number.parse().ok()? });
            let column = rows.get(at + 2).filter(|row| row.trim() == "^").map_or(0, |row| row.len());
            let (code, text) =
                text.strip_prefix('[').and_then(|text| text.split_once("] ")).unwrap_or(("", text));
            let symbol = rows.get(at + 3).and_then(|row| row.trim().strip_prefix("symbol:"));
            let text = symbol.map_or(text.to_owned(), |symbol| format!("{text}: {}", symbol.trim()));
            Some(CompilerMessage {
                span: Some(word_at(program, line, Column::Character(column))),
                is_error,
                code: code.into(),
                text,
            })
        };
        (0..rows.len()).filter_map(message).collect()
    }
}
