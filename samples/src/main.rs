//! `samples` lists the course, and `samples NAME` runs a lesson.

use std::process::ExitCode;

fn main() -> ExitCode {
    let Err(error) = samples::command::run(std::env::args_os().skip(1).collect()) else {
        return ExitCode::SUCCESS;
    };
    for line in format!("error: {error}").lines() {
        eprintln!("{}", report::printable(line));
    }
    ExitCode::FAILURE
}
