//! What the test runs say, beyond the signals: how a line stands among the others, and how much was seen.

use faultlens_core::Verdict;

use super::{Source, Table, log_count};
use crate::evidence::{Counts, Signal};

pub(super) fn add(table: &mut Table) {
    let (seen, spectra) = (table.seen, &table.evidence.spectra);
    let total = spectra.total;
    let (reached, ochiai) = (table.signals(Signal::Reached), table.signals(Signal::Ochiai));
    let most = reached.iter().copied().fold(0.0, f32::max);
    let ran = f32::from(most > 0.0);
    table.add("has coverage", Source::Spectrum, |_| ran);
    table.add("failing tests", Source::Spectrum, |_| ran * log_count(total.failed.min(60)));
    table.add("passing tests", Source::Spectrum, |_| ran * log_count(total.passed.min(60)));
    table.add("ever reached", Source::Spectrum, |row| f32::from(reached[row] > 0.0));
    let is_large = seen.is_large();
    table.add("unreached in a large program", Source::Spectrum, |row| {
        f32::from(is_large && reached[row] == 0.0)
    });
    table.add("always reached", Source::Spectrum, |row| ran * f32::from(reached[row] == most));
    let shunned = |counts: Counts| match counts.failed {
        0 => 0.0,
        _ => ((total.passed + 1) as f32 / (counts.passed + 1) as f32).ln().min(4.0),
    };
    let unusual = table.by_site(|site| shunned(spectra.ran[site]));
    table.add("shunned by passing tests", Source::Spectrum, |row| unusual[row] * reached[row]);
    table.add_standing("Ochiai", Source::Spectrum, &ochiai);
    table.add_standing("branch", Source::Predicates, &table.signals(Signal::BranchOchiai));
    table.add_standing("importance", Source::Predicates, &table.signals(Signal::Importance));
    let one_way = table.by_site(|site| {
        let [never, ever] = spectra.outcomes[site].map(|counts| counts.failed > 0);
        f32::from(never != ever)
    });
    table.add("goes one way", Source::Predicates, |row| one_way[row]);

    let slice = table.signals(Signal::InSlice);
    let has_slice = f32::from(slice.iter().any(|&share| share > 0.0));
    table.add("has a slice", Source::Slice, |_| has_slice);
    table.add_standing("slice", Source::Slice, &slice);
    let share = |is: fn(Verdict) -> bool| {
        seen.failing().filter(|test| is(test.verdict)).count() as f32 / total.failed as f32
    };
    let (crashes, hangs) = (share(|it| it == Verdict::RuntimeError), share(|it| it == Verdict::TimeLimit));
    table.add("crashes", Source::Stack, |_| crashes);
    table.add("hangs", Source::Stack, |_| hangs);

    let partings: Vec<_> =
        seen.tests.iter().filter_map(|test| test.detail.as_ref()?.difference.as_ref()).collect();
    let is_layout = |word: &[u8]| word.iter().all(|byte| !byte.is_ascii_alphanumeric());
    let layout = partings.iter().filter(|it| is_layout(&it.expected) || is_layout(&it.actual)).count();
    table.add("layout differs", Source::Provenance, |_| layout as f32 / partings.len() as f32);
    table.add_standing("NearText", Source::Provenance, &table.signals(Signal::NearText));
    let (text, value) = (table.signals(Signal::PrintedText), table.signals(Signal::PrintedValue));
    table.add("printed wrong layout", Source::Provenance, |row| {
        (text[row] + value[row]) * layout as f32 / partings.len() as f32
    });
    table.add("printed wrong in every test", Source::Provenance, |row| {
        (text[row] + value[row]) * f32::from(total.passed == 0)
    });
}
