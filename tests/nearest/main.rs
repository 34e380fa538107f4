//! Tests of the `nearest` command, which drive the real binary.

mod answers;
#[path = "../docs/mod.rs"]
#[allow(dead_code, reason = "the lessons' tests use more of it")]
mod docs;
mod drawing;
mod embed;
mod folder;
mod honesty;
mod model_file;
mod order;
mod outputs;
mod predicting;
mod refusals;
mod reports;
mod searching;
#[cfg(feature = "pretrained")]
#[path = "../pretrained/stand_in.rs"]
#[allow(dead_code, reason = "the models' tests use more of it")]
mod stand_in;
mod ties;

#[test]
fn docs_show_what_the_command_prints() {
    let binary = env!("CARGO_BIN_EXE_nearest");
    docs::check(&docs::Program { name: "nearest", binary, skip: &["embed"] });
}
