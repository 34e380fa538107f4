//! Cached work is redone when, and only when, something that it read has changed.

use report::Report;
use samples::{
    Cache, Data, Lesson, LessonText, Level, Result, Run, Setting, Settings, Stepped, Takes,
    settings::{Step, Whole},
};
use std::cell::RefCell;

const SIZE: Setting<Whole> = Setting::whole("size", "1", 0..=1000, "");
const K: Setting<Whole> = Setting::whole("k", "1", 0..=9, "");
const STEP: Setting<Step> = Setting::step("step", "");

thread_local! {
    static DONE: RefCell<Vec<&'static str>> = RefCell::default();
}

fn sample(run: &Run) -> Result<usize> {
    DONE.with_borrow_mut(|done| done.push("sample"));
    Ok(run.get(&SIZE) + run.table().map_or(0, |table| table.rows()))
}

fn map(run: &Run) -> Result<usize> {
    DONE.with_borrow_mut(|done| done.push("map"));
    run.step(&STEP, 7);
    Ok(*run.cached(sample)? * 10 + run.get(&K))
}

static LESSON: Lesson = Lesson {
    name: "Test",
    level: Level::Novice,
    summary: "",
    takes: Takes::Table,
    settings: &[&SIZE, &K, &STEP],
    run: |run| {
        let mut report = Report::new("Test");
        report.field("map", *run.cached(map)?).claim("even", run.seed() % 2 == 0);
        anyhow::ensure!(run.seed() != 4, "it diverged");
        Ok(report)
    },
    not_shown: &[],
    text: LessonText { stem: "", page: "", sources: &[] },
};

/// The result, and the work that was done for it.
fn ask(cache: &Cache, data: Option<&Data>, pairs: &[(&str, &str)]) -> (u64, Vec<&'static str>) {
    let settings = Settings::parse(&LESSON, pairs.iter().copied()).unwrap();
    let outcome = LESSON.run(&settings, data, cache).unwrap();
    assert_eq!(outcome.step, Some(Stepped { at: 7, last: 7 }));
    assert_eq!(outcome.used, ["size", "k", "step", "seed"]);
    (outcome.report.fields["map"].as_u64().unwrap(), DONE.take())
}

#[test]
fn only_what_depends_on_a_setting_is_redone() {
    let cache = Cache::default();
    assert_eq!(ask(&cache, None, &[]), (11, vec!["map", "sample"]));
    assert_eq!(ask(&cache, None, &[("seed", "9")]), (11, vec![]));
    assert_eq!(ask(&cache, None, &[("k", "2")]), (12, vec!["map"]));
    // That map found its sample in the cache, and must still know that it depends on the size.
    assert_eq!(ask(&cache, None, &[("k", "2"), ("size", "3")]), (32, vec!["map", "sample"]));
    assert_eq!(ask(&cache, None, &[]), (11, vec![]));
}

#[test]
fn the_least_recently_used_result_is_dropped() {
    let cache = Cache::default();
    ask(&cache, None, &[("size", "999")]);
    for size in 0..Cache::CAPACITY {
        ask(&cache, None, &[("size", &size.to_string())]);
        assert!(ask(&cache, None, &[("size", "0")]).1.is_empty());
    }
    assert_eq!(ask(&cache, None, &[("size", "999")]).1, ["map", "sample"]);
}

#[test]
fn a_census_counts_a_failed_run_against_every_claim_and_says_so() {
    let report = LESSON.census(&Settings::default(), None, 8, &|| ()).unwrap().report;
    // Of seeds 1 to 8, four are even, and seed 4 fails.
    assert_eq!((report.seeds, report.claims[0].held), (Some(8), Some(3)));
    let text = report.to_text().replace('\n', " ");
    assert!(text.contains("on 1 seed") && text.contains("diverged"), "{text}");
}

#[test]
fn two_tables_of_one_name_are_told_apart() {
    let table = |text: &str| {
        let table = tables::Table::from_bytes("a.csv", text.into(), &Default::default());
        Data::table(table.unwrap(), Default::default())
    };
    let cache = Cache::default();
    assert_eq!(ask(&cache, Some(&table("x,y\n1,2\n3,4\n")), &[]).0, 31);
    assert_eq!(ask(&cache, Some(&table("x,y\n1,2\n3,4\n5,6\n")), &[]).0, 41);
}
