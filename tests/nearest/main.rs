//! Tests of the `nearest` command, which drive the real binary.

mod answers;
#[path = "../docs/mod.rs"]
#[allow(dead_code, reason = "the lessons' tests use more of it")]
mod docs;
mod folder;
mod honesty;
mod model_file;
mod order;
mod outputs;
mod predicting;
mod refusals;
mod reports;
mod searching;
mod ties;

#[test]
fn docs_show_what_the_command_prints() {
    let binary = env!("CARGO_BIN_EXE_nearest");
    docs::check(&docs::Program { name: "nearest", binary, skip: &["embed"] });
}
