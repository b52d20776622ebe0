//! `faultlens serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::num::NonZeroU8;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::worker::LeaseFlag;
use crate::flags::{ConfinementFlag, TestFlags};
use crate::job::Setup;
use crate::resident::Checkers;
use crate::serve::judge::{Database, Memory, Service, Store};
use crate::serve::{self, Projects, Queue, Server};
use crate::{Status, flags, terminal};

const TOKEN_VARIABLE: &str = "FAULTLENS_TOKEN";
const SHORTEST_TOKEN: usize = 16;
const DATABASE_CONNECTIONS: u32 = 8;
/// Submissions that may be arriving at one time.
const INTAKE: usize = 64;

const EXAMPLES: &str = "\
Examples:
  faultlens serve                  try the bundled examples
  faultlens serve homework/        open the programs in a folder
  faultlens serve --host 0.0.0.0   serve other machines too

Serving a folder or a database, or any address but loopback, takes a token. One is made and printed in
the address, unless FAULTLENS_TOKEN holds one.";

/// Start the web editor and the HTTP API
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder or a source file to open
    path: Option<PathBuf>,
    /// The address to listen on
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 7878)]
    port: u16,
    /// The loopback port for problems from the Competitive Companion extension
    #[arg(long, value_name = "PORT", default_value_t = 10043)]
    companion_port: u16,
    /// Do not listen for Competitive Companion
    #[arg(long, conflicts_with = "companion_port")]
    no_companion: bool,
    #[command(flatten)]
    confinement: ConfinementFlag,
    /// Programs diagnosed at once
    #[arg(long, value_name = "N", default_value = "2", help_heading = "Limits")]
    workers: NonZeroU8,
    /// Requests that may wait; any more are answered 429
    #[arg(long, value_name = "N", default_value_t = 16, help_heading = "Limits")]
    queue: u16,
    /// The largest request; any larger is answered 413
    #[arg(long, value_name = "SIZE", default_value = "8M", value_parser = flags::size, help_heading = "Limits")]
    body_limit: u64,
    /// How long a request may wait, and then how long it may work
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = flags::time, help_heading = "Limits")]
    request_time_limit: Duration,
    /// Keep problems, submissions and results in PostgreSQL, where `faultlens worker` shares the work
    #[arg(long, value_name = "URL", help_heading = "Online judges")]
    database: Option<String>,
    /// Queued submissions that this process works on at once; with --database it may be 0
    #[arg(long, value_name = "N", default_value_t = 2, help_heading = "Online judges")]
    judge_workers: u8,
    /// Submissions that may be unfinished; any more are answered 429
    #[arg(long, value_name = "N", default_value_t = 10_000, help_heading = "Online judges")]
    backlog: u32,
    #[command(flatten, next_help_heading = "Online judges")]
    lease: LeaseFlag,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args) -> Result<Status> {
    args.confinement.require()?;
    let TestFlags { tests, reference, generator, checker } = &args.setup.tests;
    ensure!(
        args.path.is_some()
            || tests.is_none() && reference.is_empty() && generator.is_none() && checker.is_none(),
        "--tests, --reference, --generator and --checker are for served programs: name a file or a folder"
    );
    let token = token(&args)?;
    let projects = Projects::new(args.path.as_deref())?;
    let checkers = Checkers::new(args.setup.run.analysis.model.as_deref())?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let judge = Service::new(runtime.block_on(store(&args))?, &args.setup.run);
    let address = SocketAddr::new(args.host, args.port);
    let listener = TcpListener::bind(address)
        .with_context(|| format!("cannot listen on {address}; choose another --port"))?;
    let companion = companion(&args);
    let companion_port =
        companion.as_ref().map(TcpListener::local_addr).transpose()?.map(|address| address.port());

    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        terminal::say("listening on every address; other machines use this one's name in place of 127.0.0.1");
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let fragment = token.as_ref().map_or(String::new(), |token| format!("#token={token}"));
    terminal::print_bytes(format!("http://{address}/{fragment}\n").as_bytes())?;
    terminal::say("open that address in a browser; Ctrl-C stops the server");

    let queue = || Queue::new(args.workers.get().into(), args.queue.into(), args.request_time_limit);
    let (runs, errands, most_body_bytes) = (queue(), queue(), args.body_limit as usize);
    let (setup, inbox) = (args.setup, Default::default());
    let intake = Queue::new(0, INTAKE, args.request_time_limit);
    let server = Server {
        setup,
        checkers,
        projects,
        token,
        most_body_bytes,
        runs,
        errands,
        intake,
        judge,
        inbox,
        companion_port,
    };
    runtime.block_on(async {
        server.judge.start_workers(args.judge_workers.into());
        server.serve(listener, companion).await
    })?;
    Ok(Status::NothingWrong)
}

async fn store(args: &Args) -> Result<Store> {
    let Some(url) = &args.database else {
        ensure!(args.judge_workers > 0, "with --judge-workers 0 nothing would be judged; add --database");
        return Ok(Store::Memory(Memory::new(args.backlog as usize)));
    };
    Ok(Store::Database(Database::open(url, DATABASE_CONNECTIONS, args.lease.lease, args.backlog).await?))
}

fn token(args: &Args) -> Result<Option<String>> {
    if let Some(token) = std::env::var_os(TOKEN_VARIABLE) {
        let token = token.to_string_lossy().into_owned();
        let is_plain = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte));
        ensure!(
            is_plain && token.len() >= SHORTEST_TOKEN,
            "{TOKEN_VARIABLE} needs at least {SHORTEST_TOKEN} letters, digits or any of `-_.~`"
        );
        return Ok(Some(token));
    }
    // Loopback is open to every account on the machine, and a folder's files or a database are not.
    (args.path.is_some() || args.database.is_some() || !args.host.is_loopback())
        .then(serve::new_token)
        .transpose()
}

fn companion(args: &Args) -> Option<TcpListener> {
    if args.no_companion || !args.host.is_loopback() {
        return None;
    }
    let port = args.companion_port;
    let unavailable = |error: &_| {
        terminal::say(&format!(
            "not listening for Competitive Companion on port {port}: {error}; see --companion-port"
        ))
    };
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).inspect_err(unavailable).ok()
}
