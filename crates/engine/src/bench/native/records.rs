//! Reads the trace that a server wrote. A program can garble it, so a line that makes no sense is dropped.

use bstr::ByteSlice;
use faultlens_core::{End, Fault, FaultKind, Hits, Outline, Print, Program, SiteId, Span, Step, Trace};
use faultlens_lang::Legend;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::server::Reply;
use super::sources::link_sources;

/// A step's value grows no more once it is this long.
const LONG_VALUE: usize = 40;
const LONGEST_QUOTATION: usize = 80;

struct Reader<'a> {
    program: &'a Program,
    legend: &'a Legend,
    trace: Trace,
    /// For each step, how many calls were open.
    depths: Vec<u32>,
}

pub fn read_trace(program: &Program, outline: &Outline, legend: &Legend, reply: Reply) -> Trace {
    let trace = Trace {
        run: reply.run,
        coverage: Vec::new(),
        faults: Vec::new(),
        stack: Vec::new(),
        steps: Vec::new(),
        prints: Vec::new(),
    };
    let mut reader = Reader { program, legend, trace, depths: Vec::new() };
    for line in reply.trace.lines() {
        reader.read(&line.to_str_lossy());
    }
    let Reader { mut trace, depths, .. } = reader;
    trace.coverage.sort_by_key(|hits| hits.site);
    trace.coverage.dedup_by_key(|hits| hits.site);
    if trace.run.end == End::Exit(0) {
        trace.stack.truncate(1);
    }
    link_sources(&mut trace.steps, &depths, outline, &legend.flows);
    trace
}

impl Reader<'_> {
    fn read(&mut self, line: &str) -> Option<()> {
        let (kind, rest) = line.split_once(' ')?;
        let number = |index: usize| rest.split(' ').nth(index)?.parse::<u32>().ok();
        let site = || number(0).filter(|&site: &SiteId| (site as usize) < self.legend.flows.len());
        let trace = &mut self.trace;
        match kind {
            "hits" => trace.coverage.push(Hits { site: site()?, count: number(1)?, taken: number(2)? }),
            "stack" => trace.stack.push(site()?),
            "step" => {
                let (site, depth) = (site()?, number(1)?);
                trace.steps.push(Step { site, sources: Vec::new(), value: None });
                self.depths.push(depth);
            }
            "value" => {
                let (step, text) = (trace.steps.get_mut(number(0)? as usize)?, rest.split_once(' ')?.1);
                step.value = Some(match step.value.take().filter(|earlier| earlier.len() < LONG_VALUE) {
                    Some(earlier) => format!("{earlier}, {text}"),
                    None => text.to_owned(),
                });
            }
            "print" => {
                let start = trace.prints.last().map_or(0, |print| print.end);
                let end = Some(number(1)?.min(trace.run.output.len() as u32)).filter(|&end| end > start)?;
                let step = number(2).filter(|&step| (step as usize) < trace.steps.len());
                trace.prints.push(Print { site: site()?, end, step });
            }
            "fault" => {
                let kind =
                    FaultKind::deserialize(StrDeserializer::<Error>::new(rest.split(' ').next()?)).ok()?;
                let place = self.legend.places.get(number(1)? as usize)?;
                let variable =
                    place.declared.map_or("the array".to_owned(), |span| quoted(self.program, span));
                let message = rest.splitn(3, ' ').nth(2)?.replace("{variable}", &variable);
                let message = message.replace("{it}", &quoted(self.program, place.span));
                trace.faults.push(Fault { kind, span: place.span, declared: place.declared, message });
            }
            _ => {}
        }
        Some(())
    }
}

fn quoted(program: &Program, span: Span) -> String {
    let text = program.text(span).fields().collect::<Vec<_>>().join(&b' ');
    let text = text.strip_suffix(b";").unwrap_or(&text);
    let more = if text.chars().count() > LONGEST_QUOTATION { "…" } else { "" };
    format!("`{}{more}`", text.chars().take(LONGEST_QUOTATION).collect::<String>())
}
