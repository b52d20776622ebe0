//! Observations in a file, to be ranked later. It is two lines of JSON under gzip: a header, then the data.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use faultlens_core::{Edit, Program, Replacement, SiteId, Span};
use faultlens_model::file::write_whole;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use crate::{Observations, Repair, TestRecord};

const KIND: &str = "faultlens recording";
/// A new field with `#[serde(default)]` needs no new version. Any other change of shape or meaning does.
const VERSION: u32 = 1;
const LONGEST_HEADER: u64 = 200;
const MOST_MEGABYTES: u64 = 1024;

#[derive(Serialize, Deserialize)]
struct Header {
    kind: String,
    version: u32,
}

impl Observations {
    /// Replaces the file at `path` in one step.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, &self.encode()?).with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || Self::decode(&std::fs::read(regular(path)?)?[..]);
        read().with_context(|| format!("cannot read the recording {}", path.display()))
    }

    /// Whether the file at `path` starts as a recording of any version does.
    pub fn is_recording(path: &Path) -> bool {
        let file = regular(path).ok().and_then(|path| std::fs::File::open(path).ok());
        file.is_some_and(|file| header(&mut BufReader::new(GzDecoder::new(file))).is_some())
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let mut out = GzEncoder::new(Vec::new(), Compression::fast());
        let header = serde_json::to_vec(&Header { kind: KIND.into(), version: VERSION })?;
        for line in [header, serde_json::to_vec(self)?] {
            out.write_all(&line)?;
            out.write_all(b"\n")?;
        }
        Ok(out.finish()?)
    }

    fn decode(bytes: impl Read) -> Result<Self> {
        let damaged = |why: &dyn std::fmt::Display| anyhow!("it is damaged ({why}); copy or record it again");
        let mut text = BufReader::new(GzDecoder::new(bytes));
        let Some(Header { version, .. }) = header(&mut text) else {
            bail!("it is not a recording; `faultlens locate --record FILE` makes one")
        };
        ensure!(
            version == VERSION,
            "it has format version {version} and this faultlens reads {VERSION}; record it again"
        );
        let (mut data, most) = (Vec::new(), MOST_MEGABYTES << 20);
        text.take(most).read_to_end(&mut data).map_err(|error| damaged(&error))?;
        ensure!((data.len() as u64) < most, "it unpacks to over {MOST_MEGABYTES} MB");
        let seen: Self = serde_json::from_slice(&data).map_err(|error| damaged(&error))?;
        if !is_consistent(&seen) {
            return Err(damaged(&"it names a place that its program does not have"));
        }
        Ok(seen)
    }
}

fn regular(path: &Path) -> Result<&Path> {
    ensure!(path.metadata()?.is_file(), "it is not a file");
    Ok(path)
}

fn header(text: &mut impl BufRead) -> Option<Header> {
    let mut line = Vec::new();
    text.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok()?;
    serde_json::from_slice(&line).ok().filter(|header: &Header| header.kind == KIND)
}

fn holds(program: &Program, span: Span) -> bool {
    program.files.get(span.file as usize).is_some_and(|file| file.text.get(span.range()).is_some())
}

fn can_apply(program: &Program, replacements: &[Replacement]) -> bool {
    replacements.iter().all(|new| holds(program, new.span))
        && replacements.is_sorted_by(|a, b| a.span.after() <= b.span.before())
}

/// Whether every index in `seen` points at something, which all that reads observations relies on.
fn is_consistent(seen: &Observations) -> bool {
    let Observations { program, outline, search, .. } = seen;
    let is_span = |span: Span| holds(program, span);
    let is_site = |site: SiteId| (site as usize) < outline.sites.len();
    let is_edit = |edit: &Edit| !edit.replacements.is_empty() && can_apply(program, &edit.replacements);
    let is_repair = |repair: &Repair| repair.parts.iter().chain(&repair.extras).all(is_edit);
    let mut offered = search.offered();
    let is_test = |test: &TestRecord| {
        let followed = test.detail.iter().flat_map(|detail| {
            (detail.prints.iter().map(|print| print.site).chain(detail.culprit).chain(detail.last_print))
                .chain(detail.unprinted.iter().copied())
                .chain(detail.slice.iter().map(|step| step.0))
                .chain(detail.chain.iter().map(|step| step.0))
                .chain(detail.flows.iter().flat_map(|&(from, to)| [from, to]))
        });
        test.coverage.iter().all(|hits| is_site(hits.site) && hits.taken <= hits.count)
            && test.stack.iter().copied().chain(followed).all(is_site)
            && test.detail.iter().flat_map(|detail| &detail.literals).all(|literal| is_span(literal.0))
            && test.faults.iter().all(|fault| is_span(fault.span) && fault.declared.is_none_or(is_span))
    };
    !program.files.is_empty()
        && outline.sites.iter().all(|site| {
            is_span(site.span)
                && site.guard.is_none_or(is_site)
                && site.function.is_none_or(|function| (function as usize) < outline.functions.len())
        })
        && outline.functions.iter().all(|function| is_span(function.span))
        && seen.messages.iter().all(|message| message.span.is_none_or(is_span))
        && seen.surprises.iter().all(|surprise| is_span(surprise.span))
        && seen.tests.iter().all(is_test)
        && search.experiments.iter().all(|experiment| is_edit(&experiment.edit))
        && search.impacts.iter().all(|impact| is_site(impact.site))
        && search.tallies.iter().all(|tally| is_site(tally.site))
        && search.repairs.iter().chain(&search.advances).all(is_repair)
        && offered.all(|repair| is_repair(repair) && can_apply(program, &repair.replacements()))
        && seen.mending.as_ref().is_none_or(|mending| {
            mending.suspects.iter().all(|suspect| is_span(suspect.0))
                && mending.mended.as_ref().is_none_or(|(replacements, mended)| {
                    can_apply(program, replacements)
                        && program.edited(replacements) == mended.program
                        && is_consistent(mended)
                })
        })
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// Of examples/bubble_sort. It is never written again: files that users have kept must go on opening.
    const VERSION_1: &[u8] = include_bytes!("../tests/fixtures/version-1.recording");

    pub fn bubble_sort() -> Observations {
        Observations::decode(VERSION_1).unwrap()
    }

    fn refusal(bytes: &[u8]) -> String {
        Observations::decode(bytes).unwrap_err().to_string()
    }

    fn packed(text: &str) -> Vec<u8> {
        let mut out = GzEncoder::new(Vec::new(), Compression::fast());
        out.write_all(text.as_bytes()).unwrap();
        out.finish().unwrap()
    }

    #[test]
    fn version_1_opens_and_survives_a_round_trip() {
        let seen = bubble_sort();
        assert!(seen.search.fix.is_some() && seen.failing().any(|test| test.detail.is_some()));
        assert_eq!(Observations::decode(&seen.encode().unwrap()[..]).unwrap(), seen);
    }

    #[test]
    fn foreign_and_newer_files_are_named() {
        for foreign in [Vec::new(), b"int main() {}".to_vec(), packed("{\"kind\":\"other\",\"version\":1}\n")]
        {
            assert!(refusal(&foreign).starts_with("it is not a recording"));
        }
        let newer = packed("{\"kind\":\"faultlens recording\",\"version\":2}\n[]");
        assert!(refusal(&newer).starts_with("it has format version 2"));
    }

    #[test]
    fn a_cut_or_changed_file_is_damaged() {
        for at in (1000..VERSION_1.len()).step_by(97).chain([VERSION_1.len() - 1]) {
            let mut changed = VERSION_1.to_vec();
            changed[at] ^= 4;
            for bytes in [&VERSION_1[..at], &changed] {
                match Observations::decode(bytes) {
                    // A changed bit may only make gzip copy the same text from another place.
                    Ok(seen) => assert!(seen == bubble_sort() && bytes.len() > at, "{at}"),
                    Err(error) => assert!(error.to_string().starts_with("it is damaged"), "{at}: {error}"),
                }
            }
        }
    }

    #[test]
    fn a_place_outside_the_program_is_damage() {
        let spoilers: [fn(&mut Observations); 4] = [
            |seen| seen.program.files[0].text.truncate(10),
            |seen| seen.outline.sites.truncate(3),
            |seen| seen.outline.functions.clear(),
            |seen| seen.search.repairs[0].parts[0].replacements.clear(),
        ];
        for spoil in spoilers {
            let mut seen = bubble_sort();
            spoil(&mut seen);
            assert!(refusal(&seen.encode().unwrap()).contains("does not have"));
        }
    }
}
