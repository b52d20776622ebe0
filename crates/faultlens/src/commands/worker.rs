//! `faultlens worker`

use std::net::SocketAddr;
use std::num::NonZeroU8;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::flags::{self, ConfinementFlag, RunFlags};
use crate::resident::Checkers;
use crate::serve::judge::{Database, Service, Store, monitoring};
use crate::{Status, terminal};

const EXAMPLES: &str = "\
Examples:
  faultlens worker --database postgres://faultlens@db/faultlens
  faultlens worker --database postgres://faultlens@db/faultlens --listen 0.0.0.0:9100

The password may come from PGPASSWORD or ~/.pgpass. On SIGTERM or Ctrl-C, the submissions under way are
finished first.";

/// Work on the submissions that `serve --database` queues
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The PostgreSQL database that holds the queue
    #[arg(long, value_name = "URL")]
    database: String,
    /// Submissions at once [default: one for each core]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroU8>,
    /// Answer /health and /metrics at this address
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    lease: LeaseFlag,
    #[command(flatten)]
    confinement: ConfinementFlag,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(clap::Args)]
pub struct LeaseFlag {
    /// How long after a worker dies its submission goes to another
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = lease)]
    pub lease: Duration,
}

/// The queue counts in whole seconds.
fn lease(text: &str) -> Result<Duration, &'static str> {
    flags::time(text).map(|time| Duration::from_secs(time.as_secs_f64().ceil() as u64))
}

pub fn run(mut args: Args) -> Result<Status> {
    args.confinement.require()?;
    Checkers::new(args.run.analysis.model.as_deref())?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let workers = args.workers.map_or(cores, |workers| workers.get().into());
    args.run.analysis.jobs = args.run.analysis.jobs.or((cores / workers).max(1).try_into().ok());
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // A connection is held only between submissions, so a few serve many workers.
        let database = Database::open(&args.database, 4, args.lease.lease, 0).await?;
        let service = Service::new(Store::Database(database), &args.run);
        if let Some(address) = args.listen {
            let listener = tokio::net::TcpListener::bind(address).await;
            let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
            terminal::print_bytes(format!("http://{}/health\n", listener.local_addr()?).as_bytes())?;
            tokio::spawn(axum::serve(listener, monitoring::router::<()>(service.clone())).into_future());
        }
        terminal::say(&format!("working on up to {workers} at once; Ctrl-C stops after those under way"));
        service.start_workers(workers);
        std::future::pending().await
    })
}
