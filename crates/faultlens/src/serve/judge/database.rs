//! A queue that many processes share, in PostgreSQL. Delivery, leases and redelivery are pgmq's.
//!
//! A submission's row and its message are made in one transaction. Its ending is written, and its
//! message deleted, in another. So it may be worked on twice, but it ends once.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use pgmq::PGMQueueExt;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgSslMode};
use sqlx::{PgPool, query, query_as, query_scalar};

use super::store::Claim;
use crate::serve::guard::is_loopback;
use crate::terminal;

const QUEUE: &str = "faultlens";
const MOST_TIME_TO_CONNECT: Duration = Duration::from_secs(10);

pub struct Database {
    pool: PgPool,
    queue: PGMQueueExt,
    /// How long a silent worker keeps a submission.
    lease: Duration,
    backlog: i64,
}

/// Hidden tests and the password must not cross a network in the clear, unless the operator has said so.
fn connection(url: &str) -> Result<PgConnectOptions> {
    let options: PgConnectOptions = url.parse().context("cannot read the URL of the database")?;
    let host = options.get_host();
    let is_local = options.get_socket().is_some() || host.starts_with('/') || is_loopback(host);
    let is_open = matches!(options.get_ssl_mode(), PgSslMode::Prefer) && !url.contains("mode=prefer");
    Ok(if is_open && !is_local { options.ssl_mode(PgSslMode::Require) } else { options })
}

impl Database {
    /// Connects, and brings the schema up to date. Any number of processes may do so at once.
    pub async fn open(url: &str, connections: u32, lease: Duration, backlog: u32) -> Result<Self> {
        let is_postgres = url.starts_with("postgres://") || url.starts_with("postgresql://");
        ensure!(is_postgres, "--database takes a URL such as postgres://USER@HOST/DATABASE");
        let pool = PgPoolOptions::new().max_connections(connections).acquire_timeout(MOST_TIME_TO_CONNECT);
        let pool = pool.connect_with(connection(url)?).await.map_err(|error| match error {
            sqlx::Error::Tls(why) => anyhow!(
                "cannot reach the database over TLS ({why}); turn on `ssl` in PostgreSQL, or on a private network \
                 add `?sslmode=disable` to the URL"
            ),
            other => anyhow::Error::new(other).context("cannot connect to the database"),
        })?;
        sqlx::migrate!().run(&pool).await.context("cannot bring the database's schema up to date")?;
        let queue = PGMQueueExt::new_with_pool(pool.clone()).await;
        let extension = query_scalar("SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'pgmq')");
        let has_extension: bool = extension.fetch_one(&pool).await?;
        if !has_extension {
            queue.install_sql_from_embedded().await.context("cannot install the queue's schema")?;
        }
        queue.create(QUEUE).await.context("cannot make the queue")?;
        Ok(Self { pool, queue, lease, backlog: backlog.into() })
    }

    pub async fn register(&self, id: &str, problem: &str) -> Result<()> {
        let insert = "INSERT INTO faultlens_problems (id, definition) VALUES ($1, $2) \
                      ON CONFLICT (id) DO UPDATE SET definition = $2, registered_at = now()";
        query(insert).bind(id).bind(problem).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn has_problem(&self, id: &str) -> Result<bool> {
        let select = "SELECT EXISTS (SELECT FROM faultlens_problems WHERE id = $1)";
        Ok(query_scalar(select).bind(id).fetch_one(&self.pool).await?)
    }

    pub async fn problem(&self, id: &str) -> Result<Option<String>> {
        let select = "SELECT definition FROM faultlens_problems WHERE id = $1";
        Ok(query_scalar(select).bind(id).fetch_optional(&self.pool).await?)
    }

    pub async fn submit(&self, id: &str, task: &str) -> Result<bool> {
        let insert = "INSERT INTO faultlens_submissions (id, task) SELECT $1, $2 \
                      WHERE (SELECT count(*) FROM faultlens_submissions WHERE ending IS NULL) < $3";
        let mut transaction = self.pool.begin().await?;
        let inserted =
            query(insert).bind(id).bind(task).bind(self.backlog).execute(&mut *transaction).await?;
        let is_accepted = inserted.rows_affected() == 1;
        if is_accepted {
            self.queue.send_with_cxn(QUEUE, &id.to_owned(), &mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(is_accepted)
    }

    pub async fn find(&self, id: &str) -> Result<Option<(u32, Option<String>)>> {
        let select = "SELECT attempts, ending FROM faultlens_submissions WHERE id = $1";
        let row: Option<(i32, _)> = query_as(select).bind(id).fetch_optional(&self.pool).await?;
        Ok(row.map(|(attempts, ending)| (attempts.unsigned_abs(), ending)))
    }

    pub async fn take(&self) -> Result<Option<Claim>> {
        let update =
            "UPDATE faultlens_submissions SET attempts = $2 WHERE id = $1 AND ending IS NULL RETURNING task";
        while let Some(message) = self.queue.read::<String>(QUEUE, self.lease).await? {
            let (id, attempt, receipt) = (message.message, message.read_ct, message.msg_id);
            match query_scalar(update).bind(&id).bind(attempt).fetch_optional(&self.pool).await? {
                Some(task) => return Ok(Some(Claim { id, task, attempt: attempt.unsigned_abs(), receipt })),
                // The operator has deleted its row.
                None => _ = self.queue.delete(QUEUE, receipt).await?,
            }
        }
        Ok(None)
    }

    pub async fn hold(&self, claim: &Claim) -> Infallible {
        loop {
            tokio::time::sleep(self.lease / 3).await;
            if let Err(error) = self.queue.set_vt::<String>(QUEUE, claim.receipt, self.lease).await {
                terminal::say(&format!("cannot renew the lease on {}: {error}", claim.id));
            }
        }
    }

    /// Each attempt waits a second longer than the last.
    pub async fn release(&self, claim: &Claim) -> Result<()> {
        self.queue.set_vt::<String>(QUEUE, claim.receipt, claim.attempt).await?;
        Ok(())
    }

    pub async fn finish(&self, claim: &Claim, ending: &str) -> Result<bool> {
        let update = "UPDATE faultlens_submissions SET ending = $2, finished_at = now() WHERE id = $1 AND ending IS NULL";
        let mut transaction = self.pool.begin().await?;
        let updated = query(update).bind(&claim.id).bind(ending).execute(&mut *transaction).await?;
        self.queue.delete_with_cxn(QUEUE, claim.receipt, &mut *transaction).await?;
        transaction.commit().await?;
        Ok(updated.rows_affected() == 1)
    }

    pub async fn load(&self) -> Result<(u64, u64)> {
        let metrics = self.queue.metrics(QUEUE).await?;
        let taken = metrics.queue_length - metrics.queue_visible_length;
        Ok((metrics.queue_visible_length.unsigned_abs(), taken.unsigned_abs()))
    }
}

#[test]
fn another_machine_is_reached_over_tls_unless_the_url_says_otherwise() {
    let mode =
        |rest| format!("{:?}", connection(&format!("postgres://judge@{rest}")).unwrap().get_ssl_mode());
    let urls =
        ["db/f", "db/f?sslmode=disable", "db/f?sslmode=verify-full", "[::1]/f", "db/f?host=/run/postgresql"];
    assert_eq!(urls.map(mode), ["Require", "Disable", "VerifyFull", "Prefer", "Prefer"]);
}
