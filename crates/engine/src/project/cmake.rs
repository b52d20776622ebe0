//! Builds with CMake, and asks CTest for the tests.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::plan::Ask;
use super::tree::quoted;

pub const FILE: &str = "CMakeLists.txt";
pub const BUILD: &str = "{ [ -f \"$FAULTLENS_BUILD/CMakeCache.txt\" ] || cmake -S . -B \"$FAULTLENS_BUILD\"; } \
                         && cmake --build \"$FAULTLENS_BUILD\"";
const CTEST: &str = "cd \"$FAULTLENS_BUILD\" && ctest";
/// A test with any other property is left to CTest, which takes longer to start.
const UNDERSTOOD: &[&str] = &[
    "COST",
    "DEF_SOURCE_LINE",
    "ENVIRONMENT",
    "LABELS",
    "PROCESSORS",
    "RUN_SERIAL",
    "SKIP_REGULAR_EXPRESSION",
    "TIMEOUT",
    "WORKING_DIRECTORY",
];

#[derive(Deserialize)]
struct Listing {
    tests: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    #[serde(default)]
    command: Vec<String>,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Value,
}

/// The name and command of each test of a built project.
pub fn tests(ask: Ask) -> Result<Vec<(String, String)>> {
    let Some(printed) = ask(&format!("{CTEST} --show-only=json-v1 2>/dev/null"))? else {
        return Ok(Vec::new());
    };
    let listing: Listing = serde_json::from_str(&printed).context("cannot read CTest's list of tests")?;
    let tests = listing.tests.iter().zip(1..);
    Ok(tests.filter_map(|(test, number)| Some((test.name.clone(), test.command(number)?))).collect())
}

impl Listed {
    /// `None` if it is disabled.
    fn command(&self, number: usize) -> Option<String> {
        let properties: BTreeMap<&str, &Value> =
            self.properties.iter().map(|it| (&*it.name, &it.value)).collect();
        if properties.get("DISABLED").is_some_and(|value| **value == true) {
            return None;
        }
        let folder = properties.get("WORKING_DIRECTORY").and_then(|value| value.as_str());
        let is_plain = !self.command.is_empty() && properties.keys().all(|name| UNDERSTOOD.contains(name));
        let Some(folder) = folder.filter(|_| is_plain) else {
            return Some(format!("{CTEST} -I {number},{number} --output-on-failure"));
        };
        let settings = properties.get("ENVIRONMENT").and_then(|value| value.as_array());
        let settings = settings.into_iter().flatten().filter_map(Value::as_str);
        let exports: String = settings.map(|setting| format!("export {} && ", quoted(setting))).collect();
        let words: Vec<String> = self.command.iter().map(|word| quoted(word)).collect();
        Some(format!("cd {} && {exports}exec {}", quoted(folder), words.join(" ")))
    }
}
