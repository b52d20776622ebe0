//! The language server. This file speaks the protocol; the work happens on two threads beside it.

mod documents;
mod positions;
mod views;
mod worker;

use std::sync::Arc;

use anyhow::{Result, ensure};
use faultlens_engine::{CheckOptions, Effort, Options};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Exit,
    Notification as _,
};
use lsp_types::request::{CodeActionRequest, ExecuteCommand, HoverRequest, Request as _};
use lsp_types::{
    CodeActionOrCommand, CodeActionParams, Command, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DidSaveTextDocumentParams, ExecuteCommandParams, HoverParams, Uri,
};
use serde_json::{Value, from_value, json};

use self::documents::{Documents, Source};
use self::worker::Worker;
use crate::job::{Inputs, Setup};
use crate::resident::{self, Checkers};

const LOCATE_COMMAND: &str = "faultlens.locate";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum When {
    /// Never run the program
    Never,
    /// When asked, by a code action or the `faultlens.locate` command
    Command,
    /// When asked, and whenever a file is saved
    Save,
}

struct Server {
    when: When,
    documents: Arc<Documents>,
    checker: Worker,
    locator: Worker,
}

pub fn serve(setup: Setup, when: When) -> Result<()> {
    let checkers = Checkers::new(setup.run.analysis.model.as_deref())?;
    let (connection, _threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true},
        "hoverProvider": true,
        "codeActionProvider": true,
        "executeCommandProvider": {"commands": [LOCATE_COMMAND]},
    });
    let info = json!({"name": "faultlens", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": info}))?;

    let sender = connection.sender.clone();
    let documents = Arc::new(Documents::new(move |notification| drop(sender.send(notification.into()))));
    let options = Options { effort: Effort::Quick, ..setup.run.options() };
    let checker = Worker::start(Source::Check, documents.clone(), move |task| {
        let (checker, program) = (checkers.of(task.snapshot.language)?, &task.snapshot.program);
        // Most keys leave a compile error. It is shown at once, and its repair when that is found.
        let diagnosis = checker.check_without_repair(program, &options, task)?;
        if diagnosis.errors.is_empty() {
            return Ok(diagnosis);
        }
        task.answer(Ok(diagnosis));
        checker.check(program, &options, &CheckOptions::default(), task)
    });
    let locator = Worker::start(Source::Locate, documents.clone(), move |task| {
        let (program, language) = (task.snapshot.program.clone(), task.snapshot.language);
        let (suite, options) = (setup.suite(task.path, None)?, setup.options(language)?);
        resident::locate(Inputs { program, language, suite, options }, task)
    });
    let server = Server { when, documents, checker, locator };

    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(server.respond(request).into())?,
            Message::Notification(notification) => {
                ensure!(notification.method != Exit::METHOD, "the editor sent `exit` before `shutdown`");
                if let Err(error) = server.note(notification) {
                    crate::terminal::print_error(&error);
                }
            }
            Message::Response(_) => {}
        }
    }
    Ok(())
}

impl Server {
    fn note(&self, Notification { method, params }: Notification) -> Result<()> {
        match method.as_str() {
            DidOpenTextDocument::METHOD => {
                let document = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.check(self.documents.set(&document.uri, Some((document.version, document.text))));
            }
            DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document: document, mut content_changes } =
                    from_value(params)?;
                if let Some(change) = content_changes.pop() {
                    self.check(self.documents.set(&document.uri, Some((document.version, change.text))));
                }
            }
            DidCloseTextDocument::METHOD => {
                let document = from_value::<DidCloseTextDocumentParams>(params)?.text_document;
                self.check(self.documents.set(&document.uri, None));
            }
            DidSaveTextDocument::METHOD if self.when == When::Save => {
                self.locate(&from_value::<DidSaveTextDocumentParams>(params)?.text_document.uri);
            }
            _ => {}
        }
        Ok(())
    }

    fn check(&self, programs: Vec<std::path::PathBuf>) {
        programs.into_iter().for_each(|path| self.checker.request(path));
    }

    fn locate(&self, uri: &Uri) {
        self.documents.programs_with(uri).into_iter().for_each(|path| self.locator.request(path));
    }

    fn respond(&self, Request { id, method, params }: Request) -> Response {
        let answer = match method.as_str() {
            HoverRequest::METHOD => self.hover(params),
            CodeActionRequest::METHOD => self.code_actions(params),
            ExecuteCommand::METHOD => self.execute(params),
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("no method {method}"),
                );
            }
        };
        match answer {
            Ok(answer) => Response::new_ok(id, answer),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    fn hover(&self, params: Value) -> Result<Value> {
        let at = from_value::<HoverParams>(params)?.text_document_position_params;
        let hovers = self.documents.read(&at.text_document.uri, |view| view.hover(at.position));
        Ok(json!(hovers.into_iter().flatten().next()))
    }

    fn code_actions(&self, params: Value) -> Result<Value> {
        let CodeActionParams { text_document: document, range, context, .. } = from_value(params)?;
        let wants =
            |kind: &str| context.only.as_ref().is_none_or(|only| only.iter().any(|k| k.as_str() == kind));
        let mut actions: Vec<CodeActionOrCommand> = Vec::new();
        if wants("quickfix") {
            let fixes = self.documents.read(&document.uri, |view| view.actions(range));
            actions.extend(fixes.into_iter().flatten().map(CodeActionOrCommand::from));
        }
        if self.when != When::Never && context.only.is_none() {
            let title = "Run the tests and locate the fault".to_owned();
            actions
                .push(Command::new(title, LOCATE_COMMAND.to_owned(), Some(vec![json!(document.uri)])).into());
        }
        Ok(json!(actions))
    }

    fn execute(&self, params: Value) -> Result<Value> {
        let ExecuteCommandParams { command, arguments, .. } = from_value(params)?;
        ensure!(command == LOCATE_COMMAND, "no command {command}");
        ensure!(
            self.when != When::Never,
            "locating a fault runs the program, which is turned off: start `faultlens lsp --locate command`"
        );
        let uri = match arguments.into_iter().next() {
            Some(uri) => Some(from_value(uri)?),
            None => self.documents.latest(),
        };
        let uri = uri.filter(|uri| !self.documents.programs_with(uri).is_empty());
        self.locate(&uri.ok_or_else(|| anyhow::anyhow!("open a program's source file first"))?);
        Ok(Value::Null)
    }
}
