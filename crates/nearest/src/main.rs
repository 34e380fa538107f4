//! The `nearest` command: flags in, a job from `analysis`, a report out.

mod bar;
mod command;
mod embed;
mod files;
mod flags;
mod verbs;

use clap::Parser;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    match verbs::run(command::Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // With standard error closed too, there is no one left to tell.
            let _ = writeln!(std::io::stderr(), "error: {}", report::printable(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}
