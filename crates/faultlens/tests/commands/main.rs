//! The built program, run as users run it. These tests pin the contract, and not the ranker's words or scores.

mod api;
mod check;
mod coverage;
mod database;
mod fix;
mod grade;
mod guard;
mod java;
mod judge;
mod locate;
mod postgres;
mod projects;
mod rank;
mod server;
mod workspace;
