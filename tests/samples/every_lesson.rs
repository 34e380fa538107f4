//! What every lesson must do. A lesson gets these tests by being in the list.

use crate::{docs, try_run};
use rayon::prelude::*;
use samples::{
    Cache, Lesson, Settings,
    settings::{Control, Range},
};

/// The lessons that need no download.
fn lessons() -> Vec<&'static Lesson> {
    let plain = |lesson: &&Lesson| !samples::command_for(lesson.name).contains("--features");
    samples::course().iter().copied().filter(plain).collect()
}

#[test]
fn prints_its_snapshot_and_its_claims_hold() {
    let run = |lesson: &'static Lesson| (lesson, try_run(lesson.name, &[]).unwrap());
    let reports: Vec<_> = lessons().into_par_iter().map(run).collect();
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        for (lesson, report) in &reports {
            insta::assert_snapshot!(lesson.text.stem, report.to_text());
        }
    });
    for (Lesson { name, .. }, report) in &reports {
        assert!(report.claims.len() >= 2, "{name} claims too little");
        report.claims.iter().for_each(|claim| assert!(claim.holds, "{name}: {}", claim.text));
        assert!(report.figures().count() > 0, "{name} has no figure");
        assert!(!report.does_not_show.is_empty() && report.next.is_some(), "{name} has no ending");
    }
}

#[test]
fn a_census_counts_what_single_runs_find() {
    for lesson in lessons() {
        let census = lesson.census(&Settings::default(), None, 2, &|| ()).unwrap().report;
        let second = try_run(lesson.name, &[("seed", "2")]).unwrap();
        assert_eq!(census.claims.len(), second.claims.len(), "{}", lesson.name);
        for (first, second) in census.claims.iter().zip(&second.claims) {
            assert_eq!(first.text, second.text, "a claim's wording must not follow the seed");
            let held = usize::from(first.holds) + usize::from(second.holds);
            assert_eq!(first.held, Some(held), "{}: {}", lesson.name, first.text);
        }
    }
}

/// The values at the ends of a setting's range.
fn ends(range: &Range) -> Vec<String> {
    let text = |values: &[&str]| values.iter().map(|&value| value.to_owned()).collect();
    match *range {
        Range::Whole { min, max } => vec![min.to_string(), max.to_string()],
        Range::Number { min, max, zero, .. } => {
            [min, max].into_iter().chain(zero.then_some(0.0)).map(|end| end.to_string()).collect()
        }
        Range::Choice { ref options } => text(options),
        Range::Switch => text(&["on", "off"]),
        Range::Point { min, max } => vec![format!("{min},{min}"), format!("{max},{max}")],
        Range::Placed { min, max, most } => {
            vec![format!("{min},{min}"), format!("{max},{max};").repeat(most)]
        }
        Range::Edits { min, max, most } => {
            vec![format!("move:0,{min},{max};add:{max},{min},0"), "remove:0;".repeat(most)]
        }
        Range::Layers { most, widest } => vec!["1".into(), format!("{widest},").repeat(most)],
        Range::Text { longest } => vec![String::new(), "x".repeat(longest)],
        Range::Column => text(&["no such column"]),
        Range::Step => text(&["0", "1", "1000000000"]),
    }
}

#[test]
fn each_setting_at_its_ends_gives_a_report_or_a_clear_error() {
    lessons().into_par_iter().for_each(|lesson| {
        let cache = Cache::default();
        for Control { name, default, range, .. } in lesson.controls() {
            Settings::parse(lesson, [(name, default)]).expect("a default is in range");
            for value in ends(&range).into_iter().filter(|value| value != default) {
                let settings = Settings::parse(lesson, [(name, value.as_str())]).unwrap();
                let command = settings.command(lesson, None);
                let run = std::panic::AssertUnwindSafe(|| lesson.run(&settings, None, &cache));
                let text = match std::panic::catch_unwind(run).expect(&command) {
                    Ok(outcome) => outcome.report.to_text(),
                    Err(error) => error.to_string(),
                };
                let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).collect();
                assert!(words.len() > 4, "{command}\n{text}");
                assert!(!words.contains(&"NaN") && !words.contains(&"inf"), "{command}\n{text}");
            }
        }
    });
}

#[test]
fn has_a_full_page_that_the_contents_link_to() {
    let contents = std::fs::read_to_string(docs::root().join("docs/README.md")).unwrap();
    for lesson in samples::course() {
        let (name, stem, page) = (lesson.name, lesson.text.stem, lesson.text.page);
        assert_eq!(stem.replace('_', ""), name.to_lowercase());
        assert!(page.starts_with(&format!("# {name}")), "{name}'s page has another title");
        assert!(contents.contains(&format!("(lessons/{stem}.md)")), "the contents lack {name}");
        let source = format!("(../../samples/src/lessons/{stem}.rs)");
        for part in [&lesson.level.to_string(), &source, "<!-- code:", "## Try it yourself"] {
            assert!(page.contains(part), "{name}'s page lacks `{part}`");
        }
    }
    for lesson in lessons() {
        for part in ["<!-- run:", "<!-- figure:", "## What the tests assert"] {
            assert!(lesson.text.page.contains(part), "{}'s page lacks `{part}`", lesson.name);
        }
    }
}

#[test]
fn the_list_rises_in_level_and_each_lesson_names_the_next() {
    assert!(samples::course().is_sorted_by_key(|lesson| lesson.level));
    for lesson in samples::course() {
        let mut names: Vec<_> = lesson.controls().iter().map(|control| control.name).collect();
        names.extend(["seeds", "json", "plot", "figure", "help"]);
        let distinct: std::collections::HashSet<_> = names.iter().collect();
        assert_eq!(distinct.len(), names.len(), "{} has two flags of one name", lesson.name);
    }
    let next = try_run("Perceptron", &[]).unwrap().next;
    assert_eq!(next.as_deref(), Some("cargo run -p samples -- Network"));
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let mut broken = Vec::new();
    for page in docs::pages() {
        let path = docs::root().join(&page);
        let text = std::fs::read_to_string(&path).unwrap();
        // Between fences is code, where `](` is no link.
        let links = text.split("```").step_by(2).flat_map(|prose| prose.split("](").skip(1));
        let targets = links.filter_map(|link| link.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            if !path.parent().unwrap().join(target).exists() {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_lesson_carries_every_file_in_its_folder() {
    for text in samples::course().iter().map(|lesson| lesson.text) {
        let folder = crate::docs::root().join("samples/src/lessons").join(text.stem);
        let files = std::fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
        let modules = files.filter(|path| path.extension().is_some_and(|ending| ending == "rs"));
        assert_eq!(text.sources.len(), 1 + modules.count(), "{}", text.stem);
    }
}
