//! ICPC problem packages, in the legacy and the 2025-09 formats.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_yaml_ng::Value;

use super::{Comparison, Rules, Spacing, Suite, folder};
use crate::files::{Reader, find, folder_of, visible_entries};

const DEFAULT_COMPARISON: Comparison = Comparison {
    spacing: Spacing::Words,
    ignore_case: true,
    absolute_tolerance: None,
    relative_tolerance: None,
};

const PROBLEM: &[&str] = &["problem.yaml", "problem.yml"];
/// The parser takes time that grows as the square of the depth.
const MAX_BRACKETS: usize = 128;

pub fn is_package(folder: &Path) -> bool {
    folder.join("data").is_dir() && find(folder, PROBLEM).is_some()
}

/// The package that `source` lies in, as far down as `submissions/accepted/NAME/`.
pub fn around(source: &Path) -> Option<PathBuf> {
    folder_of(source)
        .canonicalize()
        .ok()?
        .ancestors()
        .take(4)
        .find(|folder| is_package(folder))
        .map(Path::to_owned)
}

pub fn load(root: &Path, source: &Path) -> Result<Suite> {
    let problem = read_yaml(&find(root, PROBLEM).context("the package has no problem.yaml")?)?;
    let kinds = [words(&problem["type"]), words(&problem["validation"])].concat();
    if let Some(kind) =
        kinds.iter().find(|kind| matches!(&kind[..], "interactive" | "multi-pass" | "submit-answer"))
    {
        bail!("{} is a problem of type {kind}, which cannot be judged here", root.display());
    }
    let mut seconds = words(&problem["limits"]["time_limit"]).join(" ");
    // Legacy packages have no field for it, and DOMjudge keeps it in this file.
    let noted = root.join(".timelimit");
    if seconds.is_empty() && noted.is_file() {
        seconds = Reader::new("the settings", 1).string(&noted)?;
    }
    let seconds = limit(root, "time limit in seconds", seconds.trim())?;
    let megabytes = limit(root, "memory limit in megabytes", &words(&problem["limits"]["memory"]).join(" "))?;
    let mut references = programs(&root.join("submissions/accepted"))?;
    references.retain(|reference| reference.canonicalize().ok() != source.canonicalize().ok());
    let mut suite = Suite {
        checker: checker(root, kinds.iter().any(|kind| kind == "custom"))?,
        input_validators: [
            programs(&root.join("input_validators"))?,
            programs(&root.join("input_format_validators"))?,
        ]
        .concat(),
        time_limit: seconds.map(Duration::from_secs_f64),
        memory_limit: megabytes.map(|megabytes| (megabytes * f64::from(1 << 20)) as u64),
        references,
        ..Suite::default()
    };
    let mut settings = Settings { data: root.join("data"), files: HashMap::new() };
    let mut reader = Reader::for_tests();
    for group in ["sample", "secret"] {
        if settings.data.join(group).is_dir() {
            suite.tests.extend(folder::load(&settings.data.join(group), &format!("{group}/"), &mut reader)?);
        }
    }
    for test in &mut suite.tests {
        let arguments = words(&settings.find(&test.name, &["args"])?);
        test.input.args.extend(arguments.into_iter().map(Into::into));
        let output = settings.find(&test.name, &["output_validator_args", "output_validator_flags"])?;
        let checker_arguments =
            [words(&problem["validator_flags"]), arguments_for(&output, suite.checker.as_deref())].concat();
        let input = settings.find(&test.name, &["input_validator_args", "input_validator_flags"])?;
        let validator_arguments =
            suite.input_validators.iter().map(|path| arguments_for(&input, Some(path))).collect();
        // A custom validator's flags are its own, but where they are the usual ones they help to show a difference.
        suite.comparison = match comparison(&checker_arguments) {
            Err(_) if suite.checker.is_some() => DEFAULT_COMPARISON,
            other => other.with_context(|| format!("in {}, for test {}", root.display(), test.name))?,
        };
        let rules = Rules { comparison: suite.comparison, checker_arguments, validator_arguments };
        suite.rules.insert(test.name.clone(), rules);
    }
    Ok(suite)
}

/// `None` if `text` is empty.
fn limit(root: &Path, what: &str, text: &str) -> Result<Option<f64>> {
    let number = text.parse().ok().filter(|&limit| limit > 0.0 && limit < 1e9);
    ensure!(
        number.is_some() || text.is_empty(),
        "{} gives `{text:.40}` as its {what}; write a plain number, such as 2 or 1.5",
        root.display()
    );
    Ok(number)
}

/// The YAML files under `data`, each read once.
struct Settings {
    data: PathBuf,
    files: HashMap<PathBuf, Value>,
}

impl Settings {
    /// The value under any of `keys` that is nearest to the test: its own, then its groups'.
    fn find(&mut self, test: &str, keys: &[&str]) -> Result<Value> {
        let groups = Path::new(test).ancestors().skip(1);
        let of_groups =
            groups.flat_map(|group| ["test_group.yaml", "testdata.yaml"].map(|name| group.join(name)));
        for name in [PathBuf::from(format!("{test}.yaml"))].into_iter().chain(of_groups) {
            if !self.files.contains_key(&name) {
                let path = self.data.join(&name);
                self.files.insert(name.clone(), if path.is_file() { read_yaml(&path)? } else { Value::Null });
            }
            if let Some(value) = keys.iter().find_map(|key| self.files[&name].get(key)) {
                return Ok(value.clone());
            }
        }
        Ok(Value::Null)
    }
}

fn read_yaml(path: &Path) -> Result<Value> {
    let (text, mut depth) = (Reader::new("the settings", 4).string(path)?, 0usize);
    for byte in text.bytes() {
        depth = (depth + usize::from(b"[{".contains(&byte))).saturating_sub(b"]}".contains(&byte).into());
        ensure!(depth <= MAX_BRACKETS, "{} has brackets nested over {MAX_BRACKETS} deep", path.display());
    }
    serde_yaml_ng::from_str(&text).with_context(|| format!("{} is not valid YAML", path.display()))
}

/// A string of words, or a list of them.
fn words(value: &Value) -> Vec<String> {
    let word = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    };
    match value {
        Value::Sequence(items) => items.iter().filter_map(word).collect(),
        other => word(other).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}

/// Arguments may be for every validator, or for one by name.
fn arguments_for(value: &Value, validator: Option<&Path>) -> Vec<String> {
    let names = validator.into_iter().flat_map(|path| [path.file_name(), path.file_stem()]);
    let names: Vec<&str> = names.filter_map(|name| name?.to_str()).collect();
    match value.get("flags") {
        Some(flags)
            if value["name"].as_str().is_none_or(|name| names.is_empty() || names.contains(&name)) =>
        {
            words(flags)
        }
        _ => words(names.iter().find_map(|name| value.get(name)).unwrap_or(value)),
    }
}

fn comparison(flags: &[String]) -> Result<Comparison> {
    let (mut comparison, mut flags) = (DEFAULT_COMPARISON, flags.iter());
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let value = flags.next().and_then(|word| word.parse::<f64>().ok());
            value.filter(|value| *value >= 0.0).with_context(|| format!("`{flag}` needs a number after it"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.spacing = Spacing::Exact,
            "float_tolerance" => comparison = comparison.with_tolerance(tolerance()?),
            "float_absolute_tolerance" => comparison.absolute_tolerance = Some(tolerance()?),
            "float_relative_tolerance" => comparison.relative_tolerance = Some(tolerance()?),
            _ => bail!("`{flag}` is not a flag of the default output validator"),
        }
    }
    Ok(comparison)
}

fn checker(root: &Path, is_custom: bool) -> Result<Option<PathBuf>> {
    let current = root.join("output_validator");
    if current.is_dir() {
        // The folder is the program, though some packages put the program's folder inside it.
        let inside = programs(&current)?;
        return Ok(Some(if matches!(&inside[..], [only] if only.is_dir()) {
            inside[0].clone()
        } else {
            current
        }));
    }
    if !is_custom {
        return Ok(None);
    }
    let folder = root.join("output_validators");
    let mut found = programs(&folder)?;
    ensure!(
        found.len() == 1,
        "{} must hold one validator, and holds {}; name one with --checker",
        folder.display(),
        found.len()
    );
    Ok(found.pop())
}

/// Each file or folder in `folder`, if there is such a folder.
fn programs(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = if folder.is_dir() { visible_entries(folder)? } else { Vec::new() };
    Ok(listed.into_iter().filter(|entry| !entry.name.starts_with("README")).map(|entry| entry.path).collect())
}
