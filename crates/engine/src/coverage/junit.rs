//! Test results in JUnit XML.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use faultlens_core::Verdict;
use roxmltree::{Document, Node};

use crate::files::{Reader, has_extension};

pub struct Case {
    /// Its class, module or suite; perhaps empty.
    pub class: String,
    pub name: String,
    /// `None` if it was skipped.
    pub verdict: Option<Verdict>,
    pub message: String,
}

impl Case {
    pub fn whole_name(&self) -> String {
        match self.class.is_empty() || self.name.starts_with(&self.class) {
            true => self.name.clone(),
            false => format!("{}.{}", self.class, self.name),
        }
    }
}

/// Files of other kinds are passed over.
pub fn read(files: &[PathBuf], reader: &mut Reader) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for path in files.iter().filter(|path| has_extension(path, "xml")) {
        let text = reader.string(path)?;
        if text.contains("<testsuite") {
            // Runners copy colour codes into messages, though XML forbids them.
            let text = text.replace(|it: char| it.is_control() && !it.is_whitespace(), "");
            let document =
                Document::parse(&text).with_context(|| format!("{} is not valid XML", path.display()))?;
            cases.extend(document.descendants().filter(|node| node.has_tag_name("testcase")).map(case));
        }
    }
    ensure!(
        cases.iter().any(|case| case.verdict.is_some()),
        "found no test results; LCOV does not say which tests fail, so name JUnit XML files (*.xml) with --junit"
    );
    Ok(cases)
}

fn case(node: Node) -> Case {
    let child = |name: &str| node.children().find(|child| child.has_tag_name(name));
    let is_left_out = matches!(node.attribute("status"), Some("notrun" | "disabled"));
    let (verdict, cause) = match (child("failure"), child("error")) {
        (Some(failure), _) => (Some(Verdict::WrongAnswer), Some(failure)),
        (_, Some(error)) => (Some(Verdict::RuntimeError), Some(error)),
        _ if is_left_out || child("skipped").is_some() => (None, None),
        _ => (Some(Verdict::Accepted), None),
    };
    let message = cause.and_then(|it| it.attribute("message").filter(|text| !text.is_empty()).or(it.text()));
    let class = node.attribute("classname").or(node.parent().and_then(|suite| suite.attribute("name")));
    let [class, name, message] =
        [class, node.attribute("name"), message].map(|it| it.unwrap_or("").to_owned());
    Case { class, name, verdict, message }
}
