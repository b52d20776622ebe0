//! The built program, run as users run it. These tests pin the contract, and not the ranker's words or scores.

mod api;
mod check;
mod fix;
mod grade;
mod guard;
mod locate;
mod rank;
mod server;
mod workspace;
