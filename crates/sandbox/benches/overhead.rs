//! What confinement adds to starting a program: `cargo bench -p faultlens-sandbox`.

use std::path::Path;
use std::time::{Duration, Instant};

use faultlens_sandbox::{Command, Scratch};

const RUNS: usize = 1000;

fn timed(run: impl FnOnce() -> std::io::Result<()>) -> std::io::Result<Duration> {
    let start = Instant::now();
    run().map(|()| start.elapsed())
}

fn main() -> std::io::Result<()> {
    let program = Path::new("/bin/true");
    let (mut bare, mut confined) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        bare.push(timed(|| std::process::Command::new(program).env_clear().status().map(drop))?);
        confined.push(timed(|| Command::new(program, &Scratch::new()?).run(&|| false).map(drop))?);
    }
    for (name, mut times) in [("bare", bare), ("confined", confined)] {
        times.sort();
        println!("{name}: median {:?} a run", times[RUNS / 2]);
    }
    Ok(())
}
