//! Reading settings from text, and writing them back as a command.

use proptest::{prelude::*, test_runner::RngSeed};
use report::Report;
use samples::{Cache, Lesson, LessonText, Level, Setting, Settings, Takes, settings::*};

const K: Setting<Whole> = Setting::whole("k", "9", 1..=100, "Voters");
const RATE: Setting<Number> = Setting::log_number("rate", "0.1", 0.001..=10.0, "").or_zero();
const SIDE: Setting<Choice<i32>> =
    Setting::choice("side", "left", &[("left", -1), ("right", 1)], "");
const BIAS: Setting<Switch> = Setting::switch("bias", "off", "");
const QUERY: Setting<Place> = Setting::point("query", "0,0", -5.0..=5.0, "");
const CENTRES: Setting<Places> = Setting::placed("centres", 2, -5.0..=5.0, "");
const EDITS: Setting<Edits> = Setting::edits("edits", 5, -5.0..=5.0, "");
const LAYERS: Setting<Sizes> = Setting::layers("layers", "8", 2, 16, "");
const WORDS: Setting<Text> = Setting::text("words", "", 12, "");
const TARGET: Setting<Column> = Setting::column("target", "");
const STEP: Setting<Step> = Setting::step("step", "");

/// Has one setting of each kind, and reports what it was given.
static LESSON: Lesson = Lesson {
    name: "Test",
    level: Level::Novice,
    summary: "",
    takes: Takes::Nothing,
    settings: &[&K, &RATE, &SIDE, &BIAS, &QUERY, &CENTRES, &EDITS, &LAYERS, &WORDS, &TARGET, &STEP],
    run: |run| {
        let (mut points, mut labels) = (vec![[0.0, 0.0], [1.0, 1.0]], vec![0, 1]);
        for edit in run.get(&EDITS) {
            edit.apply(&mut points, &mut labels, 2)?;
        }
        let mut report = Report::new("Test");
        report.field("k", run.get(&K)).field("rate", run.get(&RATE)).field("side", run.get(&SIDE));
        report.field("bias", run.get(&BIAS)).field("query", run.get(&QUERY));
        report.field("centres", run.get(&CENTRES)).field("edits", (points, labels));
        report.field("layers", run.get(&LAYERS)).field("words", run.get(&WORDS));
        report.field("target", run.get(&TARGET)).field("step", run.step(&STEP, 20));
        Ok(report)
    },
    not_shown: &[],
    text: LessonText { stem: "", page: "", sources: &[] },
};

/// The value that the lesson gets, as JSON, or the error.
fn read(name: &str, text: &str) -> String {
    let outcome = Settings::parse(&LESSON, [(name, text)])
        .and_then(|settings| LESSON.run(&settings, None, &Cache::default()));
    outcome
        .map_or_else(|error| error.to_string(), |outcome| outcome.report.fields[name].to_string())
}

#[test]
fn each_kind_reads_its_text() {
    for (name, text, value) in [
        ("k", " 100 ", "100"),
        ("rate", "1e-3", "0.001"),
        ("rate", "0", "0.0"),
        ("side", "RIGHT", "1"),
        ("bias", "on", "true"),
        ("query", "-1.5, 2", "[-1.5,2.0]"),
        ("centres", "", "[]"),
        ("centres", "1,2;-3,4", "[[1.0,2.0],[-3.0,4.0]]"),
        ("edits", "add:2,-2,1;remove:0;move:0,3,3;label:1,0", "[[[3.0,3.0],[2.0,-2.0]],[1,0]]"),
        ("layers", "16,4", "[16,4]"),
        ("words", "two words", "\"two words\""),
        ("target", "", "null"),
        ("step", "3", "3"),
        ("step", "99", "20"),
        ("step", "last", "20"),
    ] {
        assert_eq!(read(name, text), value, "--{name} {text}");
    }
}

#[test]
fn a_refusal_names_the_flag_the_range_and_the_value() {
    assert_eq!(read("k", "101"), "--k takes a whole number from 1 to 100, not \"101\"");
    assert!(read("rat", "1").contains("Did you mean rate?"));
    assert!(read("edits", "remove:2").contains("row 2, but there are 2"));
    assert!(read("edits", "label:0,2").contains("class 2, but there are 2"));
    assert!(read("words", &"x".repeat(1_000_000)).len() < 200);
    for (name, text) in [
        ("k", "0"),
        ("k", "2.5"),
        ("rate", "NaN"),
        ("rate", "0.0001"),
        ("side", "up"),
        ("query", "1"),
        ("query", "1,2,3"),
        ("query", "1,inf"),
        ("centres", "1,1;2,2;3,3"),
        ("edits", "add:9,9,0"),
        ("layers", ""),
        ("layers", "8,0"),
        ("step", "-1"),
        ("seed", "-1"),
    ] {
        assert!(read(name, text).starts_with(&format!("--{name} takes ")), "--{name} {text}");
    }
}

#[test]
fn no_setting_names_a_file() {
    for lesson in samples::course() {
        assert!(Settings::parse(lesson, [("data", "fixtures/penguins.csv")]).is_err());
    }
}

#[test]
fn a_control_is_plain_data() {
    let expected = serde_json::json!({
        "name": "k", "default": "9", "help": "Voters", "kind": "whole", "min": 1, "max": 100
    });
    assert_eq!(serde_json::to_value(&LESSON.controls()[0]).unwrap(), expected);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_text_is_refused_or_survives_the_trip_through_a_command(
        text in "([-0-9.,;: e]|add:|move:|label:|remove:|on|last|NaN|'|\"|\\$|\\PC){0,8}",
    ) {
        for Control { name, .. } in LESSON.controls() {
            prop_assert!(!read(name, &text).is_empty());
            let Ok(settings) = Settings::parse(&LESSON, [(name, text.as_str())]) else { continue };
            let words = shlex::split(&settings.command(&LESSON, None)).unwrap();
            let pair = (&words[6][2..], words[7].as_str());
            prop_assert_eq!(Settings::parse(&LESSON, [pair]).unwrap(), settings);
        }
    }
}
