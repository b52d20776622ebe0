//! Statements, flattened into jumps.

use faultlens_core::Span;

use super::super::code::{Action, Instruction, NodeId, SwitchTable};
use super::super::lexer::{Kind, Symbol};
use super::super::types::{TypeId, VOID};
use super::{Compiler, Parsed};

const NODES_PER_STEP: usize = 64;

/// The state of the function being compiled.
#[derive(Default)]
pub struct Body {
    pub is_open: bool,
    pub returns: TypeId,
    pub frame_size: u32,
    pub first_object: usize,
    pub jumps: Jumps,
    /// How many nodes there were at the last instruction.
    pub emitted: usize,
    /// Those since the last instruction.
    pub operators: u32,
}

/// Instructions whose targets are not known yet.
#[derive(Default)]
pub struct Jumps {
    breaks: Vec<usize>,
    continues: Vec<usize>,
    gotos: Vec<(Symbol, usize)>,
    labels: Vec<(Symbol, u32)>,
    switch: Option<usize>,
}

impl Compiler {
    pub(super) fn emit(&mut self, action: Action, origin: Option<Span>) -> usize {
        let nodes = self.code.nodes.len() - std::mem::replace(&mut self.body.emitted, self.code.nodes.len());
        self.body.operators = 0;
        self.code.instructions.push(Instruction {
            action,
            origin,
            steps: 1 + (nodes / NODES_PER_STEP) as u32,
        });
        self.code.instructions.len() - 1
    }

    fn here(&self) -> u32 {
        self.code.instructions.len() as u32
    }

    fn aim(&mut self, instruction: usize, at: u32) {
        if let Action::Jump(target) | Action::Branch { target, .. } =
            &mut self.code.instructions[instruction].action
        {
            *target = at;
        }
    }

    pub(super) fn function_body(&mut self) -> Parsed {
        self.body.emitted = self.code.nodes.len();
        self.statement()?;
        self.emit(Action::Return(None), None);
        let Jumps { breaks, continues, gotos, labels, .. } = std::mem::take(&mut self.body.jumps);
        for (name, instruction) in gotos {
            let (_, target) = labels.iter().find(|(label, _)| *label == name).ok_or("an unknown label")?;
            self.aim(instruction, *target);
        }
        if breaks.is_empty() && continues.is_empty() { Ok(()) } else { Err("a jump outside a loop") }
    }

    fn statement(&mut self) -> Parsed {
        self.nested(Self::one_statement)
    }

    fn one_statement(&mut self) -> Parsed {
        let token = *self.peek();
        let origin = Some(token.span);
        if token.kind == Kind::Name && self.ahead(1).word == ":" {
            self.at += 2;
            self.body.jumps.labels.push((token.symbol, self.code.instructions.len() as u32));
            return self.labelled();
        }
        if !matches!(token.kind, Kind::Keyword | Kind::Punctuation) || !self.eat_statement_word(token.word) {
            let node = self.clause(";")?;
            self.emit(Action::Evaluate(node), origin);
            return Ok(());
        }
        match token.word {
            ";" => return Ok(()),
            "{" => return self.block(),
            "if" => return self.if_statement(),
            "for" | "while" | "do" => return self.loop_statement(token.word),
            "switch" => return self.switch_statement(),
            "case" | "default" => return self.case_label(token.word == "case"),
            "return" => {
                let mut value = None;
                if self.peek().word != ";" {
                    let operand = self.expression()?;
                    let returns = if operand.ty == VOID { VOID } else { self.body.returns };
                    value = Some(self.cast(operand, returns)?.node);
                }
                self.emit(Action::Return(value), origin);
            }
            word => {
                let jump = self.emit(Action::Jump(0), origin);
                match word {
                    "break" => self.body.jumps.breaks.push(jump),
                    "continue" => self.body.jumps.continues.push(jump),
                    _ => {
                        let label = self.name()?.symbol;
                        self.body.jumps.gotos.push((label, jump));
                    }
                }
            }
        }
        self.expect(";")
    }

    fn eat_statement_word(&mut self, word: &str) -> bool {
        let found = matches!(
            word,
            ";" | "{"
                | "if"
                | "for"
                | "while"
                | "do"
                | "switch"
                | "case"
                | "default"
                | "return"
                | "break"
                | "continue"
                | "goto"
        );
        self.at += usize::from(found);
        found
    }

    fn labelled(&mut self) -> Parsed {
        if self.peek().word == "}" || self.starts_type(0) { Ok(()) } else { self.statement() }
    }

    fn block(&mut self) -> Parsed {
        let scope = self.scopes.open();
        while !self.eat("}") {
            if self.starts_type(0) { self.declaration()? } else { self.statement()? }
        }
        self.scopes.close(scope);
        Ok(())
    }

    /// An expression run for its effects, and the word that ends it.
    fn clause(&mut self, end: &str) -> Parsed<NodeId> {
        let operand = self.expression()?;
        self.expect(end)?;
        self.discarded(operand)
    }

    fn branch(&mut self, when: bool, target: u32, end: &str) -> Parsed<usize> {
        let origin = Some(self.peek().span);
        let operand = self.expression()?;
        let condition = self.truth(operand)?;
        self.expect(end)?;
        Ok(self.emit(Action::Branch { condition, when, target }, origin))
    }

    fn if_statement(&mut self) -> Parsed {
        self.expect("(")?;
        let mut skip = self.branch(false, 0, ")")?;
        self.statement()?;
        if self.eat("else") {
            let over = self.emit(Action::Jump(0), None);
            self.aim(std::mem::replace(&mut skip, over), self.here());
            self.statement()?;
        }
        self.aim(skip, self.here());
        Ok(())
    }

    fn loop_statement(&mut self, word: &str) -> Parsed {
        let scope = self.scopes.open();
        let (breaks, continues) = (self.body.jumps.breaks.len(), self.body.jumps.continues.len());
        if word != "do" {
            self.expect("(")?;
        }
        if word == "for" {
            if self.starts_type(0) { self.declaration()? } else { self.statement()? }
        }
        let (top, mut step) = (self.here(), None);
        if word == "while" || (word == "for" && !self.eat(";")) {
            let exit = self.branch(false, 0, if word == "for" { ";" } else { ")" })?;
            self.body.jumps.breaks.push(exit);
        }
        if word == "for" && !self.eat(")") {
            step = Some((self.peek().span, self.clause(")")?));
        }
        self.statement()?;
        for jump in self.body.jumps.continues.split_off(continues) {
            self.aim(jump, self.here());
        }
        if word == "do" {
            self.expect("while")?;
            self.expect("(")?;
            self.branch(true, top, ")")?;
            self.expect(";")?;
        } else {
            if let Some((origin, node)) = step {
                self.emit(Action::Evaluate(node), Some(origin));
            }
            self.emit(Action::Jump(top), None);
        }
        self.aim_breaks(breaks);
        self.scopes.close(scope);
        Ok(())
    }

    fn aim_breaks(&mut self, first: usize) {
        for jump in self.body.jumps.breaks.split_off(first) {
            self.aim(jump, self.here());
        }
    }

    fn switch_statement(&mut self) -> Parsed {
        self.expect("(")?;
        let origin = Some(self.peek().span);
        let operand = self.expression()?;
        let value = self.value(operand)?;
        self.integer(value)?;
        self.expect(")")?;
        let (table, breaks) = (self.code.switches.len(), self.body.jumps.breaks.len());
        self.code.switches.push(SwitchTable::default());
        self.emit(Action::Switch { value: value.node, table: table as u32 }, origin);
        let outer = self.body.jumps.switch.replace(table);
        self.statement()?;
        self.body.jumps.switch = outer;
        let end = self.here();
        self.code.switches[table].default.get_or_insert(end);
        self.aim_breaks(breaks);
        Ok(())
    }

    fn case_label(&mut self, has_value: bool) -> Parsed {
        let (table, here) = (self.body.jumps.switch.ok_or("a case outside a switch")?, self.here());
        if has_value {
            let value = self.constant()?;
            self.code.switches[table].cases.push((value, here));
        } else {
            self.code.switches[table].default = Some(here);
        }
        self.expect(":")?;
        self.labelled()
    }
}
