//! Observations of a long program, made from those of a short one, for timing.

use faultlens_core::{Function, Hits, Site, Span};
use faultlens_engine::{Observations, Surprise};

/// The program's first file `copies` times over, each copy covered as the first is. The search's findings
/// stay in the first copy, since a search does no more work on a longer program.
pub fn repeated(seen: &Observations, copies: u32) -> Observations {
    let (mut long, outline, text) = (seen.clone(), &seen.outline, &seen.program.files[0].text);
    for copy in 1..copies {
        let [bytes, sites, functions] =
            [text.len(), outline.sites.len(), outline.functions.len()].map(|size| copy * size as u32);
        let moved = |span: Span| Span { start: span.start + bytes, end: span.end + bytes, ..span };
        long.program.files[0].text.extend_from_slice(text);
        long.outline.sites.extend(outline.sites.iter().map(|site| Site {
            span: moved(site.span),
            function: site.function.map(|function| function + functions),
            guard: site.guard.map(|guard| guard + sites),
            ..site.clone()
        }));
        long.outline
            .functions
            .extend(outline.functions.iter().map(|it| Function { span: moved(it.span), ..it.clone() }));
        long.surprises
            .extend(seen.surprises.iter().map(|it| Surprise { span: moved(it.span), ..it.clone() }));
        for (test, first) in long.tests.iter_mut().zip(&seen.tests) {
            test.coverage.extend(first.coverage.iter().map(|hits| Hits { site: hits.site + sites, ..*hits }));
        }
    }
    long
}
