//! The real binary, driven as a user would.

use crate::docs::root;
use serde_json::Value;
use std::process::{Command, Stdio};

fn samples(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_samples"));
    command.args(shlex::split(arguments).unwrap()).current_dir(root());
    command
}

pub fn succeeds(arguments: &str) -> String {
    let output = samples(arguments).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && errors.is_empty(), "{errors}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn json(arguments: &str) -> Value {
    serde_json::from_str(&succeeds(&format!("{arguments} --json"))).unwrap()
}

pub fn fails(arguments: &str) -> String {
    let output = samples(arguments).output().unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn alone_it_lists_the_course() {
    let list = succeeds("");
    assert!(samples::course().iter().all(|lesson| list.contains(lesson.summary)), "{list}");
    assert!(json("")["lessons"].as_array().unwrap().contains(&"Retrieval".into()));
}

#[test]
fn a_name_may_have_any_letter_case_and_a_near_miss_gets_a_hint() {
    assert_eq!(succeeds("nEAREST"), succeeds("Nearest"));
    assert!(fails("Neerest").contains("Did you mean Nearest?"));
    assert!(!fails("zzz").contains("Did you mean"));
    assert!(fails("Nearest --seedz 3").contains("--seed"));
}

#[test]
#[cfg(not(feature = "pretrained"))]
fn an_opt_in_lesson_prints_the_command_that_builds_it() {
    let command = "cargo run --release -p samples --features pretrained -- Embeddings";
    assert!(fails("embeddings").contains(command));
}

#[test]
fn json_has_the_claims_and_with_seeds_how_often_each_held() {
    let claim = &json("Nearest")["claims"][0];
    assert!(claim["text"].is_string() && claim["holds"] == true && claim["held"].is_null());
    assert_eq!(json("Nearest --seeds 5")["claims"][0]["held"], 5);
    assert!(fails("Nearest --seeds 0").contains("--seeds"));
}

#[test]
fn flags_take_negative_numbers_and_refuse_what_is_out_of_range() {
    assert_eq!(
        json("Nearest --query -1,-2.5 -k 3")["query"]["at"],
        serde_json::json!([-1.0, -2.5])
    );
    assert!(fails("Nearest --k -1").contains("--k takes a whole number from 1 to"));
    assert!(succeeds("Nearest --help").contains("default 2"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = samples("Nearest").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn plot_writes_each_format_and_never_over_the_data() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    for (name, sign) in [("a.svg", "<svg"), ("a.png", "PNG"), ("a.html", "<html")] {
        let printed = succeeds(&format!("Nearest --plot '{}'", path(name)));
        assert!(printed.ends_with(&format!("Wrote {}.\n", path(name))));
        assert!(String::from_utf8_lossy(&std::fs::read(path(name)).unwrap()).contains(sign));
    }
    assert!(fails(&format!("Nearest --plot '{}'", path("a.gif"))).contains(".svg"));
    let unknown = fails(&format!("Nearest --plot '{}' --figure pie", path("b.svg")));
    assert!(unknown.contains("The figures are: map"), "{unknown}");

    let data = path("table.svg");
    std::fs::copy(root().join("fixtures/penguins.csv"), &data).unwrap();
    assert!(
        fails(&format!("Nearest --data '{data}' --target 1 --plot '{data}'")).contains("input")
    );
}

#[test]
fn a_flag_that_changes_nothing_is_pointed_out() {
    assert!(succeeds("Nearest --target species").contains("--target makes no difference"));
    assert!(!succeeds("Nearest --k 3 --seed 5").contains("no difference"));
}

#[test]
fn advice_to_use_a_flag_of_nearest_says_whose_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("codes.csv");
    let rows: String = (0..90).map(|row| format!("{}.5,{}\n", row * 7 % 13, row % 30)).collect();
    std::fs::write(&file, format!("size,code\n{rows}")).unwrap();
    let refusal = fails(&format!("Nearest --data '{}' --target code", file.display()));
    assert!(refusal.contains("The lessons have no --task"), "{refusal}");
}

#[test]
fn a_file_that_leaves_a_doubt_is_read_as_the_flags_say() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("marks.csv");
    let rows: String = (1..9).map(|row| format!("{row},500;{},250\n", row * 5 % 9)).collect();
    std::fs::write(&file, format!("a;b\n{rows}")).unwrap();
    let line = format!("KMeans --data '{}' --k 1", file.display());
    let across =
        |mark| json(&format!("{line} --decimal {mark}"))["centres"][0][0].as_f64().unwrap();
    assert!(across("comma") < 9.0 && across("point") > 1000.0);
    assert!(fails(&format!("{line} --decimal dot")).contains("one of point, comma"));
    assert!(fails("KMeans --data moons --sheet 2").contains("a file of your own"));
}

#[test]
fn a_flag_may_be_spelt_as_nearest_spells_it() {
    for (lesson, own, other) in [
        ("Descent", "--optimiser plain", "--optimiser sgd"),
        ("Dropout", "--layers 4", "--hidden 4"),
        ("Indexes --size 320", "--effort 0.5", "--recall 0.5"),
        ("KMeans", "--start kmeans++", "--init kmeans++"),
        ("Nearest", "--query 8,1", "--query '(8, 1)'"),
    ] {
        assert_eq!(json(&format!("{lesson} {own}")), json(&format!("{lesson} {other}")));
    }
}
