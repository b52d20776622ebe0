//! Where problems, waiting submissions and results are kept, each as JSON.

use std::time::Duration;

use anyhow::Result;

use super::{Database, Memory};

pub enum Store {
    Memory(Memory),
    Database(Database),
}

/// A submission that one worker has taken.
pub struct Claim {
    pub id: String,
    pub task: String,
    /// Counted from 1.
    pub attempt: u32,
    /// The queue's own number for it.
    pub receipt: i64,
}

impl Store {
    /// False if there is no room.
    pub async fn register(&self, id: &str, problem: String) -> Result<bool> {
        match self {
            Self::Memory(memory) => Ok(memory.register(id, problem)),
            Self::Database(database) => database.register(id, &problem).await.map(|()| true),
        }
    }

    pub async fn has_problem(&self, id: &str) -> Result<bool> {
        match self {
            Self::Memory(memory) => Ok(memory.problem(id).is_some()),
            Self::Database(database) => database.has_problem(id).await,
        }
    }

    pub async fn problem(&self, id: &str) -> Result<Option<String>> {
        match self {
            Self::Memory(memory) => Ok(memory.problem(id).map(|problem| problem.to_string())),
            Self::Database(database) => database.problem(id).await,
        }
    }

    /// False if too many wait already.
    pub async fn submit(&self, id: &str, task: String) -> Result<bool> {
        match self {
            Self::Memory(memory) => Ok(memory.submit(id, task)),
            Self::Database(database) => database.submit(id, &task).await,
        }
    }

    /// How many attempts have begun, and the ending if there is one.
    pub async fn find(&self, id: &str) -> Result<Option<(u32, Option<String>)>> {
        match self {
            Self::Memory(memory) => Ok(memory.find(id)),
            Self::Database(database) => database.find(id).await,
        }
    }

    pub async fn take(&self) -> Result<Option<Claim>> {
        match self {
            Self::Memory(memory) => Ok(memory.take()),
            Self::Database(database) => database.take().await,
        }
    }

    /// Waits until it is worth asking for work again.
    pub async fn rest(&self) {
        match self {
            Self::Memory(memory) => memory.arrival().await,
            Self::Database(_) => tokio::time::sleep(Duration::from_millis(200)).await,
        }
    }

    /// Keeps `claim` from other workers for as long as this is awaited.
    pub async fn hold(&self, claim: &Claim) -> std::convert::Infallible {
        match self {
            Self::Memory(_) => std::future::pending().await,
            Self::Database(database) => database.hold(claim).await,
        }
    }

    /// Offers it to the workers again.
    pub async fn release(&self, claim: &Claim) -> Result<()> {
        match self {
            Self::Memory(memory) => memory.release(claim),
            Self::Database(database) => database.release(claim).await?,
        }
        Ok(())
    }

    /// False if it had an ending already, which then stands.
    pub async fn finish(&self, claim: &Claim, ending: &str) -> Result<bool> {
        match self {
            Self::Memory(memory) => Ok(memory.finish(claim, ending)),
            Self::Database(database) => database.finish(claim, ending).await,
        }
    }

    /// How many submissions wait, and how many are taken.
    pub async fn load(&self) -> Result<(u64, u64)> {
        match self {
            Self::Memory(memory) => Ok(memory.load()),
            Self::Database(database) => database.load().await,
        }
    }
}
