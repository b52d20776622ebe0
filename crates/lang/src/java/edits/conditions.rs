//! The likeliest few new conditions, which for C are found by watching a simulated run.

use bstr::BString;
use faultlens_core::EditKind::*;

use crate::c::edits::Maker;
use crate::c::edits::survey::{bracketed, is_tested, precedence_of};
use crate::c::outline::is_printing;
use crate::c::syntax::Node;
use crate::editing::comparisons;

impl<'s> Maker<'s> {
    pub(super) fn new_condition_edits(&mut self, node: Node<'s>) {
        let is_condition = node.role() == "condition" && is_tested(node);
        let is_simple = matches!(node.kind(), "expression_statement" | "break_statement");
        if !(is_condition || is_simple) || !self.explores(node.span(), 4.3, 7.0) {
            return;
        }
        for (test, cost) in self.likely_tests(node) {
            if is_simple && cost < 1.0 {
                let extra = if node.descendants().any(is_printing) { 0.0 } else { 0.4 };
                self.put(Guard, 4.7 + extra + cost, node.span().before(), cat!["if (", test, ") "]);
            }
            for sign in ["&&", "||"].into_iter().filter(|_| is_condition) {
                let text =
                    cat![bracketed(node.unwrapped(), precedence_of(sign)), self.survey.spell(sign), test];
                self.put(Condition, 4.3 + cost, node.unwrapped().span(), text);
            }
        }
    }

    fn likely_tests(&self, place: Node<'s>) -> Vec<(BString, f32)> {
        let terms = self.survey.terms(place, place.span().before());
        comparisons(place, terms.iter().map(|term| term.text.as_ref()), |sign| self.survey.spell(sign))
    }
}
