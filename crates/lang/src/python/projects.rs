//! Projects that are tested with pytest.

use std::env;
use std::path::{Path, PathBuf};

use faultlens_core::Program;

use super::probes::PLAN;
use super::{Python, toolchain};
use crate::{Costs, Launch, Library, Probing, Projects, Runner, Workplace};

const ENVIRONMENTS: [&str; 3] = [".venv", "venv", "env"];

struct Pytest;

impl Projects for Python {
    fn is_source(&self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == "py")
    }

    fn toolchain(&self, root: &Path) -> Option<PathBuf> {
        let active = env::var_os("VIRTUAL_ENV").map(PathBuf::from);
        let environments = active.into_iter().chain(ENVIRONMENTS.map(|name| root.join(name)));
        environments.map(|folder| folder.join("bin/python")).find(|python| python.is_file())
    }

    fn runtime(&self) -> Library {
        let mut library = Probing::runtime(self, Path::new(""));
        library.files.extend([
            ("run_pytest.py", include_str!("runtime/run_pytest.py")),
            ("startup/sitecustomize.py", include_str!("runtime/startup/sitecustomize.py")),
            ("faultlens_probes/bodies.py", include_str!("runtime/faultlens_probes/bodies.py")),
            ("faultlens_probes/suite.py", include_str!("runtime/faultlens_probes/suite.py")),
            ("faultlens_probes/swapping.py", include_str!("runtime/faultlens_probes/swapping.py")),
            ("faultlens_probes/verdicts.py", include_str!("runtime/faultlens_probes/verdicts.py")),
        ]);
        library
    }

    fn server(&self, workplace: &Workplace, mut plain: Launch) -> Launch {
        plain.environment.push(format!("FAULTLENS_PLAN={}{PLAN}", workplace.first_file.display()));
        plain
    }

    fn costs(&self, program: &Program) -> Costs {
        let bytes = program.size() as u64;
        Costs {
            build: 400_000 + 3 * bytes,
            edit: 300,
            run: 3000,
            ..Probing::costs(self, &Program::single("", ""))
        }
    }

    fn runner(&self) -> Option<&dyn Runner> {
        Some(&Pytest)
    }
}

impl Runner for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn arguments(&self, command: &[String]) -> Option<Vec<String>> {
        match command {
            [pytest, rest @ ..] if pytest == "pytest" => Some(rest.to_vec()),
            [python, flag, pytest, rest @ ..]
                if python.starts_with("python") && flag == "-m" && pytest == "pytest" =>
            {
                Some(rest.to_vec())
            }
            _ => None,
        }
    }

    fn launch(&self, workplace: &Workplace, arguments: &[String]) -> Launch {
        let Workplace { compiler, runtime, original, .. } = *workplace;
        let first = [compiler, &runtime.join("run_pytest.py")].map(|path| path.display().to_string());
        let users = env::var("PYTHONPATH").map_or(String::new(), |paths| format!(":{paths}"));
        let own = [
            format!("PYTHONPATH={}{users}", runtime.join("startup").display()),
            format!("FAULTLENS_ORIGINAL={}", original.display()),
        ];
        Launch {
            starter: compiler.to_owned(),
            words: [&first, arguments].concat(),
            environment: toolchain::ENVIRONMENT.map(String::from).into_iter().chain(own).collect(),
            forks_once: false,
        }
    }
}
