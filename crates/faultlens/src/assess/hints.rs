//! Fixed sentences, chosen by the kind of evidence. None can carry anything from a test.

use faultlens_core::{EditKind, FaultKind, ReasonKind, SiteKind};

use super::Spot;

/// What to think about, and not what to write.
pub fn hint(spot: &Spot) -> &'static str {
    let has = |kind| spot.reasons.contains(&kind);
    match (spot.fault, spot.edit) {
        _ if has(ReasonKind::CompileError) => "Read the compiler's message, and check how this is written.",
        (Some(FaultKind::Unset), _) => "Does every variable here have a value before it is used?",
        (Some(FaultKind::OutOfRange), _) => "Can an index here fall outside its array?",
        (Some(FaultKind::DivisionByZero), _) => "Can a divisor here be zero?",
        (Some(FaultKind::Overflow), _) => "Can a number here grow too large for its type?",
        (_, Some(EditKind::Text)) => "Compare the text and formats here with what the task asks for.",
        (_, Some(EditKind::Type)) => "Check the types and sizes here.",
        (_, Some(EditKind::InitialValue)) => "Check the starting values here.",
        (_, Some(EditKind::Constant)) => "Check the numbers written here.",
        (_, Some(EditKind::Operator)) => "Check the operators here, and try the values at the edges.",
        (_, Some(EditKind::Variable)) => "Check that these are the variables you mean.",
        (_, Some(EditKind::Order)) => "Check the order of things here.",
        (_, Some(EditKind::Expression)) => "Work this calculation through by hand on a small example.",
        (_, Some(EditKind::Condition)) => "Check that this condition covers the right cases.",
        (_, Some(EditKind::Guard)) => "Should this happen in every case?",
        (_, Some(EditKind::Deletion)) => "Is all of this needed here?",
        (_, Some(EditKind::Insertion)) => "Is a step missing near here?",
        (_, Some(EditKind::Structure)) => "Check which statements belong to which loop or branch.",
        _ if has(ReasonKind::EndlessLoop) => "What makes this loop end?",
        _ => match spot.site {
            Some(SiteKind::Read) => "Check how the input is read here, and what happens at its end.",
            Some(SiteKind::Print) => "Compare what is printed here with what the task asks for.",
            Some(SiteKind::Loop) => "Check when this loop goes on, and when it stops.",
            Some(SiteKind::Branch) => "Try this condition on the values at the edges.",
            Some(SiteKind::Return) => "Check what is returned here, and when.",
            _ => "Follow a small example through this line by hand.",
        },
    }
}

/// Why the line is suspected.
pub fn reasons(spot: &Spot) -> Vec<String> {
    let fault = spot.fault.map(|kind| match kind {
        FaultKind::Unset => "A variable is read before it has a value.",
        FaultKind::OutOfRange => "An index falls outside its array.",
        FaultKind::Overflow => "A number grows too large for its type.",
        FaultKind::DivisionByZero => "A number is divided by zero.",
        FaultKind::BadPointer => "Something that is null or already freed is used.",
        FaultKind::BadFormat => "A format does not fit its argument.",
        FaultKind::StackOverflow => "Calls nest too deeply.",
        _ => "The program stops with an error here.",
    });
    let others = spot.reasons.iter().filter_map(|kind| match kind {
        ReasonKind::ConfirmedEdit => Some("A small change here is part of making every test pass."),
        ReasonKind::Experiment => Some("A small change here brings the output closer to the right one."),
        ReasonKind::Stack => Some("The program was here when it stopped."),
        ReasonKind::EndlessLoop => Some("This loop was still running when time ran out."),
        ReasonKind::Provenance => Some("The output first goes wrong because of this line."),
        ReasonKind::Slice => Some("The wrong result depends on this line."),
        ReasonKind::Spectrum | ReasonKind::Predicate => Some("The failing tests run this line."),
        ReasonKind::Surprise => Some("Correct programs seldom have this."),
        _ => None,
    });
    let warnings = spot.warnings.iter().map(|warning| format!("The compiler warns: {warning}"));
    fault.into_iter().chain(others).map(str::to_owned).chain(warnings).collect()
}
